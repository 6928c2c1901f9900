#include "compiler/assembly/Syntax.h"

#include <llvm/ADT/StringExtras.h>

namespace streamexecutor::compiler::assembly {
namespace {

/// From the loosest to the tightest.
const std::vector<StringRef> binaryOperators[] = {{"|"},        {"^"},      {"&"},
                                                  {"<<", ">>"}, {"+", "-"}, {"*", "/"}};
constexpr std::uint64_t maxRegistersInRange = 4096;

bool isInWord(char c) { return isAlnum(c) || StringRef("_$%.").contains(c); }

std::uint64_t calculate(StringRef sign, std::uint64_t a, std::uint64_t b) {
  if (sign == "/" && b == 0)
    throw Refusal{"a constant is divided by zero"};
  const APInt left(64, a), right(64, b);
  return sign == "|"    ? a | b
         : sign == "^"  ? a ^ b
         : sign == "&"  ? a & b
         : sign == "<<" ? left.shl(right).getZExtValue()
         : sign == ">>" ? left.ashr(right).getZExtValue()
         : sign == "+"  ? a + b
         : sign == "-"  ? a - b
         : sign == "*"  ? a * b
                        : left.sdiv(right).getZExtValue();
}

class Parser {
public:
  explicit Parser(StringRef text) : rest_(text) { skipSpace(); }

  std::vector<Statement> parseAll() {
    std::vector<Statement> statements;
    while (!rest_.empty()) {
      if (accept(";"))
        continue;
      Statement &statement = statements.emplace_back();
      try {
        parseStatement(statement);
      } catch (Refusal &refusal) {
        refusal.instruction = statement.spell();
        throw;
      }
    }
    return statements;
  }

private:
  using Kind = Operand::Kind;

  void skipSpace() {
    for (rest_ = rest_.ltrim(); rest_.starts_with("//") || rest_.starts_with("/*");)
      rest_ = rest_.drop_front(2).split(rest_[1] == '/' ? "\n" : "*/").second.ltrim();
  }

  bool accept(StringRef sign) {
    const bool found = rest_.consume_front(sign);
    skipSpace();
    return found;
  }

  [[noreturn]] void failToFind(const Twine &what) const {
    const std::string found = rest_.take_front(16).take_while(isPrint).rtrim().str();
    throw Refusal{
        ("expected " + what + (rest_.empty() ? " at the end" : " before '" + found + "'")).str()};
  }

  void expect(StringRef sign) {
    if (!accept(sign))
      failToFind("'" + sign + "'");
  }

  /// With its dots, as in `ld.L1::evict_last.f32` or `1.5e-3`.
  StringRef parseWord() {
    StringRef word = rest_.take_while(isInWord);
    if (word.empty())
      failToFind("a name or a number");
    const auto extend = [&](std::size_t by) {
      const std::size_t more = rest_.drop_front(word.size() + by).take_while(isInWord).size();
      word = rest_.take_front(word.size() + by + more);
    };
    while (rest_.drop_front(word.size()).starts_with("::"))
      extend(2);
    if (word.ends_with_insensitive("e") && isDigit(word[0]) &&
        word.drop_back().find_first_not_of("0123456789.") == StringRef::npos &&
        rest_.size() > word.size())
      extend(1);
    accept(word);
    return word;
  }

  void parseStatement(Statement &statement) {
    if (const bool opens = accept("{"); opens || accept("}")) {
      statement.kind = opens ? Statement::Kind::Open : Statement::Kind::Close;
      return;
    }
    if (accept("@"))
      statement.guard = parseName();
    std::string words = parseWord().str();
    if (accept(":")) {
      statement = {Statement::Kind::Label, words};
      return;
    }
    while (rest_.size() > 1 && rest_[0] == '.' && !isDigit(rest_[1]))
      words += parseWord();
    statement.name = words.substr(0, words.find('.', 1));
    for (const StringRef modifier : drop_begin(split(StringRef(words).drop_front(), '.')))
      statement.modifiers.emplace_back(modifier);

    if (statement.name == ".reg")
      parseRegisters(statement);
    else if (statement.name == ".pragma")
      rest_ = rest_.substr(rest_.find(';'));
    else if (statement.name.starts_with('.'))
      throw Refusal{};
    else if (!rest_.starts_with(";"))
      statement.operands = parseList();
    expect(";");
  }

