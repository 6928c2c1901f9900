#include "Expressions.h"

#include "GlobalMemory.h"
#include "Helpers.h"
#include "Indices.h"
#include "SharedMemory.h"

namespace streamexecutor::random {
namespace {

std::string makeLeaf(Context &c, Type type, Level level) {
  const unsigned kind = c.random.below(100);
  if (kind < 10)
    return makeLiteral(c, type);
  if (kind < 22)
    return fill("($0)$1", {type.name, makeSmallValue(c, level).text});
  if (kind < 26)
    return fill("($0)$1", {type.name, makeWrappingValue(c, level)});
  if (kind < 36)
    return makeInputLoad(c, type, level);
  if (const std::vector<Array> arrays = c.function.getArrays(level); kind < 46 && !arrays.empty()) {
    const Array array = c.random.pick(arrays);
    const std::string index = makeIndex(c, c.pickLevel(level), array.length);
    return convert(fill("$0[$1]", {array.name, index}), array.type, type);
  }
  if (kind < 54)
    if (std::string load = makeBlockArrayLoad(c, type, level); !load.empty())
      return load;

  const std::vector<Variable> variables = c.function.getReadable(level);
  if (variables.empty())
    return makeLiteral(c, type);
  Variable variable = c.random.pick(variables);
  for (int tries = 0;
       tries < 2 && (variable.level != level || variable.type.isFloat != type.isFloat); ++tries)
    variable = c.random.pick(variables);
  return convert(variable.name, variable.type, type);
}

/// Writes one operation, whose operands have the same type unless it says otherwise.
struct Operation {
  Context &c;
  Type type;
  Level level;
  int depth;

  std::string operand() const { return operand(type); }
  std::string operand(Type wanted) const {
    return makeValue(c, wanted, c.random.percent(70) ? level : c.pickLevel(level), depth - 1);
  }
  /// The type in which arithmetic wraps, with no promotion to int.
  Type getUnsigned() const { return type.bits == 64 ? u64 : u32; }
  std::string unsignedOperand() const { return convert(operand(), type, getUnsigned()); }

  std::string makeArithmetic() const {
    return convert(
        fill("($0 $1 $2)", {unsignedOperand(), c.random.pick({"+", "+", "-", "*", "&", "|", "^"}),
                            unsignedOperand()}),
        getUnsigned(), type);
  }

  std::string makeShift() const {
    const unsigned bits = getUnsigned().bits;
    const std::string count = c.random.percent(50) ? std::to_string(c.random.below(type.bits))
                                                   : fill("($0 & $1)", {operand(u32), bits - 1});
    if (c.random.percent(50))
      return fill("($0)($1 >> $2)", {type.name, operand(), count});
    return convert(fill("($0 << $1)", {unsignedOperand(), count}), getUnsigned(), type);
  }

  std::string makeDivision() const {
    const char *symbol = c.random.pick({"/", "%"});
    if (c.random.percent(40))
      return fill("($0)($1 $2 $3)",
                  {type.name, operand(), symbol,
                   c.random.pick({2, 3, 7, 10, 32, 100, type.isSigned ? -5 : 255})});
    // The divisor is often 0 or -1 in the lanes that do not divide.
    const std::string divisor = c.random.percent(50) ? makeLeaf(c, type, level)
                                                     : fill("($0)((i32)($1 & 7) - 2)",
                                                            {type.name, makeLeaf(c, u32, level)});
    const char *guard =
        type.isSigned ? c.random.pick({"$0 > 0", "$0 != 0 && $0 != -1"}) : "$0 != 0";
    return fill("($0)($1 ? $2 $3 $4 : 1)",
                {type.name, fill(guard, {divisor}), operand(), symbol, divisor});
  }

  std::string makeIntrinsic() const {
    struct Intrinsic {
      const char *name;
      Type parameter;
      bool isBinary;
    };
    const auto [name, parameter, isBinary] = c.random.pick<Intrinsic>({{"__popc", u32, false},
                                                                       {"__popcll", u64, false},
                                                                       {"__clz", i32, false},
                                                                       {"__clzll", i64, false},
                                                                       {"__ffs", i32, false},
                                                                       {"__brev", u32, false},
                                                                       {"__brevll", u64, false},
                                                                       {"__umulhi", u32, true},
                                                                       {"__mulhi", i32, true},
                                                                       {"__umul64hi", u64, true}});
    if (isBinary)
      return fill("($0)$1($2, $3)", {type.name, name, operand(parameter), operand(parameter)});
    return fill("($0)$1($2)", {type.name, name, operand(parameter)});
  }

