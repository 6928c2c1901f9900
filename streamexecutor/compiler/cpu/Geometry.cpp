#include "compiler/cpu/Geometry.h"

#include "compiler/passes/Primitives.h"

#include <llvm/IR/MDBuilder.h>

namespace streamexecutor::compiler {
namespace {

struct Division {
  Value *quotient;
  Value *remainder;
};

/// For a dividend below 1,024 and a divisor up to that. The reciprocal is then exact, and moves out
/// of the loops over vectors and blocks.
Division divide(Builder &ir, Value *dividend, Value *divisor) {
  if (isa<Constant>(divisor))
    return {ir.CreateUDiv(dividend, divisor), ir.CreateURem(dividend, divisor)};
  constexpr unsigned bits = 20;
  Value *reciprocal = ir.CreateUDiv(ir.CreateAdd(divisor, ir.getInt32((1U << bits) - 1)), divisor);
  Value *quotient = ir.CreateLShr(ir.CreateMul(dividend, reciprocal), bits);
  return {quotient, ir.CreateSub(dividend, ir.CreateMul(quotient, divisor))};
}

Value *countVectors(Builder &ir, Value *threads) {
  return ir.CreateUDiv(ir.CreateAdd(threads, ir.getInt32(laneCount - 1)), ir.getInt32(laneCount));
}

Value *getFirstThread(Builder &ir, Value *vector) {
  return ir.CreateMul(vector, ir.getInt32(laneCount), "", true, true);
}

} // namespace

Geometry Geometry::choose(BlockShape block, bool seesWarps) {
  // In a long row of an odd length, whole loads are worth more than the idle lanes at its end cost.
  const bool rowsAreWarps = block[0] % laneCount == 0 || block[1] * block[2] == 1;
  const bool byRows = rowsAreWarps || (!seesWarps && block[0] > 8 && !isPowerOf2_32(block[0]));
  return {byRows ? Layout::Rows : Layout::Warps, block};
}

bool Geometry::hasWholeVectors() const {
  if (!block_)
    return false;
  const auto [x, y, z] = *block_;
  return (layout_ == Layout::Rows ? x : x * y * z) % laneCount == 0;
}

Value *Geometry::emitSize(Builder &ir, unsigned axis) const {
  if (block_ && (*block_)[axis] != anySize)
    return ir.getInt32((*block_)[axis]);
  return emit(ir, Index::BlockDim + axis);
}

Value *Geometry::emitVectorsInRow(Builder &ir) const { return countVectors(ir, emitSize(ir, 0)); }

Value *Geometry::emitThreadCount(Builder &ir) const {
  Value *count = emitSize(ir, 0);
  for (const unsigned axis : {1, 2})
    count = ir.CreateMul(count, emitSize(ir, axis));
  return count;
}

Value *Geometry::emitVectorCount(Builder &ir) const {
  if (layout_ == Layout::Warps)
    return countVectors(ir, emitThreadCount(ir));
  Value *count = emitVectorsInRow(ir);
  for (const unsigned axis : {1, 2})
    count = ir.CreateMul(count, emitSize(ir, axis));
  return count;
}

Value *Geometry::emitVectorIndex(Builder &ir) const {
  CallInst *index = emit(ir, Index::Warp);
  if (block_ && !is_contained(*block_, anySize))
    index->setMetadata(LLVMContext::MD_range,
                       MDBuilder(ir.getContext())
                           .createRange(ir.getInt32(0), cast<Constant>(emitVectorCount(ir))));
  return index;
}

Value *Geometry::emitLiveLanes(Builder &ir) const {
  if (hasWholeVectors())
    return ir.getInt32(UINT32_MAX);
  const bool byRows = layout_ == Layout::Rows;
  Value *vector = emitVectorIndex(ir);
  if (byRows)
    vector = divide(ir, vector, emitVectorsInRow(ir)).remainder;
  Value *end = byRows ? emitSize(ir, 0) : emitThreadCount(ir);
  Value *idle = ir.CreateBinaryIntrinsic(
      Intrinsic::usub_sat, ir.CreateAdd(getFirstThread(ir, vector), ir.getInt32(laneCount)), end);
  return ir.CreateLShr(ir.getInt32(UINT32_MAX), idle);
}

void Geometry::lowerThreadIdx(Function &function) const {
  Builder ir(&function.getEntryBlock().front());
  Value *vector = emitVectorIndex(ir);
  const auto addLane = [&](Value *number) {
    Value *first = getFirstThread(ir, number);
    return ir.CreateAdd(first, emit(ir, Index::Lane), "", true, true);
  };
  Division inRow{};
  if (block_ && (*block_)[1] * (*block_)[2] == 1) {
    inRow = {ir.getInt32(0), addLane(vector)};
  } else if (layout_ == Layout::Rows) {
    inRow = divide(ir, vector, emitVectorsInRow(ir));
    inRow.remainder = addLane(inRow.remainder);
  } else {
    inRow = divide(ir, addLane(vector), emitSize(ir, 0));
  }
  const Division inPlane = block_ && (*block_)[2] == 1
                               ? Division{ir.getInt32(0), inRow.quotient}
                               : divide(ir, inRow.quotient, emitSize(ir, 1));
  replaceAll(function, Index::Thread, inRow.remainder);
  replaceAll(function, Index::Thread + 1, inPlane.remainder);
  replaceAll(function, Index::Thread + 2, inPlane.quotient);
}

void fixBlockDim(Function &function, BlockShape block) {
  Builder ir(function.getContext());
  for (unsigned axis = 0; axis < 3; ++axis) {
    if (block[axis] != anySize)
      replaceAll(function, Index::BlockDim + axis, ir.getInt32(block[axis]));
    if (block[axis] == 1)
      replaceAll(function, Index::Thread + axis, ir.getInt32(0));
  }
  if (block[0] != anySize)
    return;
  ir.SetInsertPoint(&function.getEntryBlock().front());
  CallInst *width = emit(ir, Index::BlockDim);
  auto *whole = cast<Instruction>(ir.CreateAnd(width, ~(laneCount - 1)));
  replaceAll(function, Index::BlockDim, width);
  width->replaceUsesWithIf(whole, [&](const Use &use) { return use.getUser() != whole; });
}

} // namespace streamexecutor::compiler
