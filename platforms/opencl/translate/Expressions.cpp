// Expressions keep their order, so precedence matters only for following pointers.
#include "opencl/translate/Parser.h"

#include <fmt/format.h>

namespace streamexecutor::opencl::translate {
namespace {

Value dereference(Value value) {
  if (value.type.shape.empty())
    return {};
  value.storage = value.getTarget();
  if (value.type.shape[0] == '*') {
    value.varies = EarlyExits::never;
    value.isCopiedInC = false;
  }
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

Value selectField(Value value, const Token &name) {
  const Type whole = std::exchange(value.type, {});
  value.type.scalar = whole.lane;
  if (whole.record && whole.record->fields.contains(name.text))
    value.type = whole.record->fields.at(name.text);
  if (value.isCopiedInC && value.type.shape.starts_with('['))
    refuse(name, "an array in the result of '?:', which C copies", "choose between pointers");
  return value;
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
  const std::size_t start = output_.size();
  Value value = parseUnary();
  Space leftTarget = value.getInnermostTarget();
  Scalar number = value.type.getNumber();
  bool isComparison = false, hasLogic = false, hasRelation = false, hasBits = false;
  while (peek().isAnyOf({"+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "<", ">",
                         "<=", ">=", "==", "!=", "&&", "||"})) {
    const Token &operation = peek();
    copy();
    const Value right = parseUnary();
    const bool isPointer = !right.type.shape.empty();
    // Only pointers to one kind of memory compare, which tells a cast of NULL where it points.
    if (operation.isAnyOf({"==", "!="}) && !peek().is("-"))
      unify(operation, leftTarget, right.getInnermostTarget());
    leftTarget = operation.is("-") ? Space::None : right.getInnermostTarget();
    hasLogic |= operation.isAnyOf({"&&", "||"});
    hasRelation |= operation.isAnyOf({"<", ">", "<=", ">=", "==", "!="});
    hasBits |= operation.isAnyOf({"&", "|", "^"});
    number =
        operation.isAnyOf({"<<", ">>"}) ? Scalar::Unknown : promote(number, right.type.getNumber());
    isComparison |= !operation.isAnyOf({"+", "-", "*", "/", "%"});
    if (isComparison || (isPointer && operation.is("-")))
      value = {};
    else if (isPointer)
      value = right;
    if (value.type.shape.empty())
      value = makeNumber(hasLogic || (hasRelation && !hasBits) ? Scalar::Bool
                         : hasRelation                         ? Scalar::Unknown
                                                               : number);
  }
  const Token &question = peek();
  if (!question.is("?"))
    return value;
  // OpenCL C takes no floating-point condition.
  if (const Scalar type = value.type.getNumber();
      type == Scalar::Unknown || type >= Scalar::Float) {
    output_.insert(start, {{"!!(", output_[start].origin}});
    emit(")");
  }
  copy();
  const Value first = parseExpression();
  expect(":");
  const Value second = parseAssignment();
  unify(question, first.getInnermostTarget(), second.getInnermostTarget());
  Value result = first.type.shape.empty() ? second : first;
  if (result.type.shape.empty() && first.type.scalar != second.type.scalar)
    result.type.scalar = promote(first.type.scalar, second.type.scalar);
  result.isCopiedInC = true;
  return result;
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
  if (copy("+") || copy("-") || copy("~"))
    return makeNumber(promote(parseUnary().type.getNumber()));
  if (copy("!")) {
    parseUnary();
    return makeNumber(Scalar::Bool);
  }
  if (peek().isAnyOf({"sizeof", "alignof"})) {
    emit(skip().is("sizeof") ? "sizeof" : "__alignof__");
    const std::size_t start = output_.size();
    if (peek().is("(") && startsType(1))
      parseTypeOrExpression();
    else
      keepNarrow(start, parseUnary());
    return makeNumber(Scalar::ULong);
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

void Parser::keepNarrow(std::size_t start, const Value &value) {
  const bool isObject = value.storage != Space::None && !value.isCopiedInC;
  if (isObject || !isNarrow(value.type.getNumber()))
    return;
  output_.insert(start, {{fmt::format("(({})(", spell(value.type.scalar)), output_[start].origin}});
  emit("))");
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
  const bool isNull = peek(peek().is("(") ? 1 : 0).isAnyOf({"0", "0L"});
  const Space target = parseOperand().getInnermostTarget();
  const bool isAnnotated = std::ranges::find(words, "__se_annotation", &Token::text) != words.end();
  if (type.pointee != Space::None && target == Space::None && !isNull && !isAnnotated)
    refuse(at, "a cast from an integer to a pointer",
           "add SE_GLOBAL if it points to global memory");
  unify(at, type.pointee, target);
  punsTypes_ |= type.pointee != Space::None && (target != Space::None || !isNull);
  return {type};
}

Value Parser::parsePostfix(Value value) {
  for (;;) {
    if (copy("[")) {
      parseExpression();
      expect("]");
      value = dereference(std::move(value));
    } else if (copy(".")) {
      value = selectField(std::move(value), copyName());
    } else if (copy("->")) {
      value = selectField(dereference(std::move(value)), copyName());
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
    const Scalar type = getLiteralType(token);
    if (type == Scalar::Double && !firstDouble_)
      firstDouble_ = &token;
    copy();
    return makeNumber(type);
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
