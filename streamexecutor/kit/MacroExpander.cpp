#include "kit/MacroExpander.h"

#include <streamexecutor/kit/detail/Tokenizer.h>

#include <fmt/format.h>

namespace streamexecutor::kit {

/// Replacements that wait to be scanned again, in front of the tokens not yet read.
class MacroExpander::Input {
public:
  explicit Input(const std::function<Token()> &read) : read_(read) {}

  Token next() {
    for (; !pending_.empty(); pending_.pop_back()) {
      Replacement &top = pending_.back();
      if (top.position < top.tokens.size())
        return top.tokens[top.position++];
      if (top.macro)
        top.macro->isExpanding = false;
    }
    return read_();
  }

  void push(std::vector<Token> tokens, std::shared_ptr<Macro> macro = nullptr) {
    if (macro)
      macro->isExpanding = true;
    pending_.push_back({std::move(tokens), std::move(macro)});
  }

private:
  struct Replacement {
    std::vector<Token> tokens;
    std::shared_ptr<Macro> macro;
    std::size_t position = 0;
  };
  const std::function<Token()> &read_;
  std::vector<Replacement> pending_;
};

void MacroExpander::define(Tokens words) {
  if (!tokenAt(words, 0).isIdentifier())
    return;
  auto macro = std::make_shared<Macro>();
  std::size_t body = 1;
  if (tokenAt(words, 1).is("(") && !words[1].afterSpace) {
    const std::size_t close = findClosing(words, 1);
    if (close == words.size())
      return result_.fail(words[0], "the macro's parameter list is not closed");
    macro->takesArguments = true;
    for (const Tokens parameter : splitAtCommas(words.subspan(2, close - 2))) {
      const Token &name = tokenAt(parameter, 0);
      macro->isVariadic = !parameter.empty() && parameter.back().is("...");
      macro->parameters.push_back(name.is("...") ? "__VA_ARGS__" : name.text);
    }
    body = close + 1;
  }
  macro->body.assign(words.begin() + static_cast<std::ptrdiff_t>(body), words.end());
  macros_[words[0].text] = std::move(macro);
}

std::vector<Token> MacroExpander::expand(const std::function<Token()> &read) {
  std::vector<Token> output;
  Input input(read);
  for (Token token = input.next(); token.kind != TokenKind::End; token = input.next())
    if (!token.isIdentifier() || token.painted || !replace(token, input))
      output.push_back(token);
  return output;
}

std::vector<Token> MacroExpander::expand(Tokens tokens) {
  constexpr unsigned deepestNesting = 200;
  if (depth_ == deepestNesting)
    budget_ = 0;
  if (!spend(tokens.size()))
    return {};
  ++depth_;
  std::size_t position = 0;
  std::vector<Token> output = expand([&] { return tokenAt(tokens, position++); });
  --depth_;
  return output;
}

bool MacroExpander::spend(std::size_t amount) {
  budget_ -= std::min(budget_, amount);
  return budget_ != 0;
}

bool MacroExpander::replace(Token &name, Input &input) {
  const auto found = macros_.find(name.text);
  if (found == macros_.end())
    return replaceBuiltin(name);
  std::shared_ptr<Macro> macro = found->second;
  name.painted = macro->isExpanding;
  if (name.painted)
    return false;
  const auto arguments = macro->takesArguments ? readArguments(*macro, name, input) : Arguments();
  if (!arguments)
    return false;
  std::vector<Token> tokens = substitute(*macro, *arguments);
  if (!spend(1)) {
    result_.fail(name, fmt::format("macro '{}' expands to too much text", name.text));
    return true;
  }
  for (Token &token : tokens) {
    token.file = name.file;
    token.line = name.line;
    token.end = name.end;
    token.expanded = true;
  }
  if (!tokens.empty())
    tokens.front().afterSpace = name.afterSpace;
  input.push(std::move(tokens), std::move(macro));
  return true;
}

// Changes the token in place, so there is never anything to scan again.
bool MacroExpander::replaceBuiltin(Token &name) {
  if (name.is("__FILE__")) {
    name.kind = TokenKind::String;
    name.text = result_.keep(fmt::format("\"{}\"", name.file));
  } else if (name.isAnyOf({"__LINE__", "__COUNTER__"})) {
    name.kind = TokenKind::Number;
    name.text = result_.keep(std::to_string(name.is("__LINE__") ? name.line : counter_++));
  }
  return false;
}

std::optional<MacroExpander::Arguments> MacroExpander::readArguments(const Macro &macro,
                                                                     Token &name, Input &input) {
  if (const Token open = input.next(); !open.is("(")) {
    input.push({open});
    return std::nullopt;
  }
  Arguments arguments(1);
  for (std::size_t depth = 0;;) {
    Token token = input.next();
    if (token.kind == TokenKind::End) {
      result_.fail(name, fmt::format("the arguments of macro '{}' are not closed", name.text));
      return std::nullopt;
    }
    if (token.is(")") && depth == 0) {
      name.end = std::max(name.end, token.end);
      break;
    }
    depth = depth + token.is("(") - token.is(")");
    if (const auto found = macros_.find(token.text); found != macros_.end())
      token.painted |= found->second->isExpanding;
    const bool takesTheRest = macro.isVariadic && arguments.size() == macro.parameters.size();
    if (token.is(",") && depth == 0 && !takesTheRest)
      arguments.emplace_back();
    else if (token.kind != TokenKind::Skipped)
      arguments.back().push_back(token);
  }
  if (macro.parameters.empty() && arguments.size() == 1 && arguments[0].empty())
    arguments.clear();
  if (macro.isVariadic && arguments.size() + 1 == macro.parameters.size())
    arguments.emplace_back();
  if (arguments.size() != macro.parameters.size())
    result_.fail(name, fmt::format("macro '{}' takes {} arguments, not {}", name.text,
                                   macro.parameters.size(), arguments.size()));
  arguments.resize(macro.parameters.size());
  return arguments;
}

std::vector<Token> MacroExpander::substitute(const Macro &macro, const Arguments &arguments) {
  const auto findArgument = [&](const Token &token) -> const std::vector<Token> * {
    const auto found = std::find(macro.parameters.begin(), macro.parameters.end(), token.text);
    return found == macro.parameters.end() ? nullptr : &arguments[found - macro.parameters.begin()];
  };
  const Tokens body = macro.body;
  std::vector<Token> output;
  std::size_t optionalEnd = body.size(); // The ')' of the __VA_OPT__ being copied.
  bool leftIsEmpty = true;
  for (std::size_t i = 0; i < body.size() && budget_ != 0; ++i) {
    if (body[i].is("##") || i == optionalEnd)
      continue;
    if (macro.isVariadic && body[i].is("__VA_OPT__") && tokenAt(body, i + 1).is("(")) {
      optionalEnd = findClosing(body, ++i);
      i = arguments.back().empty() ? optionalEnd : i;
      continue;
    }
    const bool pastes = tokenAt(body, i - 1).is("##");
    const bool afterSpace = body[i].afterSpace;
    const std::vector<Token> *argument = findArgument(body[i]);
    std::vector<Token> piece;
    if (body[i].is("#") && i + 1 < body.size() && findArgument(body[i + 1]))
      piece = {stringize(*findArgument(body[++i]))};
    else if (!argument)
      piece = {body[i]};
    else
      piece = pastes || tokenAt(body, i + 1).is("##") ? *argument : expand(*argument);
    spend(piece.size() + 1);

    auto rest = piece.begin();
    if (!piece.empty())
      rest->afterSpace = afterSpace;
    if (pastes && !leftIsEmpty && !output.empty()) {
      // As in GCC, `, ## __VA_ARGS__` drops its comma when there are no arguments.
      const bool isComma = output.back().is(",") && macro.isVariadic;
      if (isComma && piece.empty())
        output.pop_back();
      else if (!isComma && !piece.empty())
        paste(output.back(), *rest++);
    }
    leftIsEmpty = piece.empty() && (leftIsEmpty || !pastes);
    output.insert(output.end(), rest, piece.end());
  }
  return output;
}

Token MacroExpander::stringize(Tokens tokens) {
  std::string text = "\"";
  for (const Token &token : tokens) {
    if (token.afterSpace && text.size() > 1)
      text += ' ';
    for (const char c : token.text) {
      if (c == '"' || c == '\\')
        text += '\\';
      text += c;
    }
  }
  spend(text.size());
  Token result;
  result.kind = TokenKind::String;
  result.text = result_.keep(text + '"');
  return result;
}

void MacroExpander::paste(Token &left, const Token &right) {
  left.text = result_.keep(fmt::format("{}{}", left.text, right.text));
  spend(left.text.size());
  const Token pasted = Tokenizer(left.text).next();
  if (pasted.text.size() != left.text.size() || pasted.isBlank())
    result_.fail(left, fmt::format("pasting gives '{}', which is not one token", left.text));
  left.kind = pasted.isBlank() ? TokenKind::Punctuation : pasted.kind;
  left.painted = false;
}

} // namespace streamexecutor::kit
