#include "compiler/vector/Atomics.h"

#include "compiler/vector/LaneLoop.h"

namespace streamexecutor::compiler {
namespace {

struct Reduction {
  Intrinsic::ID id;
  APInt identity;
};

std::optional<Reduction> getReduction(const AtomicRMWInst &update) {
  const unsigned bits = update.getType()->getScalarSizeInBits();
  switch (update.getOperation()) {
  case AtomicRMWInst::Add:
  case AtomicRMWInst::Sub:
    return Reduction{Intrinsic::vector_reduce_add, APInt::getZero(bits)};
  case AtomicRMWInst::And:
    return Reduction{Intrinsic::vector_reduce_and, APInt::getAllOnes(bits)};
  case AtomicRMWInst::Or:
    return Reduction{Intrinsic::vector_reduce_or, APInt::getZero(bits)};
  case AtomicRMWInst::Xor:
    return Reduction{Intrinsic::vector_reduce_xor, APInt::getZero(bits)};
  case AtomicRMWInst::Min:
    return Reduction{Intrinsic::vector_reduce_smin, APInt::getSignedMaxValue(bits)};
  case AtomicRMWInst::Max:
    return Reduction{Intrinsic::vector_reduce_smax, APInt::getSignedMinValue(bits)};
  case AtomicRMWInst::UMin:
    return Reduction{Intrinsic::vector_reduce_umin, APInt::getMaxValue(bits)};
  case AtomicRMWInst::UMax:
    return Reduction{Intrinsic::vector_reduce_umax, APInt::getZero(bits)};
  default:
    return std::nullopt;
  }
}

} // namespace

void emitAtomic(WarpBuilder &warp, AtomicRMWInst &update) {
  Builder &ir = warp.ir;
  Value *operand = update.getValOperand();
  const std::optional<Reduction> reduction = getReduction(update);
  const bool counts =
      update.getOperation() == AtomicRMWInst::Add && warp.analysis.isUniform(operand);
  if (!reduction || !warp.analysis.isUniform(update.getPointerOperand()) ||
      !(counts || update.use_empty()))
    return warp.defineVector(update, emitForEachLane(warp, update));

  Value *values = warp.getVector(operand);
  const auto countLanes = [&](Value *lanes, Type *type) {
    return ir.CreateZExtOrTrunc(ir.CreateUnaryIntrinsic(Intrinsic::ctpop, lanes), type);
  };
  Value *total = counts
                     ? ir.CreateMul(warp.getLane(operand), countLanes(warp.mask, update.getType()))
                     : ir.CreateUnaryIntrinsic(
                           reduction->id,
                           warp.blend(warp.toBits(warp.mask), values,
                                      ConstantInt::get(values->getType(), reduction->identity)));
  Value *old = emitCopy(ir, update, {warp.getLane(update.getPointerOperand()), total});
  if (update.use_empty())
    return;
  Value *below =
      ir.CreateNot(ir.CreateShl(warp.splat(ir.getInt32(UINT32_MAX)), warp.getLaneNumbers()));
  Value *ranks = countLanes(ir.CreateAnd(below, warp.splat(warp.mask)), values->getType());
  Value *earlier = ir.CreateMul(values, ranks);
  warp.defineVector(update, ir.CreateAdd(warp.splat(old), earlier));
}

} // namespace streamexecutor::compiler
