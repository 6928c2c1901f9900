#include "compiler/opencl/blocks/Keeping.h"

#include "compiler/opencl/waits/Blocks.h"

#include <llvm/ADT/EquivalenceClasses.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetOperations.h>
#include <llvm/Transforms/Utils/Local.h>

namespace streamexecutor::compiler::opencl {
namespace {

using BlockSet = SmallPtrSet<const BasicBlock *, 4>;

/// The most instructions that are computed again for one value.
constexpr unsigned maxFormulaLength = 12;

/// A phi uses its operand at the end of the block that it comes from.
BasicBlock *getUsingBlock(const Use &use) {
  auto *user = cast<Instruction>(use.getUser());
  const auto *phi = dyn_cast<PHINode>(user);
  return phi ? phi->getIncomingBlock(use) : user->getParent();
}

/// Those of `starts` that lie between the value and a use of it.
BlockSet findCrossedStarts(const Instruction &value, const BlockSet &starts) {
  SmallSetVector<const BasicBlock *, 16> live;
  const auto add = [&](const BasicBlock *block) {
    if (block != value.getParent())
      live.insert(block);
  };
  for (const Use &use : value.uses())
    add(getUsingBlock(use));
  BlockSet crossed;
  for (std::size_t i = 0; i < live.size(); ++i) { // NOLINT(modernize-loop-convert)
    if (starts.contains(live[i]))
      crossed.insert(live[i]);
    for_each(predecessors(live[i]), add);
  }
  return crossed;
}

/// `order` has each value before its uses, but for those in phis.
DenseSet<const Value *> findFormulas(ArrayRef<Instruction *> order, const Divergence &divergence) {
  DenseMap<const Value *, unsigned> lengths;
  DenseSet<const Value *> formulas;
  for (const Instruction *value : order) {
    if (!divergence.isVarying(value))
      continue;
    const bool isIndex = isRank(*value) || getPrimitive(value) == Primitive::Index;
    const bool isCheap = isa<BinaryOperator, CastInst, ICmpInst, SelectInst>(value) &&
                         !value->isIntDivRem() && !value->getType()->isFloatingPointTy();
    unsigned length = isIndex || isCheap ? 1 : maxFormulaLength + 1;
    for (const Value *operand : value->operands())
      length += lengths.lookup(operand);
    lengths[value] = std::min(length, maxFormulaLength + 1);
    if (length <= maxFormulaLength || isa<GetElementPtrInst>(value))
      formulas.insert(value);
  }
  return formulas;
}

/// Gives each other block that uses the value a copy of its own.
void copyToUsers(Instruction &value) {
  DenseMap<const BasicBlock *, Instruction *> copies{{value.getParent(), &value}};
  for (Use &use : make_early_inc_range(value.uses())) {
    BasicBlock *block = getUsingBlock(use);
    Instruction *&copy = copies[block];
    if (!copy) {
      copy = value.clone();
      copy->insertInto(block, block->getFirstInsertionPt());
    }
    if (copy != &value)
      use.set(copy);
  }
}

/// Values that phis join were one variable in the source. Those that never cross the same start
/// share an array, so that nothing is copied from one turn of a loop to the next.
class ThreadArrays {
public:
  explicit ThreadArrays(Function &kernel) : kernel_(kernel) {
    for (const PHINode *phi : collect<PHINode>(kernel))
      for (const Value *incoming : phi->incoming_values())
        if (isa<Instruction>(incoming))
          variables_.unionSets(phi, incoming);
  }

  AllocaInst *get(const Value *value, const BlockSet &crossed) {
    SmallVector<Array, 1> &arrays = arrays_[variables_.getOrInsertLeaderValue(value)];
    Array *free = find_if(arrays, [&](const Array &array) {
      return set_intersection(array.crossed, crossed).empty();
    });
    if (free == arrays.end()) {
      Type *type = value->getType();
      type = type->isPointerTy() ? Type::getInt64Ty(type->getContext()) : type;
      free = &arrays.emplace_back(Array{addThreadArray(kernel_, type), {}});
    }
    set_union(free->crossed, crossed);
    return free->memory;
  }

private:
  struct Array {
    AllocaInst *memory;
    BlockSet crossed;
  };

  Function &kernel_;
  EquivalenceClasses<const Value *> variables_;
  DenseMap<const Value *, SmallVector<Array, 1>> arrays_;
};

Value *emitElement(Builder &ir, AllocaInst *array) {
  return ir.CreateGEP(array->getAllocatedType(), array, emitRank(ir));
}

} // namespace

Keeping::Keeping(Function &kernel, ArrayRef<Phase> phases, const Divergence &divergence) {
  BlockSet starts;
  for (const Phase &phase : phases)
    starts.insert(phase.getStart());
  SmallVector<Instruction *> order;
  const ReversePostOrderTraversal<Function *> blocks(&kernel);
  for (BasicBlock *block : drop_begin(blocks))
    append_range(order, make_pointer_range(*block));
  const DenseSet<const Value *> formulas = findFormulas(order, divergence);
  const Pointers pointers(kernel);
  ThreadArrays arrays(kernel);

  // Backwards, since the copies of a formula are new uses of its operands.
  SmallVector<Instruction *> values;
  for (Instruction *value : reverse(order)) {
    BlockSet crossed = findCrossedStarts(*value, starts);
    if (crossed.empty())
      continue;
    if (formulas.contains(value)) {
      copyToUsers(*value);
      continue;
    }
    values.push_back(value);
    kept_.push_back({nullptr, divergence.isVarying(value) ? arrays.get(value, crossed) : nullptr,
                     value->getParent(),
                     value->getType()->isPointerTy() ? pointers.getSpaces(value) : Spaces(),
                     crossed});
  }
  for (const auto &[value, kept] : zip_equal(values, kept_))
    kept.variable = DemoteRegToStack(*value);
}

// Each variable is set first, or it would seem to pass from one thread's turn to the next.
void Keeping::restore(Builder &before, Builder &ir, const Phase &phase) const {
  for (const Kept &kept : kept_) {
    Type *type = kept.variable->getAllocatedType();
    Value *value = nullptr;
    if (!kept.neededAt.contains(phase.getStart()))
      value = phase.blocks.contains(kept.home) ? PoisonValue::get(type) : nullptr;
    else if (!kept.array)
      value = before.CreateLoad(type, kept.variable);
    else
      value = ir.CreateLoad(kept.array->getAllocatedType(), emitElement(ir, kept.array));
    if (value)
      ir.CreateStore(value->getType() == type ? value : emitPointerInto(ir, value, kept.spaces),
                     kept.variable);
  }
}

void Keeping::save(Builder &ir, const Phase &phase, const BasicBlock *exit) const {
  for (const Kept &kept : kept_)
    if (kept.array && kept.neededAt.contains(exit) && phase.blocks.contains(kept.home)) {
      Value *value = ir.CreateLoad(kept.variable->getAllocatedType(), kept.variable);
      ir.CreateStore(ir.CreateBitOrPointerCast(value, kept.array->getAllocatedType()),
                     emitElement(ir, kept.array));
    }
}

} // namespace streamexecutor::compiler::opencl
