#include "WarpOperations.h"

#include "Expressions.h"
#include "Indices.h"
#include "Statements.h"

namespace streamexecutor::random {
namespace {

/// The lanes that are here, less any that have exited.
std::optional<Mask> findLiveLanes(Context &c) {
  std::optional<Mask> mask = c.function.getMask();
  if (!mask || !c.mayHaveExited(Level::Lane))
    return mask;
  const std::string name = c.makeName("live");
  c.function.line("const u32 $0 = __ballot_sync($1, 1);", {name, mask->text});
  return Mask{name};
}

/// Declares a variable, and folds it before anything can overwrite it.
void keep(Context &c, Type type, Level level, const std::string &value) {
  fold(c, {declare(c, type, level, value)});
}

struct Shuffle {
  const char *name;
  /// The lane that is read, if it is in the segment, given the operand $0 and the width $1.
  const char *source;
  /// The operand with which a lane reads itself.
  const char *identity;
};

/// A call that reads no lane outside `mask`. `operand` is below 32, and cheap to evaluate.
std::string makeShuffle(Context &c, const Mask &mask, const std::string &value,
                        std::string operand) {
  const Shuffle shuffle =
      c.random.pick<Shuffle>({{"__shfl_sync", "lane / $1 * $1 + $0 % $1", "lane"},
                              {"__shfl_up_sync", "lane - $0", "0"},
                              {"__shfl_down_sync", "lane + $0", "0"},
                              {"__shfl_xor_sync", "lane ^ $0", "0"}});
  const unsigned width = c.random.pick({32, 32, 32, 32, 16, 8, 4, 2});
  if (!mask.isFull)
    operand = fill("hasLane($0, $1) ? $2 : $3",
                   {mask.text, fill(shuffle.source, {operand, width}), operand, shuffle.identity});
  return fill(width == 32 ? "$0($1, $2, $3)" : "$0($1, $2, $3, $4)",
              {shuffle.name, mask.text, value, operand, width});
}

void writeMaskedBody(Context &c, const std::string &header, const std::string &mask) {
  c.function.open(header, {.level = Level::Lane, .mask = Mask{mask}});
  c.random.pick({writeShuffle, writeShuffle, writeVote})(c);
  writeBody(c);
}

} // namespace

bool writeShuffle(Context &c) {
  const std::optional<Mask> mask = findLiveLanes(c);
  if (!mask)
    return false;
  const Type type = c.random.pick({u32, u32, i32, u64, i64, f32, f32, f64});
  const std::string value =
      makeValue(c, type, c.random.percent(85) ? Level::Lane : c.pickLevel(), 1);
  const unsigned form = c.random.below(10);
  if (form == 0) {
    const std::string source =
        mask->isFull ? makeIndex(c, Level::Warp, 32) : fill("__ffs($0) - 1", {mask->text});
    keep(c, type, Level::Warp, fill("__shfl_sync($0, $1, $2)", {mask->text, value, source}));
  } else if (form <= 2) {
    const std::string sum = declare(c, type, Level::Lane, value);
    c.function.line("for (int d = $0) $1 $2= $3;",
                    {c.random.pick({"16; d > 0; d /= 2", "1; d < 32; d *= 2"}), sum,
                     type.isSigned && !type.isFloat ? "^" : "+", makeShuffle(c, *mask, sum, "d")});
  } else {
    const std::string operand =
        form <= 6 ? std::to_string(c.random.pick({0, 1, 1, 2, 3, 4, 8, 15, 16, 31}))
                  : fill("(i32)$0", {makeIndex(c, c.pickLevel(), 32)});
    keep(c, type, Level::Lane, makeShuffle(c, *mask, value, operand));
  }
  return true;
}

bool writeVote(Context &c) {
  const std::optional<Mask> mask = findLiveLanes(c);
  if (!mask)
    return false;
  const Level level = c.random.percent(80) ? Level::Lane : c.pickLevel();
  switch (c.random.below(6)) {
  case 0:
    keep(c, u32, Level::Warp,
         fill("__any_sync($0, $1) != 0", {mask->text, makeRareCondition(c, level)}));
    break;
  case 1:
    keep(c, u32, Level::Warp,
         fill("__all_sync($0, !$1) != 0", {mask->text, makeRareCondition(c, level)}));
    break;
  case 2:
    keep(c, u32, Level::Lane,
         fill("__match_any_sync($0, $1)",
              {mask->text, c.random.percent(50)
                               ? fill("$0 % 5", {makeValue(c, u32, level, 1)})
                               : fill("$0 & 0x300000001ull", {makeValue(c, u64, level, 1)})}));
    break;
  case 3:
    c.function.line("__syncwarp($0);", {mask->text});
    break;
  default:
    keep(c, u32, Level::Warp, fill("__ballot_sync($0, $1)", {mask->text, makeCondition(c, level)}));
  }
  return true;
}

bool writeWarpExchange(Context &c) {
  // Room for a larger block at each such statement could pass a GPU's 48 KiB.
  if (!c.function.isKernel || c.kernel.block.getCount() > 256)
    return false;
  const std::optional<Mask> mask = findLiveLanes(c);
  if (!mask)
    return false;
  const std::string slots = c.makeName("slots");
  const Type type = c.random.pick({u8, i16, u32, f32});
  c.function.line("__shared__ $0 $1[$2];", {type.name, slots, c.kernel.block.getCount()});
  c.function.line("$0[tid] = $1;", {slots, makeValue(c, type, Level::Lane, 1)});
  c.function.line("__syncwarp($0);", {mask->text});
  fold(c, {fill("$0[hasLane($1, $2) ? warp * 32 + $2 : tid]",
                {slots, mask->text, makeIndex(c, c.pickLevel(), 32)})});
  c.function.line("__syncwarp($0);", {mask->text});
  return true;
}

bool writeMaskedBranch(Context &c) {
  const std::optional<Mask> mask = findLiveLanes(c);
  if (!mask)
    return false;
  const std::string group = c.makeName("group");
  if (c.random.percent(10)) {
    c.function.line("const u32 $0 = __match_any_sync($1, $2 % 3);",
                    {group, mask->text, makeValue(c, u32, Level::Lane, 1)});
    writeMaskedBody(c, "", group);
    return true;
  }
  const std::string taken = c.makeName("taken");
  c.function.line("const bool $0 = $1;", {taken, makeCondition(c, Level::Lane)});
  c.function.line("const u32 $0 = __ballot_sync($1, $2);", {group, mask->text, taken});
  writeMaskedBody(c, fill("if ($0)", {taken}), group);
  if (c.random.percent(40))
    writeMaskedBody(c, "else", fill("($0 & ~$1)", {mask->text, group}));
  return true;
}

} // namespace streamexecutor::random
