#include "common/Lockstep.h"

#include <set>

namespace streamexecutor::common {
namespace {

/// Whether the statement sets one element of a volatile array from another.
bool combinesVolatileElements(Tokens statement, const std::set<std::string_view> &arrays) {
  for (std::size_t i = 0; i < statement.size(); ++i) {
    if (!arrays.contains(statement[i].text) || !tokenAt(statement, i + 1).is("["))
      continue;
    const std::size_t close = findClosing(statement, i + 1);
    if (!tokenAt(statement, close + 1).isAnyOf({"=", "+=", "-=", "*=", "|=", "&=", "^="}))
      continue;
    const Tokens target = statement.subspan(i, close + 1 - i);
    for (std::size_t j = close + 2; j < statement.size(); ++j) {
      const Tokens other = statement.subspan(j, std::min(target.size(), statement.size() - j));
      if (statement[j].is(target[0].text) && tokenAt(statement, j + 1).is("[") &&
          !std::ranges::equal(target, other, {}, &Token::text, &Token::text))
        return true;
    }
    return false;
  }
  return false;
}

} // namespace

const Token *findLockstepCode(Tokens tokens) {
  std::set<std::string_view> arrays;
  const Token *pending = nullptr;
  for (std::size_t i = 0, start = 0; i < tokens.size(); ++i) {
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
    if (pending && std::ranges::none_of(statement, [](const Token &token) {
          return token.is("sync") || token.text.starts_with("__sync");
        }))
      return pending;
    pending = combinesVolatileElements(statement, arrays) ? &tokens[i] : nullptr;
  }
  return pending;
}

} // namespace streamexecutor::common
