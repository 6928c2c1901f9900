#include "compiler/passes/LateReaders.h"

#include "compiler/passes/AddressSpaces.h"
#include "compiler/passes/Primitives.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>

namespace streamexecutor::compiler {
namespace {

/// The __shared__ variable that a load or store is in, or null.
GlobalVariable *findAccessedShared(Instruction &access) {
  Value *address = getLoadStorePointerOperand(&access);
  auto *variable = address ? dyn_cast<GlobalVariable>(getUnderlyingObject(address)) : nullptr;
  return variable && isSharedVariable(variable) ? variable : nullptr;
}

/// Whether a thread can go from `start` to a store into what `load` read, with no barrier on the
/// way, but with something that takes a GPU's warp a while.
bool isOverwrittenLater(LoadInst &load, Instruction *start, const LoopInfo &loops) {
  const GlobalVariable *read = findAccessedShared(load);
  // A tile that is read, worked on in a loop and then written is usually one of two buffers.
  const bool isBroadcast = isa<Constant>(load.getPointerOperand());
  SetVector<std::pair<Instruction *, unsigned>> paths;
  paths.insert({start, false});
  for (std::size_t i = 0; i < paths.size(); ++i) { // NOLINT(modernize-loop-convert)
    auto [at, isLate] = paths[i];
    isLate |=
        isBroadcast && loops.getLoopDepth(at->getParent()) > loops.getLoopDepth(start->getParent());
    for (; getPrimitive(at) != Primitive::Barrier && !at->isTerminator(); at = at->getNextNode()) {
      isLate |= getPrimitive(at) == Primitive::Shuffle;
      const GlobalVariable *written = isa<StoreInst>(at) ? findAccessedShared(*at) : nullptr;
      if (isLate && written &&
          (written == read || (written->isDeclaration() && read->isDeclaration())))
        return true;
    }
    if (at->isTerminator())
      for (BasicBlock *next : successors(at))
        paths.insert({&next->front(), isLate});
  }
  return false;
}

/// Each load of shared memory that comes straight after `barrier`, perhaps under one condition.
/// With it is a later point that every thread passes.
SmallVector<std::pair<LoadInst *, Instruction *>> findFirstReads(CallInst &barrier) {
  SmallVector<std::pair<LoadInst *, Instruction *>> reads;
  const auto scan = [&](Instruction *at, Instruction *join) {
    for (; !at->isTerminator() && !mayWait(*at); at = at->getNextNode())
      if (auto *load = dyn_cast<LoadInst>(at);
          load && load->isSimple() && findAccessedShared(*load))
        reads.emplace_back(load, join ? join : load->getNextNode());
    return at->isTerminator();
  };
  if (!scan(barrier.getNextNode(), nullptr))
    return reads;
  for (BasicBlock *arm : successors(barrier.getParent())) {
    BasicBlock *join = arm->getSingleSuccessor();
    if (join && arm->getSinglePredecessor() && join->hasNPredecessors(2) &&
        is_contained(successors(barrier.getParent()), join) && none_of(*arm, mayWait))
      scan(&arm->front(), join->getFirstNonPHI());
  }
  return reads;
}

} // namespace

void waitForLateReaders(Function &kernel) {
  SmallVector<CallInst *> barriers = collect<CallInst>(kernel);
  erase_if(barriers, [](const CallInst *call) { return getPrimitive(call) != Primitive::Barrier; });
  if (barriers.empty())
    return;
  const DominatorTree before(kernel);
  const PostDominatorTree after(kernel);
  const LoopInfo loops(before);
  for (CallInst *barrier : barriers) {
    // Threads in the other arm of a branch may meet these at a barrier of their own.
    const auto isInSequence = [&](const CallInst *other) {
      const BasicBlock *a = barrier->getParent(), *b = other->getParent();
      return before.dominates(a, b) || before.dominates(b, a) || after.dominates(a, b) ||
             after.dominates(b, a);
    };
    const auto reads = findFirstReads(*barrier);
    const auto last = find_if(reverse(reads), [&](const auto &read) {
      return isOverwrittenLater(*read.first, read.second, loops);
    });
    if (last == reads.rend() || !all_of(barriers, isInSequence))
      continue;
    Builder ir(last->second);
    emit(ir, Primitive::Barrier, {barrier->getArgOperand(0), ir.getInt32(0)});
  }
}

} // namespace streamexecutor::compiler
