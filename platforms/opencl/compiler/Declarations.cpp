#include "opencl/compiler/Declarations.h"

#include <streamexecutor/kit/detail/Preprocessor.h>

#include <map>

namespace streamexecutor::opencl {
namespace {

using kit::findClosing;
using kit::Token;
using kit::tokenAt;
using kit::Tokens;

/// OpenCL's keywords may be written with or without two leading underscores.
std::string_view getKeyword(const Token &token) {
  return token.text.substr(token.text.starts_with("__") ? 2 : 0);
}

bool isKeyword(const Token &token, std::initializer_list<std::string_view> keywords) {
  return std::ranges::find(keywords, getKeyword(token)) != keywords.end();
}

bool hasKeyword(Tokens tokens, std::initializer_list<std::string_view> keywords) {
  return std::ranges::any_of(tokens, [&](const Token &t) { return isKeyword(t, keywords); });
}

bool isAddressSpace(const Token &token) {
  return isKeyword(token, {"global", "local", "constant", "private"});
}

bool isQualifier(const Token &token) {
  return isAddressSpace(token) || isKeyword(token, {"const", "volatile", "restrict", "restrict__"});
}

bool isSpecifier(const Token &token) {
  return isKeyword(token, {"kernel", "static", "extern", "inline", "inline__"}) ||
         token.is("__overloadable");
}

std::size_t findFirst(Tokens tokens, std::initializer_list<std::string_view> spellings) {
  return std::ranges::find_if(tokens, [&](const Token &t) { return t.isAnyOf(spellings); }) -
         tokens.begin();
}

bool endsWithName(Tokens tokens) {
  if (tokens.empty() || !tokens.back().isIdentifier() || isQualifier(tokens.back()) ||
      tokens.back().isAnyOf({"int", "char", "short", "long", "signed", "unsigned"}))
    return false;
  return std::ranges::any_of(tokens.first(tokens.size() - 1), [](const Token &token) {
    return !isQualifier(token) && !isSpecifier(token) &&
           !token.isAnyOf({"struct", "union", "enum"});
  });
}

void appendWord(std::string &text, std::string_view word) {
  text.append(text.empty() ? "" : " ").append(word);
}

/// Reads a parameter, with or without its name, or a result.
DeclaredType readType(Tokens tokens) {
  const std::size_t bracket = findFirst(tokens, {"["});
  const bool isArray = bracket < tokens.size();
  const Tokens innerBounds = tokens.subspan(
      isArray ? std::min(findClosing(tokens, bracket) + 1, tokens.size()) : tokens.size());
  tokens = tokens.first(bracket);
  if (endsWithName(tokens))
    tokens = tokens.first(tokens.size() - 1);

  DeclaredType type;
  const auto stars = std::ranges::count(tokens, "*", &Token::text) + (isArray ? 1 : 0);
  for (const Token &token : tokens) {
    type.pointerDepth += token.is("*") ? 1 : 0;
    // Qualifiers after the last star belong to the parameter, and not to its type.
    if (isSpecifier(token) || (isQualifier(token) && type.pointerDepth == stars))
      continue;
    appendWord(type.spelling, token.text);
    type.pointsToConst |= type.pointerDepth == stars - 1 && isKeyword(token, {"const", "constant"});
    if (isAddressSpace(token))
      type.space = getKeyword(token);
    else if (!isQualifier(token) && type.pointerDepth == 0)
      appendWord(type.base, token.text);
  }
  if (!innerBounds.empty()) {
    type.spelling = "__typeof__(" + type.spelling + kit::joinTokens(innerBounds) + ")";
    type.base = "__typeof__(" + type.base + kit::joinTokens(innerBounds) + ")";
  }
  if (isArray)
    type.spelling += " *";
  type.pointerDepth = static_cast<int>(stars);
  type.isOpaque = std::ranges::any_of(tokens, isOpaqueTypeName, &Token::text);
  if (stars != 0 && type.space.empty())
    type.space = "private";
  return type;
}

void addParameters(Declaration &declaration, std::span<const Tokens> parameters) {
  for (const Tokens parameter : parameters)
    if (DeclaredType type = readType(parameter); !type.spelling.empty() && type.spelling != "void")
      declaration.signature.push_back(std::move(type));
}

/// What the bracket at `open` encloses.
Tokens getInside(Tokens tokens, std::size_t open) {
  return tokens.subspan(open + 1, findClosing(tokens, open) - open - 1);
}

class Scanner {
public:
  Declarations scan(Tokens all) && {
    const std::vector<Token> kept = simplify(all);
    const Tokens tokens = kept;
    std::size_t start = 0;
    bool hasInitializer = false;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const Tokens head = tokens.subspan(start, i - start);
      const bool isBody = tokens[i].is("{") && !hasInitializer && tokenAt(tokens, i - 1).is(")");
      const bool isEnd = isBody || tokens[i].is(";");
      if (isBody)
        readFunction(head, true, getInside(tokens, i));
      else if (isEnd)
        readStatement(head);
      hasInitializer = !isEnd && (hasInitializer || tokens[i].is("="));
      if (tokens[i].opens())
        i = findClosing(tokens, i);
      if (isEnd)
        start = i + 1;
    }
    return std::move(result_);
  }

private:
  /// Drops directives and attributes, and takes out the function types.
  std::vector<Token> simplify(Tokens tokens) {
    std::vector<Token> kept;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const Token &token = tokens[i];
      if (token.isAnyOf({"__attribute__", "__attribute", "_Pragma", "SE_FUNCTION_TYPE"}) &&
          tokenAt(tokens, i + 1).is("(")) {
        const Tokens inside = getInside(tokens, ++i);
        if (token.is("SE_FUNCTION_TYPE"))
          readFunctionType(kit::splitAtCommas(inside));
        else if (hasKeyword(inside, {"overloadable", "overloadable__"}))
          kept.emplace_back(token).text = "__overloadable";
        i += inside.size() + 1;
      } else if (token.kind != kit::TokenKind::Directive && token.kind != kit::TokenKind::Skipped) {
        kept.push_back(token);
      }
    }
    return kept;
  }

