#include "compiler/vector/RangeTest.h"

namespace streamexecutor::compiler {

std::optional<RangeTest> emitRangeTest(WarpBuilder &warp, Value *condition) {
  const auto *comparison = dyn_cast<ICmpInst>(condition);
  if (!comparison || comparison->isEquality())
    return std::nullopt;
  Value *index = comparison->getOperand(0), *limit = comparison->getOperand(1);
  ICmpInst::Predicate predicate = comparison->getPredicate();
  if (warp.analysis.getPattern(index).isUniform()) {
    std::swap(index, limit);
    predicate = ICmpInst::getSwappedPredicate(predicate);
  }
  const LanePattern pattern = warp.analysis.getPattern(index);
  if (!warp.analysis.getPattern(limit).isUniform() || !pattern.isRegular() || pattern.isGuarded ||
      pattern.groupSize != laneCount || !index->getType()->isIntegerTy())
    return std::nullopt;

  const unsigned bits = index->getType()->getIntegerBitWidth();
  const auto getDistance = [&](unsigned lane) {
    return pattern.getDistance(lane, laneCount, bits);
  };
  unsigned lowest = 0, highest = 0;
  for (unsigned lane = 1; lane < laneCount; ++lane) {
    lowest = getDistance(lane) < getDistance(lowest) ? lane : lowest;
    highest = getDistance(lane) > getDistance(highest) ? lane : highest;
  }
  Builder &ir = warp.ir;
  Value *low = warp.getLane(index, lowest), *high = warp.getLane(index, highest);
  Value *bound = warp.getLane(limit);
  // The distances are signed numbers of the same width, so they span less than a whole turn.
  Value *isInOrder =
      ir.CreateICmp(comparison->isSigned() ? ICmpInst::ICMP_SLE : ICmpInst::ICMP_ULE, low, high);
  const bool lowIsHardest = ICmpInst::isGT(predicate) || ICmpInst::isGE(predicate);
  Value *hardest = ir.CreateICmp(predicate, lowIsHardest ? low : high, bound);
  Value *easiest = ir.CreateICmp(predicate, lowIsHardest ? high : low, bound);
  return RangeTest{ir.CreateAnd(isInOrder, hardest),
                   ir.CreateAnd(isInOrder, ir.CreateNot(easiest))};
}

} // namespace streamexecutor::compiler
