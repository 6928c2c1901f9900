#include "code/text/Directives.h"

#include <algorithm>

namespace streamexecutor::detail {
namespace {

using enum DirectiveKind;

bool isSpace(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; }

DirectiveKind classify(std::string_view keyword, std::string_view argument) {
  static constexpr std::pair<std::string_view, DirectiveKind> kinds[] = {
      {"if", If},           {"ifdef", If},      {"ifndef", If},   {"elif", Else},
      {"elifdef", Else},    {"elifndef", Else}, {"else", Else},   {"endif", Endif},
      {"include", Include}, {"define", Define}, {"undef", Undef}, {"include_next", IncludeNext},
      {"line", Line}};
  for (const auto &[word, kind] : kinds) {
    if (word == keyword)
      return kind;
  }
  return keyword == "pragma" && argument == "once" ? Once : Other;
}

/// Walks the text one logical line at a time, as the compiler's lexer would.
class Lexer {
public:
  explicit Lexer(std::string_view text) : text_(text) { skipSplices(); }

  bool atEnd() const { return position_ >= text_.size(); }
  char peek() const { return atEnd() ? '\n' : text_[position_]; }
  std::size_t getPosition() const { return position_; }
  std::size_t getLine() const { return line_; }
  /// The line of a comment or raw string that never ends, or zero.
  std::size_t getUnterminatedLine() const { return unterminatedLine_; }

  /// The last line with an escape character in its code, or zero.
  std::size_t getEscapeLine() const { return escapeLine_; }

  /// Skips spaces and comments, but not the end of the line. True if there were any.
  bool skipBlank() {
    const std::size_t start = position_;
    while (isSpace(peek()) || (peek() == '/' && skipComment())) {
      if (isSpace(peek()))
        advance();
    }
    return position_ != start;
  }

  /// Reads the rest of the line, into `output` if that is set, and steps past its newline.
  void finishLine(std::string *output) {
    output_ = output;
    while (peek() != '\n') {
      if (skipBlankSilently())
        continue;
      if (peek() == '\x1b')
        escapeLine_ = line_;
      if (peek() == '"' || peek() == '\'')
        takeQuoted(peek(), true);
      else if (isWordCharacter(peek()))
        takeWord();
      else
        take();
    }
    output_ = nullptr;
    // Not advance(): a splice that follows belongs to the next line.
    position_ = std::min(position_ + 1, text_.size());
    ++line_;
  }

  void startLine() { skipSplices(); }

  /// Reads '#' and the word after it.
  std::string readKeyword() {
    advance();
    skipBlank();
    std::string keyword;
    while (isWordCharacter(peek())) {
      keyword += peek();
      advance();
    }
    return keyword;
  }

  /// A header's name has no escapes and no comments.
  void readHeaderName(std::string &output) {
    skipBlank();
    output_ = &output;
    if (peek() == '"' || peek() == '<')
      takeQuoted(peek() == '<' ? '>' : '"', false);
    output_ = nullptr;
  }

private:
  void skipSplices() {
    while (peek() == '\\') {
      std::size_t next = position_ + 1;
      while (next < text_.size() && isSpace(text_[next]))
        ++next;
      if (next == text_.size() || text_[next] != '\n')
        return;
      position_ = next + 1;
      ++line_;
    }
  }
  void advance() {
    line_ += peek() == '\n';
    ++position_;
    skipSplices();
  }
  void take() {
    if (output_)
      *output_ += peek();
    advance();
  }

  bool skipBlankSilently() {
    const bool skipped = skipBlank();
    if (skipped && output_)
      *output_ += ' ';
    return skipped;
  }

  bool skipComment() {
    const Lexer start = *this;
    advance();
    if (peek() == '/') {
      while (peek() != '\n')
        advance();
      return true;
    }
    if (peek() != '*') {
      *this = start;
      return false;
    }
    advance();
    for (char previous = 0; !atEnd();) {
      const char current = peek();
      advance();
      if (previous == '*' && current == '/')
        return true;
      previous = current;
    }
    unterminatedLine_ = start.line_;
    return true;
  }

  /// A lone quote, as in prose under `#if 0`, ends with its line.
  void takeQuoted(char closer, bool hasEscapes) {
    take();
    for (bool escaped = false; peek() != '\n';) {
      const char current = peek();
      take();
      if (current == closer && !escaped)
        return;
      escaped = hasEscapes && current == '\\' && !escaped;
    }
  }

  void takeWord() {
    const std::size_t start = position_;
    const bool isNumber = isDigit(peek());
    const auto atSeparator = [&] { // 1'000
      return isNumber && peek() == '\'' && position_ + 1 < text_.size() &&
             isWordCharacter(text_[position_ + 1]);
    };
    while (isWordCharacter(peek()) || atSeparator())
      take();
    const std::string_view word = text_.substr(start, position_ - start);
    if (peek() == '"' &&
        (word == "R" || word == "LR" || word == "uR" || word == "UR" || word == "u8R"))
      skipRawString();
  }

