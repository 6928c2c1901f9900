/// \file
/// A piece of C or C++ source, and helpers for runs of them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace streamexecutor::kit {

enum class TokenKind : std::uint8_t {
  End,
  Space, ///< Blanks and line splices.
  Newline,
  Comment,
  Identifier,
  Number,
  String, ///< With its prefix. Also a raw string.
  Character,
  Punctuation, ///< Also any byte that starts no other token.
  Directive,   ///< From the preprocessor only: an #include or #pragma, without the '#'.
  Skipped,     ///< From the preprocessor only: the text of a branch that was not taken.
};

struct Token {
  std::string_view text;
  std::string_view file; ///< As #line spells it, without the quotes.
  std::uint32_t line = 0;
  /// The offset just past the token in the source or, if `expanded`, past the macro's invocation.
  std::uint32_t end = 0;
  TokenKind kind = TokenKind::End;
  bool inDirective = false; ///< From a directive's '#' up to, but without, its newline.
  bool afterSpace = false;
  bool expanded = false; ///< It came out of a macro.
  bool painted = false;  ///< It names a macro that must not be expanded again.

  bool is(std::string_view spelling) const { return text == spelling; }
  bool isAnyOf(std::initializer_list<std::string_view> spellings) const {
    return std::find(spellings.begin(), spellings.end(), text) != spellings.end();
  }
  bool isIdentifier() const { return kind == TokenKind::Identifier; }
  bool isBlank() const {
    return kind == TokenKind::Space || kind == TokenKind::Newline || kind == TokenKind::Comment;
  }
  bool opens() const { return isAnyOf({"(", "[", "{"}); }
  bool closes() const { return isAnyOf({")", "]", "}"}); }
};

using Tokens = std::span<const Token>;

/// The token at `index`, or an End token if there is none.
const Token &tokenAt(Tokens tokens, std::size_t index);

/// The index of the bracket that closes the one at `open`, or the size if none does.
std::size_t findClosing(Tokens tokens, std::size_t open);

/// The runs between commas that are in no bracket. No tokens give no runs.
std::vector<Tokens> splitAtCommas(Tokens tokens);

/// The tokens on one line, with a space between each two.
std::string joinTokens(Tokens tokens);

/// A message in a compiler's form: "file:line: error: message".
std::string describeErrorAt(const Token &token, std::string_view message);

} // namespace streamexecutor::kit
