#include "compiler/opencl/text/Qualifiers.h"

#include "compiler/opencl/Builtins.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>

namespace streamexecutor::compiler::opencl {
namespace {

using Stretches = DenseMap<const Instruction *, unsigned>;

/// Two instructions get the same number if no barrier can lie between them. The driver may put
/// barriers of its own round a loop.
Stretches numberStretches(Function &function, const LoopInfo &loops) {
  Stretches numbers;
  unsigned count = 0;
  for (const BasicBlock *block : ReversePostOrderTraversal<Function *>(&function)) {
    const auto getAtEnd = [&](const BasicBlock *from) {
      return loops.getLoopFor(from) == loops.getLoopFor(block)
                 ? numbers.lookup(from->getTerminator())
                 : 0;
    };
    const SmallVector<unsigned> arriving(map_range(predecessors(block), getAtEnd));
    unsigned number = !arriving.empty() && all_equal(arriving) ? *arriving.begin() : 0;
    for (const Instruction &instruction : *block) {
      const auto *call = dyn_cast<CallInst>(&instruction);
      if (number == 0 || (call && call->isConvergent()))
        number = ++count;
      numbers[&instruction] = number;
    }
  }
  return numbers;
}

/// The driver computes nothing again that has gone through a call.
bool staysCall(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call && getPattern(*call).starts_with("se_multiply_add") &&
         none_of(call->args(), IsaPred<ConstantFP>);
}

DenseSet<const Instruction *> findKeptLoads(Function &function) {
  const DominatorTree dominators(function);
  const Stretches stretches = numberStretches(function, LoopInfo(dominators));
  SetVector<const Instruction *> kept;
  for (const Instruction &instruction : instructions(function))
    if (any_of(instruction.users(), [&](const User *user) {
          // The driver may turn a thread's own array into values.
          const auto *store = dyn_cast<StoreInst>(user);
          return stretches.lookup(cast<Instruction>(user)) != stretches.lookup(&instruction) ||
                 (store && isa<AllocaInst>(getUnderlyingObject(store->getPointerOperand())));
        }))
      kept.insert(&instruction);

  DenseSet<const Value *> unchanging;
  for (const Argument &parameter : function.args())
    if (parameter.hasNoAliasAttr() && isOnlyRead(&parameter))
      unchanging.insert(&parameter);
  DenseSet<const Instruction *> loads;
  for (std::size_t i = 0; i < kept.size(); ++i) { // NOLINT(modernize-loop-convert)
    const Instruction &value = *kept[i];
    if (const auto *load = dyn_cast<LoadInst>(&value);
        load && !unchanging.contains(getUnderlyingObject(load->getPointerOperand())))
      loads.insert(load);
    if (loads.contains(&value) || staysCall(value))
      continue;
    for (const Value *operand : value.operands())
      if (const auto *source = dyn_cast<Instruction>(operand))
        kept.insert(source);
    // It may also turn the branches before a phi into choices of a value.
    if (const auto *phi = dyn_cast<PHINode>(&value))
      for (const BasicBlock *from : phi->blocks())
        for (const DomTreeNode *node = dominators[from];
             node && node != dominators[phi->getParent()]->getIDom()->getIDom();
             node = node->getIDom())
          kept.insert(node->getBlock()->getTerminator());
  }
  return loads;
}

} // namespace

Qualifiers::Qualifiers(Function &function, const Pointers &pointers)
    : keptLoads_(findKeptLoads(function)),
      hasLocalAliases_(any_of(instructions(function), [&](const Instruction &value) {
        return isa<PHINode, SelectInst, IntToPtrInst>(value) && value.getType()->isPointerTy() &&
               is_contained(pointers.getSpaces(&value), Space::Local);
      })) {}

StringRef Qualifiers::get(const Instruction &access, Space space) const {
  if (access.isVolatile())
    return "volatile ";
  const bool isKept =
      keptLoads_.contains(&access) && (space == Space::Global || space == Space::Local);
  const Value *pointer = getLoadStorePointerOperand(&access);
  const Value *named = hasLocalAliases_ ? getUnderlyingObject(pointer, 0) : pointer;
  for (const GEPOperator *step = nullptr;
       (step = dyn_cast<GEPOperator>(named)) && step->hasAllConstantIndices();)
    named = step->getPointerOperand();
  const bool isAliased = space == Space::Local && isa<GlobalVariable>(named);
  return isKept && isAliased ? "SE_KEPT SE_ALIASED "
         : isKept            ? "SE_KEPT "
         : isAliased         ? "SE_ALIASED "
                             : "";
}

} // namespace streamexecutor::compiler::opencl
