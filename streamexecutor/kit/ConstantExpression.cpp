#include "kit/ConstantExpression.h"

#include <charconv>

namespace streamexecutor::kit {
namespace {

struct Value {
  std::uint64_t bits = 0;
  bool isUnsigned = false;
  bool defined = true; ///< False after a division by zero, which `&&`, `||` and `?:` may discard.
};

int getPrecedence(const Token &token) {
  static constexpr std::pair<std::string_view, int> table[] = {
      {"||", 1}, {"&&", 2}, {"|", 3}, {"^", 4},  {"&", 5},  {"==", 6},
      {"!=", 6}, {"<", 7},  {">", 7}, {"<=", 7}, {">=", 7}, {"<<", 8},
      {">>", 8}, {"+", 9},  {"-", 9}, {"*", 10}, {"/", 10}, {"%", 10}};
  for (const auto &[spelling, precedence] : table)
    if (token.is(spelling))
      return precedence;
  return 0;
}

std::optional<Value> parseInteger(std::string_view spelling) {
  std::string text(spelling);
  std::erase(text, '\'');
  const char marker = text.size() > 1 && text[0] == '0' ? static_cast<char>(text[1] | 0x20) : '\0';
  const int base = marker == 'x' ? 16 : marker == 'b' ? 2 : marker != 0 ? 8 : 10;
  const char *const end = text.data() + text.size();
  Value value;
  const auto [rest, failure] =
      std::from_chars(text.data() + (base == 16 || base == 2 ? 2 : 0), end, value.bits, base);
  const std::string_view suffix(rest, end);
  if (failure != std::errc() || suffix.find_first_not_of("uUlL") != std::string_view::npos)
    return std::nullopt;
  value.isUnsigned = suffix.find_first_of("uU") != std::string_view::npos || value.bits >> 63 != 0;
  return value;
}

Value divide(Value a, Value b, bool remainder) {
  const auto x = static_cast<std::int64_t>(a.bits), y = static_cast<std::int64_t>(b.bits);
  if (y == 0)
    return {0, false, false};
  if (a.isUnsigned || b.isUnsigned)
    return {remainder ? a.bits % b.bits : a.bits / b.bits, true};
  if (y == -1)
    return {remainder ? 0 : 0 - a.bits};
  return {static_cast<std::uint64_t>(remainder ? x % y : x / y)};
}

Value apply(const Token &operation, Value a, Value b) {
  const bool isUnsigned = a.isUnsigned || b.isUnsigned;
  const auto x = static_cast<std::int64_t>(a.bits), y = static_cast<std::int64_t>(b.bits);
  if (operation.isAnyOf({"<", ">=", ">", "<="})) {
    const bool less = isUnsigned ? a.bits < b.bits : x < y;
    const bool holds = operation.text[0] == '<' ? less : !less && x != y;
    return {holds || (operation.text.size() == 2 && x == y)};
  }
  if (operation.is("<<"))
    return {a.bits << (b.bits & 63), a.isUnsigned};
  if (operation.is(">>"))
    return {a.isUnsigned ? a.bits >> (y & 63) : static_cast<std::uint64_t>(x >> (y & 63)),
            a.isUnsigned};
  switch (operation.text[0]) {
  case '=':
    return {x == y};
  case '!':
    return {x != y};
  case '|':
    return {a.bits | b.bits, isUnsigned};
  case '^':
    return {a.bits ^ b.bits, isUnsigned};
  case '&':
    return {a.bits & b.bits, isUnsigned};
  case '+':
    return {a.bits + b.bits, isUnsigned};
  case '-':
    return {a.bits - b.bits, isUnsigned};
  case '*':
    return {a.bits * b.bits, isUnsigned};
  default:
    return divide(a, b, operation.is("%"));
  }
}

class Evaluator {
public:
  explicit Evaluator(Tokens tokens) : tokens_(tokens) {}

  std::optional<std::int64_t> run() {
    const Value value = parseConditional(0);
    if (malformed_ || !value.defined || position_ != tokens_.size())
      return std::nullopt;
    return static_cast<std::int64_t>(value.bits);
  }

private:
  static constexpr int deepestNesting = 200;

  bool accept(std::string_view spelling) {
    const bool found = !malformed_ && tokenAt(tokens_, position_).is(spelling);
    position_ += found;
    return found;
  }

  Value parseConditional(int depth) {
    const Value condition = parseBinary(1, depth);
    if (!accept("?"))
      return condition;
    const Value first = parseConditional(depth + 1);
    malformed_ |= !accept(":");
    const Value second = parseConditional(depth + 1);
    const Value chosen = condition.bits != 0 ? first : second;
    return {chosen.bits, first.isUnsigned || second.isUnsigned,
            condition.defined && chosen.defined};
  }

  Value parseBinary(int lowest, int depth) {
    Value left = parseUnary(depth);
    while (!malformed_ && getPrecedence(tokenAt(tokens_, position_)) >= lowest) {
      const Token &operation = tokens_[position_++];
      const Value right = parseBinary(getPrecedence(operation) + 1, depth + 1);
      if (operation.isAnyOf({"&&", "||"})) {
        const Value decider = (left.bits != 0) == operation.is("||") ? left : right;
        left = {decider.bits != 0, false, left.defined && decider.defined};
      } else {
        const bool defined = left.defined && right.defined;
        left = apply(operation, left, right);
        left.defined &= defined;
      }
    }
    return left;
  }

  Value parseUnary(int depth) {
    malformed_ |= depth > deepestNesting;
    if (malformed_)
      return {};
    const Token &token = tokenAt(tokens_, position_++);
    if (token.is("(")) {
      const Value value = parseConditional(depth + 1);
      malformed_ |= !accept(")");
      return value;
    }
    if (token.isAnyOf({"+", "-", "~", "!"})) {
      Value value = parseUnary(depth + 1);
      if (token.is("!"))
        return {value.bits == 0, false, value.defined};
      value.bits = token.is("-") ? 0 - value.bits : token.is("~") ? ~value.bits : value.bits;
      return value;
    }
    if (token.isAnyOf({"true", "false"}))
      return {token.is("true")};
    if (token.kind == TokenKind::Character && token.text.size() == 3)
      return {static_cast<std::uint64_t>(token.text[1])};
    const auto value = token.kind == TokenKind::Number ? parseInteger(token.text) : std::nullopt;
    malformed_ |= !value;
    return value.value_or(Value{});
  }

  Tokens tokens_;
  std::size_t position_ = 0;
  bool malformed_ = false;
};

} // namespace

std::optional<std::int64_t> evaluateConstant(Tokens tokens) { return Evaluator(tokens).run(); }

} // namespace streamexecutor::kit
