#include "Expressions.h"
#include "Indices.h"

namespace streamexecutor::random {
namespace {

/// A test of the thread's place, as real kernels have them.
std::string makePlaceTest(Context &c, Level level) {
  const Index place = pickCoordinate(c, level);
  const unsigned value = c.random.below(place.max + 1);
  switch (c.random.below(5)) {
  case 0:
    return fill("($0 $1 $2)",
                {place.text, c.random.pick({"==", "!="}), c.random.pick({0U, value})});
  case 1:
    return fill("($0 % $1 == 0)", {place.text, c.random.pick({2, 2, 3, 4, 8})});
  default:
    return fill("($0 $1 $2)", {place.text, c.random.pick({"<=", "<=", ">", ">="}), value});
  }
}

} // namespace

std::string makeCondition(Context &c, Level level, int depth) {
  const char *comparison = c.random.pick({"<", "<=", ">", ">="});
  const unsigned kind = c.random.below(100);
  if (kind < 20 && depth > 0)
    return fill("$0($1 $2 $3)",
                {c.random.pick({"", "", "!"}), makeCondition(c, c.pickLevel(level), depth - 1),
                 c.random.pick({"&&", "||"}), makeCondition(c, level, depth - 1)});
  if (kind < 45)
    return makePlaceTest(c, level);
  if (kind < 58) {
    const Index value = makeSmallValue(c, level);
    return fill("($0 $1 $2)", {value.text, comparison, c.random.below(value.max + 1)});
  }
  if (kind < 64)
    return fill("($0 $1 $2)",
                {makeWrappingValue(c, level), comparison, c.random.pick({"20", "2147483647"})});
  if (kind < 82)
    return fill("(($0 & $1) != 0)",
                {makeValue(c, u32, level, depth), c.random.pick({1, 2, 3, 4, 7})});
  const Type type = c.pickType();
  if (c.random.percent(15))
    comparison = c.random.pick({"==", "!="});
  return fill("($0 $1 $2)", {makeValue(c, type, level, depth), comparison,
                             makeValue(c, type, c.pickLevel(level), 0)});
}

std::string makeRareCondition(Context &c, Level level) {
  if (const Index place = pickCoordinate(c, level);
      place.max > 0 && !place.isFixed && c.random.percent(50))
    return fill("($0 $1 $2)", {place.text, c.random.pick({"==", ">="}),
                               c.random.between(place.max - place.max / 3, place.max)});
  return fill("(mix($0, $1) % $2 == 1)", {makeValue(c, u32, level, 0), makeValue(c, u32, level, 0),
                                          c.random.pick({5, 7, 13})});
}

} // namespace streamexecutor::random
