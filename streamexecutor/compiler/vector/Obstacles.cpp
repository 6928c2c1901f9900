#include "compiler/vector/Obstacles.h"

#include "compiler/Options.h"
#include "compiler/passes/Primitives.h"

#include <llvm/ADT/SetVector.h>

namespace streamexecutor::compiler {
namespace {

bool hasVectors(const Type *type) {
  return type->isVectorTy() || any_of(type->subtypes(), hasVectors);
}

const char *findObstacle(const Instruction &instruction) {
  if (getPrimitive(&instruction) == Primitive::Yield)
    return "a loop waits for another thread";
  if (mayWait(instruction) && getPrimitive(&instruction) == Primitive::None)
    return "a call that is recursive or through a pointer may reach a barrier or warp operation";
  if (const auto *array = dyn_cast<AllocaInst>(&instruction); array && !array->isStaticAlloca())
    return "a local array has a variable size";
  if (hasVectors(instruction.getType()) ||
      any_of(instruction.operands(), [](const Value *v) { return hasVectors(v->getType()); }))
    return "a value has one of the compiler's own vector types";
  if (isa<IndirectBrInst, InvokeInst, CallBrInst, VAArgInst>(instruction))
    return "a jump goes to a computed address";
  return nullptr;
}

bool hasFullMask(const Instruction &wait) {
  return hasMask(getPrimitive(&wait)) && isAllOnes(wait.getOperand(1));
}

/// The first barriers and warp operations that lanes at these blocks can come to.
SmallVector<const Instruction *> findNextWaits(ArrayRef<BasicBlock *> starts) {
  SmallVector<const Instruction *> waits;
  SetVector<const BasicBlock *> reached(starts.begin(), starts.end());
  for (std::size_t i = 0; i < reached.size(); ++i) { // NOLINT(modernize-loop-convert)
    const auto stop = find_if(*reached[i], [&](const Instruction &instruction) {
      const Primitive primitive = getPrimitive(&instruction);
      if (primitive == Primitive::Barrier || hasMask(primitive))
        waits.push_back(&instruction);
      return primitive == Primitive::Barrier || hasFullMask(instruction);
    });
    if (stop == reached[i]->end())
      reached.insert(succ_begin(reached[i]), succ_end(reached[i]));
  }
  return waits;
}

/// The blocks that are on one path with `block`, after it, in one turn of any loop.
BitVector findFollowers(const BasicBlock *block, const WarpAnalysis &analysis) {
  const Frontiers &frontiers = analysis.frontiers;
  const Loop *loop = analysis.loops.getLoopFor(block);
  BitVector followers(frontiers.getBlocks().size());
  followers.set(0, frontiers.getPlace(block) + 1);
  for (const BasicBlock *from : frontiers.getBlocks().drop_front(frontiers.getPlace(block)))
    if (followers[frontiers.getPlace(from)] ||
        (loop && loop->contains(from) && loop->isLoopExiting(from)))
      for (const BasicBlock *to : successors(from))
        if (followers[frontiers.getPlace(from)] || !loop->contains(to))
          followers.set(frontiers.getPlace(to));
  return followers;
}

bool mayMatch(const Instruction &a, const Instruction &b) {
  if (getPrimitive(&a) != getPrimitive(&b))
    return false;
  if (getPrimitive(&a) == Primitive::Barrier)
    return getSelector(&a) == getSelector(&b) || getSelector(&a) == 0 || getSelector(&b) == 0;
  return a.getOperand(1) == b.getOperand(1) || !isa<Constant>(a.getOperand(1)) ||
         !isa<Constant>(b.getOperand(1));
}

} // namespace

llvm::Error checkInstructions(Function &function) {
  for (const Instruction &instruction : instructions(function))
    if (const char *obstacle = findObstacle(instruction))
      return makeError(Twine(obstacle) + ", at " + describePlace(instruction));
  return llvm::Error::success();
}

llvm::Error checkMeetings(const WarpAnalysis &analysis, bool seesWarps) {
  const Frontiers &frontiers = analysis.frontiers;
  for (const BasicBlock *block : frontiers.getBlocks()) {
    if (frontiers.isEmpty(block) || none_of(*block, mayWait))
      continue;
    const SmallVector<const Instruction *> others = findNextWaits(frontiers.getUnfinished(block));
    const BitVector followers = findFollowers(block, analysis);
    for (const Instruction &wait : *block) {
      // Lanes can get through a barrier apart, but they are never one vector again.
      if (!hasMask(getPrimitive(&wait)) &&
          !(getPrimitive(&wait) == Primitive::Barrier && seesWarps))
        continue;
      for (const Instruction *other : others)
        if (mayMatch(wait, *other) &&
            (hasFullMask(wait) || !followers[frontiers.getPlace(other->getParent())]))
          return makeError("lanes at " + describePlace(wait) + " may wait for others at " +
                           describePlace(*other));
    }
  }
  return llvm::Error::success();
}

} // namespace streamexecutor::compiler
