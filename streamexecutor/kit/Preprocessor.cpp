#include <streamexecutor/kit/detail/Preprocessor.h>

#include "kit/ConstantExpression.h"
#include "kit/MacroExpander.h"
#include <streamexecutor/kit/detail/Tokenizer.h>

#include <fmt/format.h>

#include <optional>
#include <utility>

namespace streamexecutor::kit {
namespace {

/// Reads a text's tokens and obeys its directives.
class Reader {
public:
  Reader(std::string_view text, std::string_view file, MacroExpander &macros, Preprocessed &result)
      : text_(text), tokenizer_(text, file), macros_(macros), result_(result) {}

  Token next() {
    for (;;) {
      const Token token = readWord();
      if (token.kind == TokenKind::End) {
        if (!conditionals_.empty())
          result_.fail(conditionals_.back().start, "this #if has no #endif");
        return token;
      }
      if (token.inDirective) {
        if (const std::optional<Token> kept = obey(token))
          return *kept;
      } else if (!token.isBlank() && isActive()) {
        return token;
      }
    }
  }

private:
  struct Conditional {
    Token start;
    bool isActive;
    bool isSettled; ///< A branch was taken, or all of them lie in one that was not.
    bool isNested;  ///< In a branch that was not taken.
  };

  bool isActive() const { return conditionals_.empty() || conditionals_.back().isActive; }

  Token readWord() {
    Token token = tokenizer_.next();
    while (token.kind == TokenKind::Space || token.kind == TokenKind::Comment)
      token = tokenizer_.next();
    const bool isRaw = token.kind == TokenKind::String && token.text.front() != '"';
    if (!token.isBlank() && !isRaw && token.text.find('\n') != std::string_view::npos)
      token.text = result_.keep(removeSplices(token.text));
    return token;
  }

  std::optional<Token> obey(Token hash) {
    std::vector<Token> line;
    Token last = readWord();
    for (; last.inDirective; last = readWord())
      line.push_back(last);
    if (line.empty())
      return std::nullopt;
    const Token &name = line[0];
    const Tokens words = Tokens(line).subspan(1);
    if (name.isAnyOf({"if", "ifdef", "ifndef", "elif", "else", "endif"}))
      return branch(hash, line, last.end);
    if (!isActive() || name.isAnyOf({"line", "warning"}) || name.kind == TokenKind::Number)
      return std::nullopt;
    if (name.is("define")) {
      macros_.define(words);
    } else if (name.is("undef")) {
      macros_.undefine(tokenAt(words, 0).text);
    } else if (name.isAnyOf({"include", "pragma"})) {
      hash.kind = TokenKind::Directive;
      hash.text = result_.keep(fmt::format("{} {}", name.text, joinTokens(macros_.expand(words))));
      return hash;
    } else {
      result_.fail(name, "#" + joinTokens(line));
    }
    return std::nullopt;
  }

  /// Gives a Skipped token if the directive ends a branch that was not taken.
  std::optional<Token> branch(Token hash, Tokens line, std::size_t lineEnd) {
    const Token &name = line[0];
    const bool wasActive = isActive();
    if (name.text.starts_with("if")) {
      conditionals_.push_back({hash, false, !wasActive, !wasActive});
    } else if (conditionals_.empty()) {
      result_.fail(name, fmt::format("#{} without #if", name.text));
      return std::nullopt;
    }
    Conditional &top = conditionals_.back();
    const bool isNested = top.isNested;
    top.isActive = !top.isSettled && (name.isAnyOf({"else", "endif"}) || holds(line));
    top.isSettled |= top.isActive;
    if (name.is("endif"))
      conditionals_.pop_back();
    if (isNested)
      return std::nullopt;
    const std::size_t start = std::exchange(branchStart_, lineEnd);
    if (wasActive)
      return std::nullopt;
    hash.kind = TokenKind::Skipped;
    hash.text = text_.substr(start, --hash.end - start);
    return hash;
  }

  bool holds(Tokens line) {
    if (line[0].isAnyOf({"ifdef", "ifndef"}))
      return macros_.isDefined(tokenAt(line, 1).text) == line[0].is("ifdef");
    const auto makeNumber = [](Token &token, bool value) {
      token.kind = TokenKind::Number;
      token.text = value ? "1" : "0";
    };
    std::vector<Token> words;
    for (std::size_t i = 1; i < line.size(); ++i) {
      words.push_back(line[i]);
      const bool hasParentheses = tokenAt(line, i + 1).is("(");
      if (line[i].is("defined")) {
        makeNumber(words.back(), macros_.isDefined(tokenAt(line, i + 1 + hasParentheses).text));
        i += hasParentheses ? 3 : 1;
      } else if (line[i].text.starts_with("__has_") && hasParentheses) {
        makeNumber(words.back(), false);
        i = findClosing(line, i + 1);
      }
    }
    words = macros_.expand(words);
    for (Token &word : words)
      if (word.isIdentifier())
        makeNumber(word, word.is("true"));
    const auto value = evaluateConstant(words);
    if (!value)
      result_.fail(line[0], fmt::format("cannot evaluate #{}", joinTokens(line)));
    return value.value_or(0) != 0;
  }

  std::string_view text_;
  Tokenizer tokenizer_;
  MacroExpander &macros_;
  Preprocessed &result_;
  std::vector<Conditional> conditionals_;
  std::size_t branchStart_ = 0;
};

} // namespace

Preprocessed preprocess(std::string_view text, std::string_view file, std::string_view predefined) {
  Preprocessed result;
  MacroExpander macros(result);
  const auto read = [&](std::string_view part, std::string_view name) {
    Reader reader(part, result.keep(std::string(name)), macros, result);
    return macros.expand([&] { return reader.next(); });
  };
  read(result.keep(std::string(predefined)), "<options>");
  result.tokens = read(text, file);
  return result;
}

std::string getDefinitions(const char *const *options) {
  std::string directives;
  for (; options && *options; ++options) {
    std::string_view rest = *options;
    const bool defines = rest.starts_with("-D") || rest.starts_with("--define-macro");
    if (!defines && !rest.starts_with("-U") && !rest.starts_with("--undefine-macro"))
      continue;
    rest.remove_prefix(rest[1] == '-' ? rest.find("macro") + 5 : 2);
    rest.remove_prefix(std::min(rest.find_first_not_of("= "), rest.size()));
    if (rest.empty() && options[1])
      rest = *++options;
    const std::size_t equals = rest.find('=');
    const std::string_view value = equals == std::string_view::npos ? "1" : rest.substr(equals + 1);
    directives += defines ? fmt::format("#define {} {}\n", rest.substr(0, equals), value)
                          : fmt::format("#undef {}\n", rest);
  }
  return directives;
}

} // namespace streamexecutor::kit