  /// `r<3>` declares r0, r1 and r2.
  void parseRegisters(Statement &statement) {
    statement.kind = Statement::Kind::Registers;
    do {
      const std::string name = parseWord().str();
      if (!accept("<")) {
        statement.operands.push_back({Kind::Name, 0, name});
        continue;
      }
      const std::uint64_t count = parseNumber().bits;
      if (count > maxRegistersInRange)
        throw Refusal{"there are too many registers"};
      for (std::uint64_t i = 0; i < count; ++i)
        statement.operands.push_back({Kind::Name, 0, name + std::to_string(i)});
      expect(">");
    } while (accept(","));
  }

  std::vector<Operand> parseList() {
    std::vector<Operand> operands;
    do
      operands.push_back(parseOperand());
    while (accept(","));
    return operands;
  }

  bool isAtName() const {
    const StringRef word = rest_.ltrim("! ").take_while(isInWord);
    return !word.empty() && !isDigit(word[0]) && word[0] != '.' && word != "WARP_SZ";
  }

  Operand parseOperand() {
    Operand operand;
    if (accept("{")) {
      operand = {.kind = Kind::Vector, .parts = parseList()};
      expect("}");
    } else if (accept("[")) {
      operand.kind = Kind::Address;
      do
        operand.parts.push_back(isAtName() ? parseName() : parseExpression(4));
      while (accept("+") || rest_.starts_with("-"));
      if (rest_.starts_with(",")) // A texture's coordinates, or a tensor's.
        throw Refusal{};
      expect("]");
    } else {
      operand = isAtName() ? parseName() : parseExpression(0);
    }
    return accept("|") ? Operand{.kind = Kind::Pair, .parts = {operand, parseName()}} : operand;
  }

  Operand parseName() {
    const bool isInverted = accept("!");
    const auto [name, field] = parseWord().split('.');
    return {Kind::Name, 0, name.str(), field.str(), isInverted};
  }

  Operand parseExpression(std::size_t level) {
    if (level == std::size(binaryOperators))
      return parseTerm();
    Operand left = parseExpression(level + 1);
    const auto isNext = [&](StringRef sign) { return accept(sign); };
    const ArrayRef<StringRef> signs = binaryOperators[level];
    for (const StringRef *sign; (sign = find_if(signs, isNext)) != signs.end();)
      left.bits = calculate(*sign, getInteger(left), getInteger(parseExpression(level + 1)));
    return left;
  }

  static std::uint64_t getInteger(const Operand &operand) {
    if (operand.kind != Kind::Integer)
      throw Refusal{"a constant expression has a float"};
    return operand.bits;
  }

  Operand parseTerm() {
    if (accept("(")) {
      Operand inner = parseExpression(0);
      expect(")");
      return inner;
    }
    if (accept("-")) {
      Operand term = parseTerm();
      term.bits = term.kind == Kind::Integer
                      ? -term.bits
                      : term.bits ^ 1ULL << (term.kind == Kind::Float ? 31 : 63);
      return term;
    }
    if (accept("~"))
      return {Kind::Integer, ~getInteger(parseTerm())};
    if (accept("!"))
      return {Kind::Integer, getInteger(parseTerm()) == 0};
    return accept("+") ? parseTerm() : parseNumber();
  }

  Operand parseNumber() {
    const StringRef word = parseWord();
    if (word == "WARP_SZ")
      return {Kind::Integer, 32};
    std::uint64_t bits = 0;
    if (word.size() == 10 && word.starts_with_insensitive("0f") &&
        to_integer(word.substr(2), bits, 16))
      return {Kind::Float, bits};
    if (word.size() == 18 && word.starts_with_insensitive("0d") &&
        to_integer(word.substr(2), bits, 16))
      return {Kind::Double, bits};
    if (to_integer(word.rtrim('U'), bits))
      return {Kind::Integer, bits};
    if (double value = 0; !word.getAsDouble(value))
      return {Kind::Double, bit_cast<std::uint64_t>(value)};
    throw Refusal{"'" + word.str() + "' is not a number"};
  }

  StringRef rest_;
};

} // namespace

std::string Statement::spell() const {
  return modifiers.empty() ? name : name + '.' + join(modifiers, ".");
}

std::vector<Statement> parse(StringRef text) { return Parser(text).parseAll(); }

} // namespace streamexecutor::compiler::assembly