  std::string makeInteger() const {
    switch (c.random.below(12)) {
    case 0:
    case 1:
      return makeShift();
    case 2:
      return makeDivision();
    case 3:
      return makeIntrinsic();
    case 4: {
      const Type compared = type.bits < 32 ? i32 : type;
      return convert(
          fill("$0($1, $2)", {c.random.pick({"min", "max"}), convert(operand(), type, compared),
                              convert(operand(), type, compared)}),
          compared, type);
    }
    case 5: // Signed arithmetic, which is too narrow to overflow.
      return fill("($0)($1 * $2 - $3)", {type.name, operand(i16), operand(i8), operand(u16)});
    case 6:
      if (c.random.percent(50))
        return fill("($0)$1", {type.name, makeCondition(c, level, depth - 1)});
      return fill("($0)($1$2)", {type.name, c.random.pick({"~", "0 - "}), unsignedOperand()});
    default:
      return makeArithmetic();
    }
  }

  /// Only operations that IEEE 754 rounds exactly, and none that shows the sign of a NaN.
  std::string makeFloat() const {
    const char *suffix = type == f32 ? "f" : "";
    switch (c.random.below(10)) {
    case 0:
      return fill("($1 / (fabs$0($2) + 0.25$0))", {suffix, operand(), operand()});
    case 1:
      return fill("sqrt$0(fabs$0($1))", {suffix, operand()});
    case 2:
      return fill("fma$0($1, $2, $3)", {suffix, operand(), operand(), operand()});
    case 3: // Either zero may come of +0 and -0. The sum is +0 for both.
      return fill("($1$0($2, $3) + 0.0$0)",
                  {suffix, c.random.pick({"fmin", "fmax"}), operand(), operand()});
    case 4:
      return fill("$1$0($2)",
                  {suffix, c.random.pick({"floor", "ceil", "trunc", "rint", "fabs"}), operand()});
    case 5:
      return fill("(-$0)", {operand()});
    default:
      return fill("($0 $1 $2)", {operand(), c.random.pick({"+", "-", "*"}), operand()});
    }
  }

  std::string make() const {
    const unsigned kind = c.random.below(100);
    if (kind < 10)
      return fill("($0 ? $1 : $2)",
                  {makeCondition(c, c.pickLevel(level), depth - 1), operand(), operand()});
    if (kind < 22) {
      const Type from = c.pickType();
      return convert(operand(from), from, type);
    }
    if (kind < 26 && level == Level::Lane)
      if (std::string call = makePureCall(c, type); !call.empty())
        return call;
    return type.isFloat ? makeFloat() : makeInteger();
  }
};

} // namespace

std::string makeValue(Context &c, Type type, Level level, int depth) {
  if (depth <= 0 || c.random.percent(15))
    return makeLeaf(c, type, level);
  return Operation{c, type, level, depth}.make();
}

std::string makeLiteral(Context &c, Type type) {
  if (type.isFloat)
    return fill("($0$1.$2$3)", {c.random.pick({"", "-"}), c.random.below(20),
                                c.random.pick({0, 1, 5, 25, 333}), type == f32 ? "f" : ""});
  const std::uint64_t top = std::uint64_t{1} << (type.bits - 1);
  const std::uint64_t small = c.random.below(20);
  const std::uint64_t value =
      c.random.pick<std::uint64_t>({small, small, top + small - 10, ~small, c.random.next()});
  return convert(fill(type.bits == 64 ? "$0ull" : "$0u", {value & (2 * top - 1)}),
                 type.bits == 64 ? u64 : u32, type);
}

std::string convert(const std::string &text, Type from, Type to) {
  if (from == to)
    return text;
  if (!from.isFloat || to.isFloat)
    return fill("($0)$1", {to.name, text});
  // A number out of the integer's range, or a NaN, would be undefined.
  const bool isDirect = to.bits >= 32;
  return fill("($0)$1fmin$2(fmax$2($3 * 64, $4$2), 2e9$2)",
              {to.name, isDirect ? "" : "(i32)", from == f32 ? "f" : "", text,
               isDirect && !to.isSigned ? "0.0" : "-2e9"});
}

} // namespace streamexecutor::random
