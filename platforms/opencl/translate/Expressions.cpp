// Expressions keep their order, so precedence matters only for following pointers.
#include "opencl/translate/Parser.h"

namespace streamexecutor::opencl::translate {
namespace {

Value dereference(Value value) {
  if (value.type.shape.empty())
    return {};
  value.storage = value.getTarget();
  if (value.type.shape[0] == '*')
    value.varies = EarlyExits::never;
  value.type.shape.erase(0, 1);
  if (value.type.countPointers() == 0)
    value.type.pointee = Space::None;
  return value;
}

Value takeAddress(Value value) {
  if (value.type.countPointers() == 0)
    value.type.pointee = value.storage;
  value.type.shape.insert(0, "*");
  return {std::move(value.type)};
}

Value selectField(Value value, std::string_view name) {
  const Record *const record = std::exchange(value.type, {}).record;
  if (record && record->fields.contains(name))
    value.type = record->fields.at(name);
  return value;
}

bool isDoubleLiteral(std::string_view number) {
  const bool isHexadecimal = number.starts_with("0x") || number.starts_with("0X");
  return number.find_first_of(isHexadecimal ? "pP" : ".eE") != std::string_view::npos &&
         !number.ends_with('f') && !number.ends_with('F');
}

} // namespace

void Parser::noteRead(Fact varies) {
  isConstant_ = false;
  exits_.imply(varies, reads_);
}

Value Parser::parseExpression() {
  Value value = parseAssignment();
  while (copy(","))
    value = parseAssignment();
  return value;
}

Value Parser::parseAssignment() {
  const Nesting nesting(*this);
  const Fact written = exits_.add();
  return track(written, [&] {
    Value target = parseOperations();
    if (!peek().isAnyOf({"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="}))
      return target;
    copy();
    parseValueFor(target.type);
    exits_.imply(written, target.varies);
    return target;
  });
}

Value Parser::parseOperations() {
  Value value = parseUnary();
  bool isComparison = false;
  while (peek().isAnyOf({"+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "<", ">",
                         "<=", ">=", "==", "!=", "&&", "||"})) {
    const Token &operation = peek();
    copy();
    const Value right = parseUnary();
    const bool isPointer = !right.type.shape.empty();
    isComparison |= !operation.isAnyOf({"+", "-", "*", "/", "%"});
    if (isComparison || (isPointer && operation.is("-")))
      value = {};
    else if (isPointer)
      value = right;
  }
  const Token &question = peek();
  if (!copy("?"))
    return value;
  const Value first = parseExpression();
  expect(":");
  const Value second = parseAssignment();
  unify(question, first.getInnermostTarget(), second.getInnermostTarget());
  return first.type.shape.empty() ? second : first;
}

Value Parser::parseUnary() {
  const Nesting nesting(*this);
  if (copy("*"))
    return dereference(parseUnary());
  if (copy("&")) {
    const Value value = parseUnary();
    exits_.imply(EarlyExits::always, value.varies); // Anything may be stored through the address.
    return takeAddress(value);
  }
  if (copy("++") || copy("--")) {
    Value value = parseUnary();
    exits_.imply(control_, value.varies);
    return value;
  }
  if (copy("+") || copy("-") || copy("!") || copy("~")) {
    parseUnary();
    return {};
  }
  if (peek().isAnyOf({"sizeof", "alignof"})) {
    emit(skip().is("sizeof") ? "sizeof" : "__alignof__");
    if (peek().kind == TokenKind::Character || peek(1).kind == TokenKind::Character)
      refuse(peek(), "the size of a character literal, which differs in C");
    if (peek().is("(") && startsType(1))
      parseTypeOrExpression();
    else
      parseUnary();
    return {};
  }
  const bool isFunctional = peek(2).is("{") || (peek(2).is("(") && !peek(3).is("*"));
  if (peek().is("(") && startsType(1) && !(isFunctional && !peek(1).isAnyOf({"struct", "union"})))
    return parseCast();
  return parsePostfix(parsePrimary());
}

void Parser::parseTypeOrExpression() {
  expect("(");
  if (startsType())
    parseTypeName();
  else
    parseExpression();
  expect(")");
}

Value Parser::parseCast() {
  const Token &open = peek();
  copy();
  const std::size_t start = position_;
  const Type type = parseTypeName();
  const Tokens words = tokens_.subspan(start, position_ - start);
  expect(")");
  if (!peek().is("{"))
    return convert(open, type, words, [&] { return parseUnary(); });
  parseInitializer(type);
  return parsePostfix({type, Space::Private});
}

Value Parser::convert(const Token &at, const Type &type, Tokens words,
                      const std::function<Value()> &parseOperand) {
  const bool isNull = peek().is("0") || (peek().is("(") && peek(1).is("0"));
  const Space target = parseOperand().getInnermostTarget();
  const bool isAnnotated = std::ranges::find(words, "__se_annotation", &Token::text) != words.end();
  if (type.pointee != Space::None && target == Space::None && !isNull && !isAnnotated)
    refuse(at, "a cast from an integer to a pointer",
           "add SE_GLOBAL if it points to global memory");
  unify(at, type.pointee, target);
  return {type};
}

Value Parser::parsePostfix(Value value) {
  for (;;) {
    if (copy("[")) {
      parseExpression();
      expect("]");
      value = dereference(std::move(value));
    } else if (copy(".")) {
      value = selectField(std::move(value), copyName().text);
    } else if (copy("->")) {
      value = selectField(dereference(std::move(value)), copyName().text);
    } else if (copy("++") || copy("--")) {
      exits_.imply(control_, value.varies);
    } else if (peek().is("(")) {
      refuse(peek(), "a call through a pointer or an object", "use SE_FUNCTION_TYPE and SE_CALL");
    } else {
      return value;
    }
  }
}

Value Parser::parsePrimary() {
  const Token &token = peek();
  if (copy("(")) {
    Value value = parseExpression();
    expect(")");
    return value;
  }
  if (token.kind == TokenKind::String) {
    while (peek().kind == TokenKind::String)
      copy();
    return {Type{.shape = "["}, Space::Constant};
  }
  if (token.kind == TokenKind::Number || token.kind == TokenKind::Character ||
      token.isAnyOf({"true", "false"})) {
    if (token.kind == TokenKind::Number && isDoubleLiteral(token.text) && !firstDouble_)
      firstDouble_ = &token;
    copy();
    return {};
  }
  if (token.is("["))
    refuse(token, "a lambda");
  if (token.isAnyOf({"static_cast", "reinterpret_cast", "const_cast"}) || startsType())
    return parseConversion();
  return parseName();
}

/// C++'s `static_cast<T>(x)`, `T(x)` and `T{x}`.
Value Parser::parseConversion() {
  const Token &first = peek();
  const bool isNamed = !startsType();
  if (isNamed) {
    skip();
    require("<");
    skip();
  }
  emit("((");
  const std::size_t start = position_;
  Type type;
  if (isNamed) {
    type = parseTypeName();
    require(">");
    skip();
  } else {
    const Specifiers specifiers = parseSpecifiers();
    output_.add(specifiers.pieces);
    type = specifiers.type;
  }
  emit(")");
  Value value{type, Space::Private};
  if (peek().is("{")) {
    parseInitializer(type);
  } else if (peek().is("(") && peek(1).is(")")) {
    position_ += 2;
    emit("{0}");
  } else {
    require("(");
    value = convert(first, type, tokens_.subspan(start, position_ - start),
                    [&] { return parsePrimary(); });
  }
  emit(")");
  return value;
}

} // namespace streamexecutor::opencl::translate
