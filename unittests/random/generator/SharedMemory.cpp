#include "SharedMemory.h"

#include "Atomics.h"
#include "Expressions.h"
#include "GlobalMemory.h"
#include "Indices.h"
#include "Statements.h"

#include <bit>

namespace streamexecutor::random {
namespace {

std::string getElement(const BlockArray &array, const std::string &index) {
  return fill(array.columns ? "$0[$1 / $2][$1 % $2]" : "$0[$1]",
              {array.name, index, array.columns});
}

std::string makeAnyElement(Context &c, const BlockArray &array, Level level) {
  if (array.columns == 0)
    return getElement(array, makeIndex(c, level, array.length));
  return fill("$0[$1][$2]", {array.name, makeIndex(c, level, array.length / array.columns),
                             makeIndex(c, level, array.columns)});
}

/// An element that differs for each thread of the block.
std::string makeOwnElement(Context &c, const BlockArray &array) {
  const Shape block = c.kernel.block;
  if (array.columns >= block.x && c.random.percent(70))
    return fill("$0[threadIdx.y + blockDim.y * threadIdx.z][threadIdx.x]", {array.name});
  std::vector<std::string> indices{"tid", "(n - 1 - tid)",
                                   fill("((tid + $0) % n)", {c.random.between(1, 40)})};
  if (const unsigned stride = array.length / block.getCount(); stride > 1)
    indices.push_back(fill("(tid * $0 + $1)", {stride, c.random.below(stride)}));
  if (const unsigned span = std::bit_ceil(block.getCount()); span <= array.length) {
    indices.push_back(fill("(tid ^ $0)", {c.random.below(span)}));
    indices.push_back(fill("((tid + $0) & $1)", {c.random.between(1, 40), span - 1}));
  }
  return getElement(array, c.random.pick(indices));
}

BlockArray declareBlockArray(Context &c) {
  const Shape block = c.kernel.block;
  const unsigned n = block.getCount();
  BlockArray array{c.makeName("s"), c.pickType(), n * (n > 256 ? 1 : c.random.pick({1, 1, 2, 3}))};
  const unsigned kind = c.random.below(10);
  if (kind < 3) {
    array.columns = block.x + c.random.below(2);
    array.length = n / block.x * array.columns;
    c.function.line("__shared__ $0 $1[$2][$3];",
                    {array.type.name, array.name, n / block.x, array.columns});
  } else if (kind < 5) {
    if (c.kernel.dynamicSharedBytes == 0)
      c.function.line("extern __shared__ __align__(16) u8 dynamicShared[];");
    c.function.line("$0 *const $1 = ($0 *)(dynamicShared + $2);",
                    {array.type.name, array.name, c.kernel.dynamicSharedBytes});
    c.kernel.dynamicSharedBytes += (array.length * array.type.bits / 8 + 15) / 16 * 16;
  } else if (kind < 6) {
    const unsigned length = array.length * c.kernel.grid.getCount();
    c.function.line(
        "$0 *const $1 = $2 + bid * $3;",
        {array.type.name, array.name, allocateData(c, array.type, length), array.length});
  } else {
    c.function.line("__shared__ $0 $1[$2];", {array.type.name, array.name, array.length});
  }
  return array;
}

/// Null where there can be no barrier, or nothing to write.
BlockArray *pickWritable(Context &c) {
  if (!c.function.isKernel || !c.function.mayWaitForBlock() || c.blockArrays.empty())
    return nullptr;
  BlockArray &array = c.blockArrays[c.random.below(c.blockArrays.size())];
  return array.isBeingWritten ? nullptr : &array;
}

/// The value of a block array that may be stored in global memory, where it is compared.
std::string makeStorable(Context &c, Type type) {
  return fill(type.isFloat ? "tidy($0)" : "$0", {makeValue(c, type, Level::Lane)});
}

} // namespace

void declareBlockArrays(Context &c) {
  const unsigned count = c.random.pick({0, 1, 1, 2, 3});
  for (unsigned i = 0; i < count; ++i) {
    const BlockArray array = declareBlockArray(c);
    c.function.line("for (u32 j = tid; j < $0; j += n) $1 = ($2)(mix(j, bid) % 1000 + j);",
                    {array.length, getElement(array, "j"), array.type.name});
    c.blockArrays.push_back(array);
  }
  if (count > 0)
    c.function.line("__syncthreads();");
}

std::string makeBlockArrayLoad(Context &c, Type type, Level level) {
  if (!c.function.isKernel || c.blockArrays.empty())
    return "";
  const BlockArray array = c.random.pick(c.blockArrays);
  return array.isBeingWritten ? "" : convert(makeAnyElement(c, array, level), array.type, type);
}

bool writeBarrier(Context &c) {
  if (!c.function.mayWaitForBlock())
    return false;
  const Level level = c.pickLevel();
  std::string vote;
  switch (c.random.below(5)) {
  case 0:
    vote = fill("__syncthreads_count($0)", {makeCondition(c, level)});
    break;
  case 1:
    vote = fill("__syncthreads_or($0) != 0", {makeRareCondition(c, level)});
    break;
  case 2:
    // CUDA does not say how a thread that has exited counts in a conjunction.
    if (!c.mayHaveExited(Level::Warp))
      vote = fill("__syncthreads_and(!$0) != 0", {makeRareCondition(c, level)});
    break;
  default:
    break;
  }
  if (vote.empty())
    c.function.line("__syncthreads();");
  else
    fold(c, {declare(c, u32, Level::Block, vote)});
  return true;
}

bool writeExchange(Context &c) {
  BlockArray *array = pickWritable(c);
  if (!array)
    return false;
  const std::string atomic = c.random.percent(40) ? pickCommutingAtomic(c, array->type) : "";
  const std::string own = makeOwnElement(c, *array);
  array->isBeingWritten = true;
  c.function.line("__syncthreads();");
  c.function.open("", {.kind = Scope::Sealed});
  for (unsigned count = c.random.between(1, 2); count > 0; --count) {
    const std::string guard =
        c.random.percent(40) ? fill("if ($0) ", {makeCondition(c, c.pickLevel())}) : "";
    if (atomic.empty())
      c.function.line("$0$1 = $2;", {guard, own, makeStorable(c, array->type)});
    else
      c.function.line("$0$1(&$2, $3);", {guard, atomic, makeAnyElement(c, *array, c.pickLevel()),
                                         makeValue(c, array->type, c.pickLevel())});
  }
  // As a variable, the thread's own element is read and written under any control flow.
  if (atomic.empty() && !array->type.isFloat)
    c.function.getScope().variables.push_back({own, array->type, Level::Lane, true});
  if (c.random.percent(50))
    writeStatements(c);
  foldScope(c);
  c.function.close();
  c.function.line("__syncthreads();");
  array->isBeingWritten = false;
  fold(c, {makeAnyElement(c, *array, Level::Lane), getElement(*array, "(n - 1 - tid)")});
  return true;
}

bool writeTreeReduction(Context &c) {
  const BlockArray *array = pickWritable(c);
  if (!array || array->type.isFloat)
    return false;
  c.function.line("__syncthreads();");
  c.function.open("for (u32 m = n; m > 1; m = (m + 1) / 2)", {});
  c.function.line("if (tid < m / 2) $0 $1= $2;",
                  {getElement(*array, "tid"), array->type.isSigned ? "^" : "+",
                   getElement(*array, "(tid + (m + 1) / 2)")});
  c.function.line("__syncthreads();");
  c.function.close();
  fold(c, {getElement(*array, "0")});
  return true;
}

} // namespace streamexecutor::random
