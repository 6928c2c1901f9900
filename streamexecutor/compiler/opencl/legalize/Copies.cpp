#include "compiler/opencl/legalize/Legalize.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace streamexecutor::compiler::opencl {
namespace {

constexpr std::uint64_t maxUnrolledUnits = 16;

class CopyExpander {
public:
  explicit CopyExpander(MemIntrinsic &call)
      : call_(call), copy_(dyn_cast<MemTransferInst>(&call)), ir_(&call) {
    const unsigned zeros = computeKnownBits(call.getLength(), call.getModule()->getDataLayout())
                               .countMinTrailingZeros();
    unit_ = std::min(Align(1 << std::min(zeros, 3U)), call.getDestAlign().valueOrOne());
    if (copy_)
      unit_ = std::min(unit_, copy_->getSourceAlign().valueOrOne());
    type_ = ir_.getIntNTy(8 * unit_.value());
  }

  void run() {
    Value *count = ir_.CreateLShr(ir_.CreateZExt(call_.getLength(), ir_.getInt64Ty()), Log2(unit_));
    if (const auto *known = dyn_cast<ConstantInt>(count);
        known && known->getZExtValue() <= maxUnrolledUnits)
      emitUnrolled(known->getZExtValue());
    else
      emitLoop(count);
    call_.eraseFromParent();
  }

private:
  Align getAlignment(MaybeAlign start, const Value *index) const {
    const auto *known = dyn_cast<ConstantInt>(index);
    return known ? commonAlignment(start.valueOrOne(), known->getZExtValue() * unit_.value())
                 : unit_;
  }

  Value *read(Value *index) {
    if (copy_)
      return ir_.CreateAlignedLoad(type_, ir_.CreateGEP(type_, copy_->getRawSource(), index),
                                   getAlignment(copy_->getSourceAlign(), index),
                                   call_.isVolatile());
    return ir_.CreateMul(ir_.CreateZExt(cast<MemSetInst>(call_).getValue(), type_),
                         ir_.getInt(APInt::getSplat(8 * unit_.value(), APInt(8, 1))));
  }

  void write(Value *index, Value *value) {
    ir_.CreateAlignedStore(value, ir_.CreateGEP(type_, call_.getRawDest(), index),
                           getAlignment(call_.getDestAlign(), index), call_.isVolatile());
  }

  void emitUnrolled(std::uint64_t count) {
    SmallVector<Value *> values;
    for (std::uint64_t i = 0; i < count; ++i)
      values.push_back(read(ir_.getInt64(i)));
    for (std::uint64_t i = 0; i < count; ++i)
      write(ir_.getInt64(i), values[i]);
  }

  void emitLoop(Value *count) {
    Instruction *start = SplitBlockAndInsertIfThen(ir_.CreateIsNotNull(count), &call_, false);
    auto [body, index] = SplitBlockAndInsertSimpleForLoop(count, start);
    ir_.SetInsertPoint(body);
    if (isa<MemMoveInst>(call_))
      index = ir_.CreateSelect(ir_.CreateICmpUGT(call_.getRawDest(), copy_->getRawSource()),
                               ir_.CreateAdd(count, ir_.CreateNot(index)), index);
    write(index, read(index));
  }

  MemIntrinsic &call_;
  MemTransferInst *const copy_;
  Builder ir_;
  Align unit_;
  Type *type_ = nullptr;
};

} // namespace

void expandCopies(Function &function) {
  for (MemIntrinsic *call : collect<MemIntrinsic>(function))
    CopyExpander(*call).run();
}

} // namespace streamexecutor::compiler::opencl