  void skipRawString() {
    constexpr std::size_t maxDelimiter = 16;
    const std::string_view head = text_.substr(position_ + 1, maxDelimiter + 1);
    const std::size_t length = head.find_first_of("( )\\\n");
    if (length == head.npos || head[length] != '(')
      return;
    const std::string closer = ")" + std::string(head.substr(0, length)) + '"';
    const std::size_t found = text_.find(closer, position_ + length + 2);
    if (found == text_.npos)
      unterminatedLine_ = line_;
    const std::size_t end = found == text_.npos ? text_.size() : found + closer.size();
    line_ += std::count(text_.begin() + position_, text_.begin() + end, '\n');
    position_ = end;
    skipSplices();
  }

  std::string_view text_;
  std::size_t position_ = 0;
  std::size_t line_ = 1;
  std::size_t unterminatedLine_ = 0;
  std::size_t escapeLine_ = 0;
  std::string *output_ = nullptr;
};

Directive readDirective(Lexer &lexer) {
  Directive directive{Other, {}, {}, lexer.getPosition(), 0, lexer.getLine(), 0};
  directive.keyword = lexer.readKeyword();
  std::string argument;
  if (directive.keyword == "include")
    lexer.readHeaderName(argument);
  lexer.finishLine(&argument);
  directive.argument = trim(argument);
  directive.kind = classify(directive.keyword, directive.argument);
  directive.end = lexer.getPosition();
  directive.nextLine = lexer.getLine();
  return directive;
}

/// The X of `#ifndef X`, `#if !defined X` or `#if !defined(X)`; else empty.
std::string getAbsentMacro(const Directive &directive) {
  std::string test = directive.argument;
  if (directive.keyword == "if") {
    std::erase_if(test, [](char c) { return c == ' ' || c == '(' || c == ')'; });
    constexpr std::string_view prefix = "!defined";
    test.erase(0, test.starts_with(prefix) ? prefix.size() : test.size());
  } else if (directive.keyword != "ifndef") {
    return {};
  }
  return leadingIdentifier(test) == test ? test : std::string();
}

/// Looks for a guard in a file whose only top-level content is the conditional at `index`.
void findGuard(ScannedFile &file, std::size_t index) {
  const std::string macro = getAbsentMacro(file.directives[index]);
  const auto definition = std::find_if(file.directives.begin() + index + 1, file.directives.end(),
                                       [](const Directive &d) { return d.kind != Once; });
  if (macro.empty() || definition->kind != Define ||
      leadingIdentifier(definition->argument) != macro)
    return;
  file.guard = macro;
  file.guardIndex = index;
  file.isProtected = true;
}

} // namespace

std::string_view leadingIdentifier(std::string_view text) {
  if (text.empty() || isDigit(text[0]))
    return {};
  return text.substr(0, std::ranges::find_if_not(text, isWordCharacter) - text.begin());
}

Expected<ScannedFile> scanDirectives(std::string text, std::string_view name) {
  const auto refuse = [&](std::size_t line, std::string_view fault) {
    return fail(ErrorCode::CompileFailed, "{}:{}: error: {}", name, line, fault);
  };
  ScannedFile file;
  file.text = std::move(text);
  std::vector<std::size_t> open;        // The conditionals that enclose this line.
  std::optional<std::size_t> outermost; // The last conditional at the top level.
  std::size_t topLevelItems = 0;

  Lexer lexer(file.text);
  while (!lexer.atEnd()) {
    lexer.startLine();
    lexer.skipBlank();
    if (lexer.peek() != '#') {
      topLevelItems += open.empty() && lexer.peek() != '\n';
      lexer.finishLine(nullptr);
      continue;
    }
    Directive directive = readDirective(lexer);
    if (directive.kind == Once) {
      file.mentionsOnce = true;
      file.isProtected |= open.empty();
    } else {
      topLevelItems += open.empty() || (directive.kind == Else && open.size() == 1);
    }
    if (directive.kind == If) {
      if (open.empty())
        outermost = file.directives.size();
      open.push_back(directive.line);
    } else if ((directive.kind == Else || directive.kind == Endif) && open.empty()) {
      return refuse(directive.line, fmt::format("#{} without #if", directive.keyword));
    } else if (directive.kind == Endif) {
      open.pop_back();
    }
    if (directive.kind != Other)
      file.directives.push_back(std::move(directive));
  }
  if (lexer.getEscapeLine() != 0)
    return refuse(lexer.getEscapeLine(), "the text has a terminal's colour codes; save it without");
  if (lexer.getUnterminatedLine() != 0)
    return refuse(lexer.getUnterminatedLine(), "unterminated comment or raw string");
  if (!open.empty())
    return refuse(open.back(), "#if without #endif");
  if (topLevelItems == 1 && outermost)
    findGuard(file, *outermost);
  return file;
}

} // namespace streamexecutor::detail
