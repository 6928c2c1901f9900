#include "host/compiler/Lockstep.h"

#include <set>

namespace streamexecutor::host {
namespace {

using kit::Token;
using kit::Tokens;

bool startsWith(Tokens tokens, Tokens start) {
  return std::ranges::equal(tokens.first(std::min(tokens.size(), start.size())), start, {},
                            &Token::text, &Token::text);
}

/// Whether `rest` starts with an element that another lane of the warp may be setting as `target`.
/// In `s[t] += s[t + 32]` it is the thread's own, or another warp's.
bool readsFromAnotherLane(Tokens rest, Tokens target) {
  const std::size_t close = target.size() - 1;
  if (!startsWith(rest, target.first(2)) || startsWith(rest, target))
    return false;
  return !startsWith(rest, target.first(close)) || !tokenAt(rest, close).is("+") ||
         !tokenAt(rest, close + 1).isAnyOf({"32", "64", "128", "256", "512"}) ||
         !tokenAt(rest, close + 2).is("]");
}

/// Whether the statement sets one element of a volatile array from another.
bool combinesVolatileElements(Tokens statement, const std::set<std::string_view> &arrays) {
  for (std::size_t i = 0; i < statement.size(); ++i) {
    if (!arrays.contains(statement[i].text) || !tokenAt(statement, i + 1).is("["))
      continue;
    const std::size_t close = findClosing(statement, i + 1);
    if (!tokenAt(statement, close + 1).isAnyOf({"=", "+=", "-=", "*=", "|=", "&=", "^="}))
      continue;
    const Tokens target = statement.subspan(i, close + 1 - i);
    // With a constant index, one thread is working alone.
    if (std::ranges::none_of(target.subspan(1), &Token::isIdentifier))
      return false;
    for (std::size_t j = close + 2; j < statement.size(); ++j)
      if (readsFromAnotherLane(statement.subspan(j), target))
        return true;
    return false;
  }
  return false;
}

bool hasBarrier(Tokens tokens) {
  return std::ranges::any_of(tokens, [](const Token &token) {
    return token.is("sync") || token.text.starts_with("__sync");
  });
}

/// The index of the last token of the loop whose keyword is at `index`.
std::size_t findLoopEnd(Tokens tokens, std::size_t index) {
  for (++index; index < tokens.size() && !tokens[index].is(";"); ++index) {
    const bool isBody = tokens[index].is("{");
    if (tokens[index].opens())
      index = findClosing(tokens, index);
    if (isBody)
      break;
  }
  return std::min(index, tokens.size() - 1);
}

} // namespace

const Token *findLockstepCode(Tokens tokens) {
  std::set<std::string_view> arrays;
  const Token *pending = nullptr;
  std::size_t loopEnd = 0; // Of the last loop that has no barrier.
  for (std::size_t i = 0, start = 0; i < tokens.size(); ++i) {
    if (!arrays.empty() && i > loopEnd && tokens[i].isAnyOf({"for", "while", "do"}))
      if (const std::size_t end = findLoopEnd(tokens, i); !hasBarrier(tokens.subspan(i, end - i)))
        loopEnd = end;
    if (tokens[i].is("volatile")) {
      std::size_t end = i + 1;
      while (tokenAt(tokens, end).isIdentifier() || tokenAt(tokens, end).isAnyOf({"*", "::"}))
        ++end;
      arrays.insert(tokens[end - 1].text);
    }
    if (!tokens[i].is(";"))
      continue;
    const Tokens statement = tokens.subspan(start, i - start);
    start = i + 1;
    if (pending && !hasBarrier(statement))
      return pending;
    pending = combinesVolatileElements(statement, arrays) ? &tokens[i] : nullptr;
    if (pending && i <= loopEnd)
      return pending;
  }
  return pending;
}

} // namespace streamexecutor::host
