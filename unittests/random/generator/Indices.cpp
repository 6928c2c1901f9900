#include "Indices.h"

#include "Expressions.h"

#include <algorithm>
#include <bit>

namespace streamexecutor::random {
namespace {

Index makeBase(Context &c, Level level) {
  std::vector<Variable> variables = c.function.getReadable(level);
  const unsigned kind = c.random.below(100);
  if (kind < 25) {
    std::erase_if(variables,
                  [&](const Variable &v) { return v.type.isFloat || (kind < 15 && v.max == 0); });
    if (!variables.empty()) {
      const Variable variable = c.random.pick(variables);
      if (variable.max != 0)
        return {variable.name, variable.max};
      const unsigned mask = c.random.pick({3, 15, 63});
      return {fill("($0 & $1)", {convert(variable.name, variable.type, u32), mask}), mask};
    }
  }
  return pickCoordinate(c, level);
}

/// Narrows to 8 or 16 bits, just before the point where they wrap.
Index narrow(Context &c, const Index &x) {
  const unsigned before = c.random.between(1, 40);
  switch (c.random.below(6)) {
  case 0:
    return {fill("(u16)($0 + $1)", {x.text, 65536 - before}), 65535};
  case 1:
    return {fill("((i16)($0 + $1) + 32768)", {x.text, 32768 - before}), 65535};
  case 2:
    return {fill("((i8)($0 + $1) + 128)", {x.text, 128 - before}), 255};
  case 3:
    return {fill("(u8)($0 - $1)", {x.text, before}), 255};
  default:
    return {fill("(u8)($0 + $1)", {x.text, 256 - before}), 255};
  }
}

Index transform(Context &c, const Index &x, Level level) {
  const unsigned k = c.random.pick({2, 2, 3, 4, 4, 5, 8, 16, 17, 32, 33});
  switch (c.random.below(14)) {
  case 0:
  case 1:
    return {fill("($0 * $1)", {x.text, k}), x.max * k};
  case 2:
    return {fill("($0 + $1)", {x.text, k}), x.max + k};
  case 3:
  case 4: {
    const Index y = makeBase(c, c.pickLevel(level));
    const unsigned scale = c.random.pick({1U, 1U, k});
    return {fill(scale == 1 ? "($0 + $1)" : "($0 + $1 * $2)", {x.text, y.text, scale}),
            x.max + y.max * scale};
  }
  case 5:
    return {fill("($0 - $1)", {x.max, x.text}), x.max};
  case 6:
    return {fill("($0 / $1)", {x.text, k}), x.max / k};
  case 7:
    if (c.random.percent(50))
      return {fill("($0 << $1)", {x.text, k % 4}), x.max << k % 4};
    return {fill("($0 >> $1)", {x.text, k % 6}), x.max >> k % 6};
  case 8:
    return {fill("($0 $1 $2)", {x.text, c.random.pick({"^", "^", "|"}), k - 1}),
            std::bit_ceil(std::max(x.max + 1, k)) - 1};
  case 9: {
    const unsigned mask = c.random.pick({7, 15, 31, 31, 63, 255, 30, 0xfe0});
    return {fill("(($0 + $1) & $2)", {x.text, c.random.pick({0U, k}), mask}), mask};
  }
  case 10:
    if (c.random.percent(50))
      return {fill("(($0 + $1) % n)", {x.text, k}), c.kernel.block.getCount() - 1};
    return {fill("($0 % $1)", {x.text, k}), k - 1};
  case 11:
    return narrow(c, x);
  default:
    return {fill("($0)$1", {c.random.pick({"i32", "i32", "u32", "i64", "u64"}), x.text}), x.max};
  }
}

} // namespace

Index pickCoordinate(Context &c, Level level) {
  const Shape block = c.kernel.block, grid = c.kernel.grid;
  const unsigned n = block.getCount();
  if (level == Level::Block)
    return c.random.pick<Index>({{"bid", grid.getCount() - 1},
                                 {"bid", grid.getCount() - 1},
                                 {"blockIdx.x", grid.x - 1},
                                 {"blockIdx.y", grid.y - 1},
                                 {"blockIdx.z", grid.z - 1},
                                 {"blockDim.x", block.x, true},
                                 {"gridDim.x", grid.x, true},
                                 {"n", n, true}});
  if (level == Level::Warp) {
    // These two are the same throughout a warp only because of the launch's shape.
    if (block.y > 1 && block.x % 32 == 0 && c.random.percent(50))
      return {"threadIdx.y", block.y - 1};
    if (block.z > 1 && block.x * block.y % 32 == 0 && c.random.percent(50))
      return {"threadIdx.z", block.z - 1};
    if (block.x == n && c.random.percent(30))
      return {c.random.pick({"(threadIdx.x / 32)", "(threadIdx.x >> 5)"}), (n - 1) / 32};
    return {"warp", (n - 1) / 32};
  }
  if (block.y > 1 && c.random.percent(20))
    return {"threadIdx.y", block.y - 1};
  if (block.z > 1 && c.random.percent(15))
    return {"threadIdx.z", block.z - 1};
  return c.random.pick<Index>({{"tid", n - 1},
                               {"tid", n - 1},
                               {"lane", std::min(n - 1, 31U)},
                               {"gid", c.kernel.getThreadCount() - 1},
                               {"threadIdx.x", block.x - 1},
                               {"(blockIdx.x * blockDim.x + threadIdx.x)", grid.x * block.x - 1}});
}

Index makeSmallValue(Context &c, Level level) {
  Index value = makeBase(c, level);
  for (unsigned steps = c.random.below(4); steps > 0 && value.max < 1U << 18; --steps)
    value = transform(c, value, level);
  return value;
}

std::string makeIndex(Context &c, Level level, unsigned length) {
  if (c.random.percent(6))
    return fill("((u64)$0 % $1)", {makeWrappingValue(c, level), length});
  const Index value = makeSmallValue(c, level);
  if (value.max < length)
    return value.text;
  if (c.random.percent(50))
    return fill("($0 & $1)", {value.text, std::bit_floor(length) - 1});
  if (c.random.percent(25))
    return fill("min((i32)$0, $1)", {value.text, length - 1});
  return fill("($0 % $1)", {value.text, length});
}

std::string makeWrappingValue(Context &c, Level level) {
  const std::string base = makeSmallValue(c, level).text;
  const unsigned before = c.random.between(1, 40);
  const char *widening = c.random.pick({"(u64)", "(i64)", "(i64)(i32)"});
  const unsigned edge = c.random.pick({0U, 1U << 31});
  if (c.random.percent(25))
    return fill("$0($1u - (u32)$2)", {widening, edge + before, base});
  return fill("$0((u32)$1 + $2u)", {widening, base, edge - before});
}

std::string makeWildIndex(Context &c, const std::string &base) {
  const unsigned before = c.random.between(1, 40);
  switch (c.random.below(5)) {
  case 0:
    return fill("(u64)($0 + $1u)", {base, 0 - before});
  case 1:
    return fill("((i64)wrap($0 + $1u) + 2147483648ll)", {base, (1U << 31) - before});
  case 2:
    return fill("((i64)($0 + $1u) - 2147483648ll)", {base, (1U << 31) - before});
  case 3:
    return fill("(i64)((i32)$0 - $1)", {base, before});
  default:
    return fill("(u64)($0 - $1u)", {base, before});
  }
}

} // namespace streamexecutor::random
