#include "compiler/vector/LaneLoop.h"

namespace streamexecutor::compiler {
namespace {

/// A wide value in memory, from where one lane is cheap to reach.
class LaneArray {
public:
  LaneArray(Builder &ir, Type *wide) : ir_(ir) {
    if (wide->isAggregateType()) {
      const unsigned count =
          wide->isArrayTy() ? wide->getArrayNumElements() : wide->getStructNumElements();
      for (unsigned i = 0; i < count; ++i)
        members_.emplace_back(ir, ExtractValueInst::getIndexedType(wide, i));
      return;
    }
    // In a vector, odd integers are packed; in an array they are not.
    Function &function = *ir.GetInsertBlock()->getParent();
    element_ = wide->getScalarType();
    if (element_->isIntegerTy())
      element_ = ir.getIntNTy(function.getDataLayout().getTypeAllocSizeInBits(element_));
    array_ = addVariable(function, ArrayType::get(element_, laneCount), "lanes");
    array_->setAlignment(Align(64));
    ir.CreateLifetimeStart(array_);
  }

  /// With `lane`, these take and give that lane's value. Without it, all of them.
  void write(Value *value, Value *lane = nullptr) {
    for (unsigned i = 0; i < members_.size(); ++i)
      members_[i].write(ir_.CreateExtractValue(value, i), lane);
    if (array_)
      ir_.CreateAlignedStore(ir_.CreateZExtOrBitCast(value, getStoredType(lane)), getAddress(lane),
                             lane ? MaybeAlign() : array_->getAlign());
  }

  Value *read(Type *type, Value *lane = nullptr) {
    if (array_)
      return ir_.CreateTruncOrBitCast(
          ir_.CreateAlignedLoad(getStoredType(lane), getAddress(lane),
                                lane ? MaybeAlign() : array_->getAlign()),
          type);
    Value *value = PoisonValue::get(type);
    for (unsigned i = 0; i < members_.size(); ++i)
      value = ir_.CreateInsertValue(
          value, members_[i].read(ExtractValueInst::getIndexedType(type, i), lane), i);
    return value;
  }

  /// Lets its place on the stack be used again.
  void release() {
    for (LaneArray &member : members_)
      member.release();
    if (array_)
      ir_.CreateLifetimeEnd(array_);
  }

private:
  Type *getStoredType(const Value *lane) const { return lane ? element_ : getWideType(element_); }
  Value *getAddress(Value *lane) {
    return lane ? ir_.CreateInBoundsGEP(element_, array_, lane) : array_;
  }

