// Statements are copied as they are. They are read for their declarations and their conditions.
#include "opencl/translate/Parser.h"

namespace streamexecutor::opencl::translate {

void Parser::parseBlock() {
  expect("{");
  while (!copy("}"))
    parseStatement();
}

void Parser::parseStatement() {
  const Nesting nesting(*this);
  const Fact outerControl = control_;
  if (peek().is("{")) {
    scopes_.emplace_back();
    parseBlock();
    scopes_.pop_back();
  } else if (peek().kind == TokenKind::Directive) {
    copy();
    if (!peek().is("}"))
      parseStatement();
  } else if (peek().isAnyOf({"if", "switch"})) {
    // A chain of else-ifs may be longer than statements may be deep.
    bool hasElse = false;
    do {
      copy();
      skip("constexpr");
      const Fact before = std::exchange(control_, exits_.add());
      exits_.imply(before, control_);
      parseCondition();
      parseStatement();
      hasElse = copy("else");
    } while (hasElse && peek().is("if"));
    if (hasElse)
      parseStatement();
  } else if (peek().isAnyOf({"for", "while", "do"})) {
    parseLoop();
  } else if (peek().isAnyOf({"return", "break", "continue", "goto"})) {
    parseJump();
  } else if (peek().is("case") || (peek().isIdentifier() && peek(1).is(":"))) {
    if (copy("case"))
      parseOperations();
    else
      copyName();
    expect(":");
    // In C only a statement can have a label.
    if (startsType() || peek().is("}"))
      emit(";");
    else if (!peek().is("case"))
      parseStatement();
  } else if (startsType() || (peek().isIdentifier() && peek(1).isIdentifier() &&
                              !peek().isAnyOf({"sizeof", "using"}))) {
    parseDeclaration(Context::Block);
  } else if (!parseSpecialDeclaration()) {
    parseExpression();
    expect(";");
  }
  control_ = outerControl;
}

void Parser::parseCondition() {
  expect("(");
  if (startsType() && !peek(1).is("("))
    refuse(peek(), "a declaration in a condition");
  track(control_, [&] { return parseExpression(); });
  expect(")");
}

void Parser::parseLoop() {
  const bool isOutermost = !outermostLoop_;
  if (isOutermost)
    outermostLoop_ = position_;
  const Fact outerLoop = std::exchange(loop_, exits_.add());
  exits_.imply(control_, loop_);
  scopes_.emplace_back();
  if (copy("for")) {
    expect("(");
    if (startsType()) {
      parseDeclaration(Context::Loop);
    } else if (!copy(";")) {
      parseExpression();
      expect(";");
    }
    control_ = loop_;
    if (!peek().is(";"))
      track(control_, [&] { return parseExpression(); });
    expect(";");
    if (!peek().is(")"))
      parseExpression();
    expect(")");
    parseStatement();
  } else if (control_ = loop_; copy("while")) {
    parseCondition();
    parseStatement();
  } else {
    copy();
    parseStatement();
    expect("while");
    parseCondition();
    expect(";");
  }
  scopes_.pop_back();
  loop_ = outerLoop;
  if (isOutermost)
    outermostLoop_.reset();
}

void Parser::parseJump() {
  const Token &keyword = peek();
  copy();
  if (keyword.is("goto")) {
    copyName();
    // Whatever follows in the function may now be reached by only some threads.
    exits_.imply(control_, jumped_);
  } else if (!keyword.is("return")) {
    exits_.imply(control_, loop_);
  } else {
    exits_.addReturn(keyword, outermostLoop_.value_or(position_), control_);
    exits_.addReturn(keyword, outermostLoop_.value_or(position_), jumped_);
  }
  if (keyword.is("return") && peek().is("{"))
    parseValueFor(result_);
  else if (keyword.is("return") && !peek().is(";"))
    unify(keyword, result_.pointee, parseExpression().getInnermostTarget());
  expect(";");
}

} // namespace streamexecutor::opencl::translate
