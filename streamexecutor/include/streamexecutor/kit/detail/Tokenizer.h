/// \file
/// Cuts C, C++ or OpenCL C into tokens. Nothing is lost and nothing is refused: whatever the input,
/// the tokens' texts add up to it. Tokens point into the text, which must outlive them.
#pragma once

#include <streamexecutor/kit/detail/Token.h>

namespace streamexecutor::kit {

class Tokenizer {
public:
  /// `file` names the text until a #line directive says otherwise.
  explicit Tokenizer(std::string_view text, std::string_view file = {})
      : text_(text), file_(file) {}

  /// The next token, or an End token from the end of the text on.
  Token next();

private:
  std::size_t skipSplices(std::size_t position) const;
  char peek(std::size_t ahead = 0) const;
  void advance(std::size_t count = 1);
  TokenKind scan();
  TokenKind scanComment();
  TokenKind scanWord();
  TokenKind scanNumber();
  TokenKind scanQuoted();
  bool scanRawString();
  void scanPunctuation();
  void followDirective(const Token &token);

  std::string_view text_;
  std::string_view file_;
  std::size_t position_ = 0;
  std::uint32_t line_ = 1;
  bool atLineStart_ = true;
  bool afterSpace_ = false;
  bool inDirective_ = false;
  std::vector<Token> directive_; ///< Its first few words.
};

/// All of the tokens, without the End token.
std::vector<Token> tokenize(std::string_view text, std::string_view file = {});

/// A token's text without its backslash-newline pairs.
std::string removeSplices(std::string_view text);

} // namespace streamexecutor::kit