  void readFunctionType(std::span<const Tokens> arguments) {
    if (arguments.size() < 2 || arguments[0].size() != 1)
      return;
    Declaration type;
    type.name = arguments[0][0].text;
    type.signature.push_back(readType(arguments[1]));
    addParameters(type, arguments.subspan(2));
    auto &types = result_.functionTypes;
    if (std::ranges::find(types, type.name, &Declaration::name) == types.end())
      types.push_back(std::move(type));
  }

  /// Merges with earlier declarations of the name.
  Declaration &declare(const Token &name, Tokens specifiers) {
    const auto [entry, isNew] = indices_.emplace(name.text, result_.symbols.size());
    if (isNew)
      result_.symbols.emplace_back().name = name.text;
    Declaration &declaration = result_.symbols[entry->second];
    declaration.file = name.file;
    declaration.line = name.line;
    declaration.isOverloaded |= findFirst(specifiers, {"__overloadable"}) < specifiers.size();
    // An overload's symbol is not its name.
    if (declaration.isOverloaded || hasKeyword(specifiers, {"static", "inline", "inline__"}))
      declaration.isExternal = false;
    return declaration;
  }

  void readFunction(Tokens head, bool isDefined, Tokens body) {
    const std::size_t open = findFirst(head, {"("});
    if (open < 2 || open == head.size() || !head[open - 1].isIdentifier())
      return;
    const Tokens specifiers = head.first(open - 1);
    Declaration &function = declare(head[open - 1], head);
    function.isKernel |= hasKeyword(specifiers, {"kernel"});
    function.isDefined |= isDefined;
    function.signature = {readType(head.first(open))};
    addParameters(function, kit::splitAtCommas(getInside(head, open)));
    for (std::size_t i = 0; i < body.size(); ++i) {
      if (body[i].is("SE_CALL"))
        function.calledTypes.emplace(tokenAt(body, i + 2).text);
      else if (body[i].isIdentifier() && !tokenAt(body, i - 1).isAnyOf({".", "->"}))
        (tokenAt(body, i + 1).is("(") ? function.calls : function.uses).emplace(body[i].text);
    }
  }

  void readStatement(Tokens statement) {
    if (hasKeyword(statement, {"typedef", "_Static_assert"}))
      return;
    const Tokens specifiers = statement.first(findFirst(statement, {"(", "[", "{", "="}));
    if (tokenAt(statement, specifiers.size()).is("("))
      return readFunction(statement, false, {});
    if (std::ranges::none_of(specifiers, isAddressSpace))
      return;
    for (const Tokens declarator : kit::splitAtCommas(statement)) {
      const std::size_t end = findFirst(declarator, {"[", "{", "="});
      if (tokenAt(declarator, end - 1).isIdentifier() && !tokenAt(declarator, end).is("{"))
        declare(declarator[end - 1], specifiers).isDefined |=
            !hasKeyword(specifiers, {"extern"}) || findFirst(declarator, {"="}) < declarator.size();
    }
  }

  Declarations result_;
  std::map<std::string_view, std::size_t> indices_;
};

} // namespace

bool isOpaqueTypeName(std::string_view name) {
  return name == "sampler_t" || name == "queue_t" ||
         (name.starts_with("image") && name.ends_with("_t") && name.find_first_of("123") == 5 &&
          name[6] == 'd');
}

Declarations findDeclarations(std::string_view text, std::string_view predefined) {
  return Scanner().scan(kit::preprocess(text, {}, predefined).tokens);
}

} // namespace streamexecutor::opencl
