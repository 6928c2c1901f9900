#include "compiler/passes/SharedChecks.h"

#include "compiler/passes/AddressSpaces.h"
#include "compiler/passes/Primitives.h"
#include "compiler/passes/SpaceTests.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace streamexecutor::compiler {
namespace {

class SharedChecker {
public:
  SharedChecker(GlobalVariable &dynamic, std::uint64_t reservedBytes)
      : dynamic_(dynamic), reservedBytes_(reservedBytes) {}

  void check(Instruction &access) const {
    const auto checkValue = [&](Value *pointer, Type *type) {
      check(access, pointer,
            Builder(&access).getInt64(access.getDataLayout().getTypeStoreSize(type)));
    };
    if (isa<LoadInst, StoreInst>(access))
      checkValue(getLoadStorePointerOperand(&access), getLoadStoreType(&access));
    if (isa<AtomicRMWInst, AtomicCmpXchgInst>(access))
      checkValue(access.getOperand(0), access.getOperand(1)->getType());
    if (auto *fill = dyn_cast<MemIntrinsic>(&access))
      check(access, fill->getRawDest(), fill->getLength());
    if (auto *copy = dyn_cast<MemTransferInst>(&access))
      check(access, copy->getRawSource(), copy->getLength());
  }

private:
  void check(Instruction &access, Value *pointer, Value *bytes) const {
    SmallVector<const Value *> objects;
    getUnderlyingObjects(pointer, objects, nullptr, 0);
    const bool mayBeHidden = reservedBytes_ != 0 && !all_of(objects, isIdentifiedObject);
    if (!mayBeHidden && !is_contained(objects, &dynamic_))
      return;
    Builder ir(&access);
    Type *wide = ir.getInt64Ty();
    Value *counts = emitOriginTest(pointer, ir.getInt1Ty(), [&](const Value *object) {
      return std::optional(object == &dynamic_);
    });
    Value *offset =
        ir.CreateSub(ir.CreatePtrToInt(pointer, wide), ir.CreatePtrToInt(&dynamic_, wide));
    if (mayBeHidden)
      counts = ir.CreateOr(ir.CreateICmpULT(offset, ir.getInt64(reservedBytes_)), counts);
    // The first byte that is out of bounds, if there is one.
    Value *size = ir.CreateZExt(emit(ir, Index::SharedBytes), wide);
    Value *outside = ir.CreateBinaryIntrinsic(Intrinsic::umax, offset, size);
    Value *overruns = ir.CreateICmpULT(ir.CreateSub(outside, offset), ir.CreateZExt(bytes, wide));

    const std::string place = describePlace(access);
    const auto [file, lineText] = StringRef(place).rsplit(':');
    unsigned line = 0;
    lineText.getAsInteger(10, line);
    ir.SetInsertPoint(
        SplitBlockAndInsertIfThen(ir.CreateAnd(overruns, counts), &access, false,
                                  MDBuilder(ir.getContext()).createUnlikelyBranchWeights()));
    emit(ir, Primitive::Overrun, {ir.CreateGlobalString(file), ir.getInt32(line), outside});
  }

  GlobalVariable &dynamic_;
  const std::uint64_t reservedBytes_;
};

} // namespace

void checkSharedAccesses(Function &function, std::uint64_t reservedBytes) {
  for (GlobalVariable &variable : function.getParent()->globals())
    if (isSharedVariable(&variable) && variable.isDeclaration()) {
      for (Instruction *access : collect(function))
        SharedChecker(variable, reservedBytes).check(*access);
      return;
    }
}

} // namespace streamexecutor::compiler