  Builder &ir_;
  Type *element_ = nullptr;
  AllocaInst *array_ = nullptr;
  std::vector<LaneArray> members_;
};

Value *emitLoop(WarpBuilder &warp, ArrayRef<Value *> operands, ArrayRef<Type *> types, Type *result,
                function_ref<Value *(ArrayRef<Value *>)> body) {
  Builder &ir = warp.ir;
  std::vector<std::optional<LaneArray>> inputs(operands.size());
  for (std::size_t i = 0; i < operands.size(); ++i)
    if (operands[i]->getType() != types[i])
      inputs[i].emplace(ir, operands[i]->getType()).write(operands[i]);
  std::optional<LaneArray> output;
  if (!result->isVoidTy())
    output.emplace(ir, getWideType(result));

  BasicBlock *before = ir.GetInsertBlock();
  BasicBlock *loop = addBlock(ir, "lane");
  ir.CreateBr(loop);
  ir.SetInsertPoint(loop);
  // It counts the lanes if all are active, and else holds those that are left.
  PHINode *state = ir.CreatePHI(ir.getInt32Ty(), 2);
  state->addIncoming(warp.isFull() ? ir.getInt32(0) : warp.mask, before);
  Value *lane = ir.CreateZExt(warp.isFull() ? state : warp.getFirstLane(state), ir.getInt64Ty());
  SmallVector<Value *> scalars;
  for (std::size_t i = 0; i < operands.size(); ++i)
    scalars.push_back(inputs[i] ? inputs[i]->read(types[i], lane) : operands[i]);
  Value *value = body(scalars);
  if (output)
    output->write(value, lane);
  Value *next = warp.isFull() ? ir.CreateNUWAdd(state, ir.getInt32(1))
                              : ir.CreateAnd(state, ir.CreateSub(state, ir.getInt32(1)));
  state->addIncoming(next, ir.GetInsertBlock());
  BasicBlock *after = addBlock(ir, "lanes.done");
  ir.CreateCondBr(ir.CreateICmpEQ(next, ir.getInt32(warp.isFull() ? laneCount : 0)), after, loop);
  ir.SetInsertPoint(after);

  Value *results = output ? output->read(getWideType(result)) : nullptr;
  inputs.push_back(std::move(output));
  for (std::optional<LaneArray> &array : inputs)
    if (array)
      array->release();
  return results;
}

/// The one vector that an address, or an index that is widened for one, is made from.
Use *findSoleVector(Value *address) {
  if (!isa<GetElementPtrInst, SExtInst, ZExtInst>(address))
    return nullptr;
  return find_singleton<Use>(cast<User>(address)->operands(), [](Use &operand, bool) {
    return operand->getType()->isVectorTy() ? &operand : nullptr;
  });
}

/// Addresses are wide, so a loop takes what they are made from and works each one out itself.
Value *findOrigin(Value *vector) {
  Use *operand = findSoleVector(vector);
  return operand ? findOrigin(*operand) : vector;
}

Value *rebuildLane(Builder &ir, Value *vector, Value *laneOfOrigin) {
  Use *operand = findSoleVector(vector);
  if (!operand)
    return laneOfOrigin;
  SmallVector<Value *> operands(cast<User>(vector)->operand_values());
  operands[operand->getOperandNo()] = rebuildLane(ir, *operand, laneOfOrigin);
  if (const auto *address = dyn_cast<GetElementPtrInst>(vector))
    return ir.CreateGEP(address->getSourceElementType(), operands[0], ArrayRef(operands).slice(1));
  return ir.CreateCast(cast<CastInst>(vector)->getOpcode(), operands[0],
                       vector->getType()->getScalarType());
}

} // namespace

Value *forEachLane(WarpBuilder &warp, ArrayRef<Value *> operands, Type *result,
                   function_ref<Value *(ArrayRef<Value *>)> body) {
  const SmallVector<Value *> origins(map_range(operands, findOrigin));
  const SmallVector<Type *> types(
      map_range(origins, [](Value *v) { return v->getType()->getScalarType(); }));
  return emitLoop(warp, origins, types, result, [&](ArrayRef<Value *> lane) {
    SmallVector<Value *> scalars;
    for (std::size_t i = 0; i < operands.size(); ++i)
      scalars.push_back(rebuildLane(warp.ir, operands[i], lane[i]));
    return body(scalars);
  });
}

Value *emitForEachLane(WarpBuilder &warp, Instruction &instruction) {
  SmallVector<Value *> operands;
  SmallVector<Type *> types;
  for (Value *operand : instruction.operands()) {
    operands.push_back(warp.getNarrowest(operand));
    types.push_back(operand->getType());
  }
  return emitLoop(warp, operands, types, instruction.getType(), [&](ArrayRef<Value *> scalars) {
    return emitCopy(warp.ir, instruction, scalars);
  });
}

Instruction *emitCopy(Builder &ir, const Instruction &instruction, ArrayRef<Value *> operands) {
  Instruction *copy = instruction.clone();
  for (unsigned i = 0; i < operands.size(); ++i)
    copy->setOperand(i, operands[i]);
  copy->dropUnknownNonDebugMetadata({LLVMContext::MD_invariant_load, LLVMContext::MD_range});
  copy->setDebugLoc({});
  return ir.Insert(copy, instruction.getName());
}

} // namespace streamexecutor::compiler
