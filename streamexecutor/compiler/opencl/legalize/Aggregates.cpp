#include "compiler/opencl/legalize/Legalize.h"

#include <llvm/Transforms/Utils/Local.h>

namespace streamexecutor::compiler::opencl {
namespace {

class AggregateSplitter {
public:
  explicit AggregateSplitter(const DataLayout &layout) : layout_(layout) {}

  /// The member may itself be an aggregate.
  Value *getMember(Value *whole, ArrayRef<unsigned> path) {
    for (const unsigned index : path) {
      if (!members_.contains({whole, index})) {
        Value *member = makeMember(whole, index);
        members_[{whole, index}] = member;
      }
      whole = members_[{whole, index}];
    }
    return whole;
  }

  void store(Builder &ir, Value *value, Value *address, Align alignment, bool isVolatile) {
    Type *type = value->getType();
    if (!type->isAggregateType()) {
      ir.CreateAlignedStore(value, address, alignment, isVolatile);
      return;
    }
    const unsigned count =
        type->isStructTy() ? type->getStructNumElements() : type->getArrayNumElements();
    for (unsigned i = 0; i < count; ++i) {
      const std::uint64_t offset = getOffset(type, i);
      store(ir, getMember(value, i), ir.CreatePtrAdd(address, ir.getInt64(offset)),
            commonAlignment(alignment, offset), isVolatile);
    }
  }

private:
  std::uint64_t getOffset(Type *type, unsigned index) const {
    if (auto *record = dyn_cast<StructType>(type))
      return layout_.getStructLayout(record)->getElementOffset(index);
    return index * layout_.getTypeAllocSize(type->getArrayElementType());
  }

  Value *makeMember(Value *whole, unsigned index) {
    if (auto *constant = dyn_cast<Constant>(whole))
      return constant->getAggregateElement(index);
    Builder ir(cast<Instruction>(whole));
    Type *type = ExtractValueInst::getIndexedType(whole->getType(), index);
    if (auto *insert = dyn_cast<InsertValueInst>(whole)) {
      const ArrayRef<unsigned> path = insert->getIndices();
      if (path.size() == 1 && path[0] == index)
        return insert->getInsertedValueOperand();
      Value *old = getMember(insert->getAggregateOperand(), index);
      return path[0] != index
                 ? old
                 : ir.CreateInsertValue(old, insert->getInsertedValueOperand(), path.drop_front());
    }
    if (auto *extract = dyn_cast<ExtractValueInst>(whole))
      return getMember(getMember(extract->getAggregateOperand(), extract->getIndices()), index);
    if (auto *frozen = dyn_cast<FreezeInst>(whole))
      return getMember(frozen->getOperand(0), index);
    if (auto *choice = dyn_cast<SelectInst>(whole))
      return ir.CreateSelect(choice->getCondition(), getMember(choice->getTrueValue(), index),
                             getMember(choice->getFalseValue(), index));
    if (auto *load = dyn_cast<LoadInst>(whole)) {
      const std::uint64_t offset = getOffset(whole->getType(), index);
      return ir.CreateAlignedLoad(type,
                                  ir.CreatePtrAdd(load->getPointerOperand(), ir.getInt64(offset)),
                                  commonAlignment(load->getAlign(), offset), load->isVolatile());
    }
    if (auto *phi = dyn_cast<PHINode>(whole)) {
      PHINode *member = ir.CreatePHI(type, phi->getNumIncomingValues());
      members_[{whole, index}] = member; // A loop leads back here.
      for (const Use &incoming : phi->incoming_values())
        member->addIncoming(getMember(incoming, index), phi->getIncomingBlock(incoming));
      return member;
    }
    // A call or a compare-and-swap, which stays.
    ir.SetInsertPoint(cast<Instruction>(whole)->getNextNode());
    return ir.CreateExtractValue(whole, index);
  }

  const DataLayout &layout_;
  DenseMap<std::pair<Value *, unsigned>, WeakTrackingVH> members_;
};

} // namespace

void splitAggregates(Function &function) {
  AggregateSplitter splitter(function.getParent()->getDataLayout());
  SmallVector<Instruction *> replaced;
  for (Instruction *instruction : collect(function)) {
    auto *extract = dyn_cast<ExtractValueInst>(instruction);
    auto *store = dyn_cast<StoreInst>(instruction);
    if (extract && !extract->getType()->isAggregateType()) {
      extract->replaceAllUsesWith(
          splitter.getMember(extract->getAggregateOperand(), extract->getIndices()));
      replaced.push_back(extract);
    } else if (store && store->getValueOperand()->getType()->isAggregateType()) {
      Builder ir(store);
      splitter.store(ir, store->getValueOperand(), store->getPointerOperand(), store->getAlign(),
                     store->isVolatile());
      replaced.push_back(store);
    }
  }
  for (Instruction *instruction : replaced)
    instruction->eraseFromParent();
  // The members have been loaded one by one, and a volatile load would not go by itself.
  for (LoadInst *load : collect<LoadInst>(function))
    if (load->getType()->isAggregateType())
      load->setVolatile(false);
}

} // namespace streamexecutor::compiler::opencl
