#include <streamexecutor/kit/detail/Tokenizer.h>

#include <charconv>

namespace streamexecutor::kit {
namespace {

bool isDigit(char c) { return c >= '0' && c <= '9'; }

bool isWordCharacter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || isDigit(c) || c == '_' || c == '$' ||
         static_cast<unsigned char>(c) >= 0x80;
}

bool isSpace(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\f' || c == '\v'; }

std::size_t measureSplice(std::string_view text, std::size_t position) {
  if (position >= text.size() || text[position] != '\\')
    return 0;
  // Compilers allow blanks after the backslash, and so does the expansion of includes.
  std::size_t end = position + 1;
  while (end < text.size() && isSpace(text[end]))
    ++end;
  return end < text.size() && text[end] == '\n' ? end + 1 - position : 0;
}

} // namespace

std::size_t Tokenizer::skipSplices(std::size_t position) const {
  while (const std::size_t length = measureSplice(text_, position))
    position += length;
  return position;
}

// The end of the text reads as a newline, which ends every token but a block comment.
char Tokenizer::peek(std::size_t ahead) const {
  std::size_t position = skipSplices(position_);
  for (; ahead > 0; --ahead)
    position = skipSplices(position + 1);
  return position < text_.size() ? text_[position] : '\n';
}

void Tokenizer::advance(std::size_t count) {
  for (; count > 0; --count)
    position_ = std::min(skipSplices(position_) + 1, text_.size());
}

Token Tokenizer::next() {
  const std::size_t start = position_;
  Token token;
  token.kind = scan();
  token.text = text_.substr(start, position_ - start);
  token.file = file_;
  token.line = line_;
  token.end = static_cast<std::uint32_t>(position_);
  token.afterSpace = afterSpace_;
  afterSpace_ = token.isBlank();
  line_ += static_cast<std::uint32_t>(std::count(token.text.begin(), token.text.end(), '\n'));
  followDirective(token);
  token.inDirective = inDirective_;
  return token;
}

void Tokenizer::followDirective(const Token &token) {
  if (!token.isBlank()) {
    inDirective_ =
        token.kind != TokenKind::End && (inDirective_ || (atLineStart_ && token.is("#")));
    atLineStart_ = false;
    if (inDirective_ && directive_.size() < 4)
      directive_.push_back(token);
    return;
  }
  if (token.kind != TokenKind::Newline)
    return;
  // Both `#line 7 "file"` and a preprocessor's own `# 7 "file"`.
  const std::size_t at = tokenAt(directive_, 1).is("line") ? 2 : 1;
  if (const Token &number = tokenAt(directive_, at); number.kind == TokenKind::Number) {
    std::from_chars(number.text.data(), number.text.data() + number.text.size(), line_);
    const std::string_view name = tokenAt(directive_, at + 1).text;
    if (name.size() >= 2 && name.front() == '"')
      file_ = name.substr(1, name.size() - 2);
  }
  directive_.clear();
  inDirective_ = false;
  atLineStart_ = true;
}

TokenKind Tokenizer::scan() {
  if (position_ == text_.size())
    return TokenKind::End;
  const char first = text_[position_];
  if (isSpace(first) || measureSplice(text_, position_) != 0) {
    while ((position_ = skipSplices(position_)) < text_.size() && isSpace(text_[position_]))
      ++position_;
    return TokenKind::Space;
  }
  if (first == '\n') {
    advance();
    return TokenKind::Newline;
  }
  if (first == '/' && (peek(1) == '/' || peek(1) == '*'))
    return scanComment();
  if (isDigit(first) || (first == '.' && isDigit(peek(1))))
    return scanNumber();
  if (isWordCharacter(first))
    return scanWord();
  if (first == '"' || first == '\'')
    return scanQuoted();
  scanPunctuation();
  return TokenKind::Punctuation;
}

TokenKind Tokenizer::scanComment() {
  if (peek(1) == '/') {
    while (peek() != '\n')
      advance();
    return TokenKind::Comment;
  }
  advance(2);
  while (position_ < text_.size() && (peek() != '*' || peek(1) != '/'))
    advance();
  advance(2);
  return TokenKind::Comment;
}

TokenKind Tokenizer::scanWord() {
  Token word;
  const std::size_t start = position_;
  while (isWordCharacter(peek()))
    advance();
  word.text = text_.substr(start, position_ - start);
  if (peek() == '"' && word.isAnyOf({"R", "LR", "uR", "UR", "u8R"}) && scanRawString())
    return TokenKind::String;
  if ((peek() == '"' || peek() == '\'') && word.isAnyOf({"L", "u", "U", "u8"}))
    return scanQuoted();
  return TokenKind::Identifier;
}

TokenKind Tokenizer::scanNumber() {
  for (char last = 0;; advance()) {
    const char c = peek();
    const bool exponent = last == 'e' || last == 'E' || last == 'p' || last == 'P';
    if (!isWordCharacter(c) && c != '.' && !(exponent && (c == '+' || c == '-')) &&
        !(c == '\'' && isWordCharacter(peek(1))))
      return TokenKind::Number;
    last = c;
  }
}

// One that is never closed ends with its line, as in `#error don't`.
TokenKind Tokenizer::scanQuoted() {
  const char quote = peek();
  advance();
  for (char c = peek(); c != '\n'; c = peek()) {
    advance(c == '\\' && peek(1) != '\n' ? 2 : 1);
    if (c == quote)
      break;
  }
  return quote == '"' ? TokenKind::String : TokenKind::Character;
}

bool Tokenizer::scanRawString() {
  constexpr std::size_t longestDelimiter = 16;
  const std::size_t start = skipSplices(position_) + 1;
  const std::size_t length = text_.substr(start, longestDelimiter + 1).find_first_of("() \\\n");
  if (length == std::string_view::npos || text_[start + length] != '(')
    return false;
  const std::string closing = ')' + std::string(text_.substr(start, length)) + '"';
  const std::size_t found = text_.find(closing, start + length);
  position_ = found == std::string_view::npos ? text_.size() : found + closing.size();
  return true;
}

void Tokenizer::scanPunctuation() {
  static constexpr std::string_view operators[] = {
      "<<=", ">>=", "...", "->*", "::", "->", "++", "--", "<<", ">>", "<=", ">=", "==",
      "!=",  "&&",  "||",  "+=",  "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##", ".*"};
  const char ahead[] = {peek(), peek(1), peek(2)};
  for (const std::string_view spelling : operators)
    if (spelling[0] == ahead[0] && std::string_view(ahead, 3).starts_with(spelling))
      return advance(spelling.size());
  advance();
}

std::vector<Token> tokenize(std::string_view text, std::string_view file) {
  std::vector<Token> tokens;
  Tokenizer tokenizer(text, file);
  for (Token token = tokenizer.next(); token.kind != TokenKind::End; token = tokenizer.next())
    tokens.push_back(token);
  return tokens;
}

std::string removeSplices(std::string_view text) {
  std::string result;
  for (std::size_t i = 0; i < text.size();) {
    if (const std::size_t length = measureSplice(text, i))
      i += length;
    else
      result += text[i++];
  }
  return result;
}

} // namespace streamexecutor::kit
