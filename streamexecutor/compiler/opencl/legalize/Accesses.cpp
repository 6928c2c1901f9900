#include "compiler/opencl/legalize/Legalize.h"

namespace streamexecutor::compiler::opencl {
namespace {

/// Reads or writes `unit` bytes at a time.
class AccessSplitter {
public:
  AccessSplitter(Instruction &access, Align unit, unsigned bytes)
      : access_(access), ir_(&access), unit_(unit.value()), bytes_(bytes),
        part_(ir_.getIntNTy(8 * unit_)), whole_(ir_.getIntNTy(8 * bytes)) {}

  Value *load() {
    Value *bits = ConstantInt::get(whole_, 0);
    for (unsigned offset = 0; offset < bytes_; offset += unit_) {
      Value *part = ir_.CreateZExt(
          ir_.CreateAlignedLoad(part_, getAddress(offset), getAlignment(offset), isVolatile()),
          whole_);
      bits = offset == 0 ? part : ir_.CreateOr(bits, ir_.CreateShl(part, 8ULL * offset));
    }
    Type *type = access_.getType();
    return type->isIntegerTy() ? ir_.CreateTrunc(bits, type)
                               : ir_.CreateBitOrPointerCast(bits, type);
  }

  void store(Value *value) {
    Value *bits = value->getType()->isIntegerTy() ? ir_.CreateZExt(value, whole_)
                                                  : ir_.CreateBitOrPointerCast(value, whole_);
    for (unsigned offset = 0; offset < bytes_; offset += unit_)
      ir_.CreateAlignedStore(
          ir_.CreateTrunc(offset == 0 ? bits : ir_.CreateLShr(bits, 8ULL * offset), part_),
          getAddress(offset), getAlignment(offset), isVolatile());
  }

private:
  Value *getAddress(unsigned offset) {
    return ir_.CreatePtrAdd(getLoadStorePointerOperand(&access_), ir_.getInt64(offset));
  }
  Align getAlignment(unsigned offset) {
    return commonAlignment(getLoadStoreAlignment(&access_), offset);
  }
  bool isVolatile() const { return access_.isVolatile() || access_.isAtomic(); }

  Instruction &access_;
  Builder ir_;
  const unsigned unit_, bytes_;
  Type *const part_, *const whole_;
};

void splitVectorAccess(Instruction &access, FixedVectorType &type) {
  Builder ir(&access);
  Type *element = type.getElementType();
  auto *store = dyn_cast<StoreInst>(&access);
  Value *loaded = PoisonValue::get(&type);
  for (unsigned i = 0; i < type.getNumElements(); ++i) {
    const std::uint64_t offset = i * access.getModule()->getDataLayout().getTypeAllocSize(element);
    Value *address = ir.CreatePtrAdd(getLoadStorePointerOperand(&access), ir.getInt64(offset));
    const Align alignment = commonAlignment(getLoadStoreAlignment(&access), offset);
    if (store)
      ir.CreateAlignedStore(ir.CreateExtractElement(store->getValueOperand(), i), address,
                            alignment, access.isVolatile());
    else
      loaded = ir.CreateInsertElement(
          loaded, ir.CreateAlignedLoad(element, address, alignment, access.isVolatile()), i);
  }
  replace(&access, loaded);
}

} // namespace

void splitVectorAccesses(Function &function, bool keepsWhole) {
  for (Instruction *access : collect(function))
    if (isa<LoadInst, StoreInst>(access))
      if (auto *type = dyn_cast<FixedVectorType>(getLoadStoreType(access));
          type && !(keepsWhole && isPowerOf2_32(type->getNumElements())))
        splitVectorAccess(*access, *type);
}

void splitAccesses(Function &function) {
  for (Instruction *access : collect(function)) {
    if (!isa<LoadInst, StoreInst>(access) || getLoadStoreType(access)->isAggregateType())
      continue;
    const Type *type = getLoadStoreType(access);
    const unsigned bytes =
        function.getParent()->getDataLayout().getTypeStoreSize(getLoadStoreType(access));
    const Align unit = commonAlignment(std::min(getLoadStoreAlignment(access), Align(8)), bytes);
    if (unit.value() == bytes && type->getScalarSizeInBits() == 8 * bytes && !access->isAtomic())
      continue;
    AccessSplitter splitter(*access, unit, bytes);
    if (auto *store = dyn_cast<StoreInst>(access))
      splitter.store(store->getValueOperand());
    replace(access, isa<LoadInst>(access) ? splitter.load() : nullptr);
  }
}

} // namespace streamexecutor::compiler::opencl
