#include "compiler/vector/Frames.h"

#include "compiler/passes/Primitives.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>

namespace streamexecutor::compiler {
namespace {

/// The most instructions that are run again in place of one load.
constexpr unsigned maxRecomputed = 10;

/// A phi uses its operand at the end of the block that it comes from.
Instruction *getPlaceOf(const Use &use) {
  auto *user = cast<Instruction>(use.getUser());
  auto *phi = dyn_cast<PHINode>(user);
  return phi ? phi->getIncomingBlock(use)->getTerminator() : user;
}

/// The uses that can be reached from a barrier without passing the definition.
SmallVector<Use *> findUsesAfterBarriers(Instruction &value,
                                         const SmallPtrSetImpl<BasicBlock *> &resumes) {
  SetVector<BasicBlock *> live;
  for (const Use &use : value.uses())
    if (BasicBlock *block = getPlaceOf(use)->getParent(); block != value.getParent())
      live.insert(block);
  SetVector<BasicBlock *> stale;
  for (std::size_t i = 0; i < live.size(); ++i) { // NOLINT(modernize-loop-convert)
    if (resumes.contains(live[i]))
      stale.insert(live[i]);
    for (BasicBlock *before : predecessors(live[i]))
      if (before != value.getParent())
        live.insert(before);
  }
  for (std::size_t i = 0; i < stale.size(); ++i) // NOLINT(modernize-loop-convert)
    for (BasicBlock *after : successors(stale[i]))
      if (live.contains(after))
        stale.insert(after);
  SmallVector<Use *> uses;
  for (Use &use : value.uses())
    if (stale.contains(getPlaceOf(use)->getParent()))
      uses.push_back(&use);
  return uses;
}

/// Whether it follows cheaply from the parameters and indices. It spends `budget` on the way.
bool isRecomputable(const Value *value, unsigned &budget) {
  const auto *instruction = dyn_cast<Instruction>(value);
  if (!instruction || getPrimitive(value) == Primitive::Index ||
      getPrimitive(value) == Primitive::Pointer)
    return true;
  if (budget == 0 || instruction->isIntDivRem() ||
      !isa<BinaryOperator, CastInst, CmpInst, GetElementPtrInst, SelectInst>(instruction) ||
      instruction->getType()->isVectorTy() || instruction->getType()->isFloatingPointTy())
    return false;
  --budget;
  return all_of(instruction->operands(),
                [&](const Value *operand) { return isRecomputable(operand, budget); });
}

Value *recompute(Builder &ir, Value *value) {
  auto *instruction = dyn_cast<Instruction>(value);
  if (!instruction)
    return value;
  Instruction *copy = instruction->clone();
  for (Use &operand : copy->operands())
    operand.set(recompute(ir, operand));
  return ir.Insert(copy, instruction->getName());
}

class Frame {
public:
  explicit Frame(const DataLayout &layout) : layout_(layout) {}

  std::uint64_t addSlot(Type *type) {
    const std::uint64_t bytes = layout_.getTypeStoreSize(type);
    const std::uint64_t offset = alignTo(size_, getAlignment(type));
    size_ = offset + bytes;
    return offset;
  }

  Value *load(Builder &ir, Type *type, std::uint64_t slot) const {
    return ir.CreateAlignedLoad(type, getAddress(ir, slot), getAlignment(type));
  }
  void store(Builder &ir, Value *value, std::uint64_t slot) const {
    ir.CreateAlignedStore(value, getAddress(ir, slot), getAlignment(value->getType()));
  }

  /// An odd number of cache lines, so that the same slot of each warp falls in a different set.
  std::uint64_t getSize() const { return size_ == 0 ? 0 : (divideCeil(size_, 64) | 1) * 64; }

private:
  Align getAlignment(Type *type) const {
    return std::min(layout_.getPrefTypeAlign(type), Align(64));
  }
  static Value *getAddress(Builder &ir, std::uint64_t slot) {
    return ir.CreateInBoundsPtrAdd(emit(ir, Pointer::Frame), ir.getInt64(slot));
  }

  const DataLayout &layout_;
  std::uint64_t size_ = 0;
};

void passThroughFrame(PHINode &phi, Frame &frame) {
  const std::uint64_t slot = frame.addSlot(phi.getType());
  for (const Use &incoming : phi.incoming_values())
    if (Builder ir(getPlaceOf(incoming)); !isa<UndefValue>(incoming))
      frame.store(ir, incoming, slot);
  Builder ir(phi.getParent(), phi.getParent()->getFirstNonPHIIt());
  replace(&phi, frame.load(ir, phi.getType(), slot));
}

} // namespace

std::uint64_t keepValuesInFrames(Function &function, ArrayRef<BasicBlock *> resumes) {
  Frame frame(function.getDataLayout());
  for (BasicBlock *resume : resumes)
    for (PHINode &phi : make_early_inc_range(resume->phis()))
      passThroughFrame(phi, frame);

  const SmallPtrSet<BasicBlock *, 8> resumeSet(resumes.begin(), resumes.end());
  for (Instruction *value : collect(function)) {
    const SmallVector<Use *> uses = findUsesAfterBarriers(*value, resumeSet);
    if (uses.empty() || isa<AllocaInst>(value))
      continue;
    unsigned budget = maxRecomputed;
    const bool recomputes = isRecomputable(value, budget);
    const std::uint64_t slot = recomputes ? 0 : frame.addSlot(value->getType());
    for (Use *use : uses) {
      if (use->get() != value)
        continue;
      Builder ir(getPlaceOf(*use));
      Value *again = recomputes ? recompute(ir, value) : frame.load(ir, value->getType(), slot);
      // A phi may name one block twice, and must then have one value for it.
      if (auto *phi = dyn_cast<PHINode>(use->getUser()))
        phi->setIncomingValueForBlock(phi->getIncomingBlock(*use), again);
      else
        use->set(again);
    }
    if (Builder ir(value->getParent(), *value->getInsertionPointAfterDef()); !recomputes)
      frame.store(ir, value, slot);
  }
  return frame.getSize();
}

} // namespace streamexecutor::compiler
