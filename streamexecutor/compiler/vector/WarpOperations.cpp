#include "compiler/vector/WarpOperations.h"

#include "compiler/passes/Primitives.h"
#include "compiler/vector/LaneLoop.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicsX86.h>

namespace streamexecutor::compiler {
namespace {

/// `values[sources[lane]]`, for sources below 32.
Value *permute(WarpBuilder &warp, Value *values, Value *sources) {
  Builder &ir = warp.ir;
  if (isa<ConstantDataVector, ConstantAggregateZero>(sources))
    return ir.CreateShuffleVector(values, PoisonValue::get(values->getType()), sources);
  sources = ir.CreateAnd(ir.CreateFreeze(sources), laneCount - 1);
  values = ir.CreateFreeze(values);
  if (!warp.target.has("avx2"))
    return forEachLane(warp, sources, ir.getInt32Ty(), [&](ArrayRef<Value *> source) {
      return ir.CreateExtractElement(values, source[0]);
    });
  const unsigned width = warp.target.getVectorBytes() / 4;
  const auto slice = [&](Value *vector, unsigned first) {
    return emitSlice(ir, vector, first, width);
  };
  SmallVector<Value *> pieces;
  for (unsigned first = 0; first < laneCount; first += width) {
    Value *indices = slice(sources, first);
    Value *&piece = pieces.emplace_back();
    if (width == 16) {
      piece = ir.CreateIntrinsic(Intrinsic::x86_avx512_vpermi2var_d_512, {},
                                 {slice(values, 0), indices, slice(values, width)});
      continue;
    }
    for (unsigned from = 0; from < laneCount; from += width) {
      Value *part =
          ir.CreateIntrinsic(Intrinsic::x86_avx2_permd, {}, {slice(values, from), indices});
      piece = from == 0 ? part
                        : ir.CreateSelect(
                              ir.CreateICmpSLT(indices, ConstantInt::get(indices->getType(), from)),
                              piece, part);
    }
  }
  return concatenateVectors(ir, pieces);
}

/// For each lane, the active ones that its mask names.
Value *getMembers(WarpBuilder &warp, CallInst &operation) {
  Value *named = warp.getNarrowest(operation.getArgOperand(1));
  return warp.ir.CreateAnd(named,
                           named->getType()->isVectorTy() ? warp.splat(warp.mask) : warp.mask);
}

Value *widen(WarpBuilder &warp, Value *value) {
  return value->getType()->isVectorTy() ? value : warp.splat(value);
}

void emitShuffle(WarpBuilder &warp, CallInst &shuffle) {
  Builder &ir = warp.ir;
  Value *value = shuffle.getArgOperand(2);
  Value *source = shuffle.getArgOperand(3);
  if (warp.analysis.isUniform(value))
    return warp.defineUniform(shuffle, warp.getLane(value));
  Value *values = warp.getVector(value);
  if (warp.analysis.isUniform(source))
    return warp.defineUniform(
        shuffle, ir.CreateFreeze(ir.CreateExtractElement(values, warp.getLane(source))));
  Value *sources = warp.getVector(source);
  Value *moved = permute(warp, values, sources);
  // A lane whose source takes no part keeps its own value.
  if (Value *members = getMembers(warp, shuffle); !isAllOnes(members)) {
    Value *bits = ir.CreateShl(warp.splat(ir.getInt32(1)), sources);
    moved = warp.blend(ir.CreateIsNotNull(ir.CreateAnd(bits, widen(warp, members))), moved, values);
  }
  warp.defineVector(shuffle, moved);
}

void emitBallot(WarpBuilder &warp, CallInst &ballot) {
  Builder &ir = warp.ir;
  Value *votes = warp.toLanes(ir.CreateIsNotNull(warp.getVector(ballot.getArgOperand(2))));
  Value *members = getMembers(warp, ballot);
  if (members->getType()->isVectorTy())
    warp.defineVector(ballot, ir.CreateAnd(members, warp.splat(votes)));
  else
    warp.defineUniform(ballot, ir.CreateAnd(members, votes));
}

void emitMatch(WarpBuilder &warp, CallInst &match) {
  Builder &ir = warp.ir;
  Value *values = warp.getVector(match.getArgOperand(2));
  Value *equals = forEachLane(warp, values, ir.getInt32Ty(), [&](ArrayRef<Value *> own) {
    return warp.toLanes(ir.CreateICmpEQ(values, warp.splat(own[0])));
  });
  warp.defineVector(match, ir.CreateAnd(equals, widen(warp, getMembers(warp, match))));
}

} // namespace

void emitWarpOperation(WarpBuilder &warp, CallInst &operation) {
  switch (getPrimitive(&operation)) {
  case Primitive::Shuffle:
    return emitShuffle(warp, operation);
  case Primitive::Ballot:
    return emitBallot(warp, operation);
  case Primitive::Match:
    return emitMatch(warp, operation);
  case Primitive::Active:
    return warp.defineUniform(operation, warp.mask);
  default:
    // A step. The lanes are together already, but a vector access cannot be marked volatile.
    warp.ir.CreateFence(AtomicOrdering::SequentiallyConsistent, SyncScope::SingleThread);
  }
}

} // namespace streamexecutor::compiler
