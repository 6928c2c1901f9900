#include "compiler/opencl/waits/Divergence.h"

#include "compiler/opencl/Pointers.h"
#include "compiler/opencl/waits/Blocks.h"
#include "compiler/passes/AddressSpaces.h"
#include "compiler/passes/Primitives.h"

#include <llvm/Analysis/ValueTracking.h>

namespace streamexecutor::compiler::opencl {
namespace {

constexpr StringRef uniformMetadata = "se.uniform";

} // namespace

Value *markUniform(Instruction *instruction) {
  instruction->setMetadata(uniformMetadata, MDNode::get(instruction->getContext(), {}));
  return instruction;
}

Divergence::Divergence(Function &kernel)
    : dominators(kernel), loops(dominators), frontiers(kernel, loops, Frontiers::AtBarrier::GoOn) {
  for (bool changed = true; std::exchange(changed, false); frontiers.update())
    for (const BasicBlock *block : frontiers.getBlocks()) {
      for (const Instruction &instruction : *block)
        if (!varying_.contains(&instruction) && varies(instruction))
          changed |= varying_.insert(&instruction).second;
      if (varying_.contains(block->getTerminator()))
        frontiers.setDiverges(block);
    }
}

/// Threads that read a flag while another block sets it need not agree.
bool Divergence::isUnchanging(const Value *address) {
  const Value *object = getUnderlyingObject(address, 0);
  const auto *variable = dyn_cast<GlobalVariable>(object);
  if (variable ? variable->hasAttribute(sharedAttribute) : !isa<Argument>(object))
    return false;
  const auto [known, isNew] = onlyRead_.try_emplace(object);
  if (isNew)
    known->second = (variable && variable->isConstant()) || isOnlyRead(object);
  return known->second;
}

bool Divergence::varies(const Instruction &instruction) {
  if (isRank(instruction) || instruction.hasMetadata(uniformMetadata))
    return isRank(instruction);
  const Primitive primitive = getPrimitive(&instruction);
  if (primitive == Primitive::Index)
    return getSelector(&instruction) < to_underlying(Index::Block) ||
           isIndex(&instruction, Index::Lane);
  if (primitive != Primitive::None)
    return primitive != Primitive::Barrier;
  if (const auto *phi = dyn_cast<PHINode>(&instruction))
    if (any_of(phi->blocks(),
               [&](const BasicBlock *from) { return frontiers.mayWaitAt(from, phi->getParent()); }))
      return true;
  const auto *load = dyn_cast<LoadInst>(&instruction);
  if (load ? !load->isSimple() || !isUnchanging(load->getPointerOperand())
           : isa<AllocaInst>(instruction) || instruction.mayReadFromMemory())
    return true;
  return any_of(instruction.operands(),
                [&](const Value *operand) { return varying_.contains(operand); });
}

} // namespace streamexecutor::compiler::opencl
