#include "compiler/vector/Normalize.h"

#include "compiler/cpu/ScratchAtomics.h"
#include "compiler/passes/Primitives.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace streamexecutor::compiler {
namespace {

constexpr std::uint64_t maxUnrolledElements = 32;

bool isPrivate(const Value *pointer) { return isa<AllocaInst>(getUnderlyingObject(pointer)); }

void expand(MemIntrinsic &call) {
  const auto *length = dyn_cast<ConstantInt>(call.getLength());
  if (!length || length->isZero())
    return;
  auto *copy = dyn_cast<MemTransferInst>(&call);
  Align unit =
      commonAlignment(std::min(call.getDestAlign().valueOrOne(), Align(4)), length->getZExtValue());
  if (copy)
    unit = std::min(unit, copy->getSourceAlign().valueOrOne());
  const std::uint64_t count = length->getZExtValue() / unit.value();

  Builder ir(&call);
  Type *type = ir.getIntNTy(8 * unit.value());
  const auto read = [&](Value *index) -> Value * {
    if (copy)
      return ir.CreateAlignedLoad(type, ir.CreateInBoundsGEP(type, copy->getRawSource(), index),
                                  unit);
    return ir.CreateMul(ir.CreateZExt(cast<MemSetInst>(call).getValue(), type),
                        ConstantInt::get(type, APInt::getSplat(8 * unit.value(), APInt(8, 1))));
  };
  const auto write = [&](Value *index, Value *value) {
    ir.CreateAlignedStore(value, ir.CreateInBoundsGEP(type, call.getRawDest(), index), unit);
  };
  if (count <= maxUnrolledElements) {
    SmallVector<Value *> values;
    for (std::uint64_t i = 0; i < count; ++i)
      values.push_back(read(ir.getInt64(i)));
    for (std::uint64_t i = 0; i < count; ++i)
      write(ir.getInt64(i), values[i]);
  } else if (!isa<MemMoveInst>(call) &&
             (isPrivate(call.getRawDest()) || (copy && isPrivate(copy->getRawSource())))) {
    const auto [body, index] = SplitBlockAndInsertSimpleForLoop(ir.getInt64(count), &call);
    ir.SetInsertPoint(body);
    write(index, read(index));
  } else {
    return;
  }
  call.eraseFromParent();
}

void simplify(Instruction *instruction) {
  Builder ir(instruction);
  if (auto *either = dyn_cast<PossiblyDisjointInst>(instruction); either && either->isDisjoint()) {
    replace(either, ir.CreateAdd(either->getOperand(0), either->getOperand(1), "", true, true));
  } else if (isa<GetElementPtrInst>(instruction) && !isInScratch(instruction)) {
    // A narrow index is left to mean that it cannot wrap: see ScratchAddresses.h.
    for (Use &index : drop_begin(instruction->operands()))
      if (!isa<Constant>(index) && index->getType()->isIntegerTy())
        index.set(ir.CreateSExtOrTrunc(index, ir.getInt64Ty()));
  }
}

} // namespace

void expandMemoryCalls(Function &function) {
  for (IntrinsicInst *call : collect<IntrinsicInst>(function)) {
    if (auto *memory = dyn_cast<MemIntrinsic>(call))
      expand(*memory);
    else if (call->isAssumeLikeIntrinsic() && call->use_empty())
      call->eraseFromParent();
  }
}

void normalize(Function &function, TargetMachine &machine) {
  for (Instruction *instruction : collect(function))
    simplify(instruction);
  for (CallInst *call : collect<CallInst>(function))
    if (getPrimitive(call) == Primitive::Barrier)
      call->getParent()->splitBasicBlock(call->getNextNode(), "resume");
  structure(machine, function);
}

} // namespace streamexecutor::compiler
