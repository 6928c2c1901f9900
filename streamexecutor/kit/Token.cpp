#include <streamexecutor/kit/detail/Token.h>

#include <fmt/format.h>

namespace streamexecutor::kit {

const Token &tokenAt(Tokens tokens, std::size_t index) {
  static constexpr Token end;
  return index < tokens.size() ? tokens[index] : end;
}

std::size_t findClosing(Tokens tokens, std::size_t open) {
  std::size_t depth = 0;
  for (std::size_t i = open; i < tokens.size(); ++i) {
    if (tokens[i].opens())
      ++depth;
    else if (tokens[i].closes() && --depth == 0)
      return i;
  }
  return tokens.size();
}

std::vector<Tokens> splitAtCommas(Tokens tokens) {
  std::vector<Tokens> runs;
  std::size_t start = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].opens()) {
      i = findClosing(tokens, i);
    } else if (tokens[i].is(",")) {
      runs.push_back(tokens.subspan(start, i - start));
      start = i + 1;
    }
  }
  if (!tokens.empty())
    runs.push_back(tokens.subspan(start));
  return runs;
}

std::string joinTokens(Tokens tokens) {
  std::string text;
  for (const Token &token : tokens) {
    if (!text.empty())
      text += ' ';
    text += token.text;
  }
  return text;
}

std::string describeErrorAt(const Token &token, std::string_view message) {
  return fmt::format("{}:{}: error: {}", token.file, token.line, message);
}

} // namespace streamexecutor::kit
