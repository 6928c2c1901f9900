#include "compiler/vector/WarpAnalysis.h"

#include "compiler/passes/Primitives.h"
#include "compiler/vector/PatternRules.h"

#include <numeric>

namespace streamexecutor::compiler {

WarpAnalysis::WarpAnalysis(Function &function)
    : dominators(function), loops(dominators),
      frontiers(function, loops, Frontiers::AtBarrier::StepAside) {
  // It starts from the best case. Phis and branches only ever get worse, so it ends.
  for (bool changed = true; std::exchange(changed, false); frontiers.update())
    for (const BasicBlock *block : frontiers.getBlocks()) {
      for (const Instruction &instruction : *block)
        if (!instruction.getType()->isVoidTy()) {
          const LanePattern pattern = infer(instruction);
          changed |= std::exchange(patterns_[&instruction], pattern) != pattern;
        }
      const auto *branch = dyn_cast<BranchInst>(block->getTerminator());
      if (branch && branch->isConditional() && !frontiers.diverges(block) &&
          !isUniform(branch->getCondition())) {
        frontiers.setDiverges(block);
        changed = true;
      }
    }
}

LanePattern WarpAnalysis::getPattern(const Value *value) const {
  if (isa<Instruction>(value))
    return patterns_.lookup(value);
  const auto *constant = dyn_cast<ConstantInt>(value);
  return constant && getPatternBits(value->getType()) != 0
             ? LanePattern::makeConstant(constant->getSExtValue())
             : LanePattern::makeUniform();
}

LanePattern WarpAnalysis::inferPhi(const PHINode &phi) const {
  LanePattern pattern = patterns_.lookup(&phi);
  for (const Use &incoming : phi.incoming_values()) {
    if (frontiers.mayWaitAt(phi.getIncomingBlock(incoming), phi.getParent()))
      return LanePattern::makeVarying();
    pattern = merge(pattern, getPattern(incoming), getPatternBits(phi.getType()));
  }
  pattern.guardBits = pattern.guardDepth = 0;
  return pattern;
}

LanePattern WarpAnalysis::infer(const Instruction &instruction) const {
  const auto uniformIf = [](bool condition) {
    return condition ? LanePattern::makeUniform() : LanePattern::makeVarying();
  };
  if (const auto *phi = dyn_cast<PHINode>(&instruction))
    return inferPhi(*phi);
  if (isa<LoadInst>(instruction))
    return uniformIf(isUniform(instruction.getOperand(0)));
  if (isIndex(&instruction, Index::Lane)) {
    LanePattern lanes = LanePattern::makeConstant(0);
    std::iota(lanes.offsets.begin(), lanes.offsets.end(), 0);
    return lanes;
  }
  switch (getPrimitive(&instruction)) {
  case Primitive::Barrier:
  case Primitive::Active:
    return LanePattern::makeUniform();
  case Primitive::Ballot:
    return uniformIf(isUniform(instruction.getOperand(1)));
  case Primitive::Shuffle:
    return uniformIf(isUniform(instruction.getOperand(2)) || isUniform(instruction.getOperand(3)));
  default:
    break;
  }
  if (!isPure(instruction))
    return LanePattern::makeVarying();
  const SmallVector<LanePattern, 3> operands(
      map_range(instruction.operands(), [&](const Value *operand) { return getPattern(operand); }));
  return inferPattern(instruction, operands);
}

} // namespace streamexecutor::compiler
