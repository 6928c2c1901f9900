#include "compiler/vector/PrivateMemory.h"

#include "compiler/CpuAbi.h"
#include "compiler/passes/Primitives.h"
#include "compiler/vector/ScratchAddresses.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>

namespace streamexecutor::compiler {
namespace {

std::uint64_t getAccessBytes(Instruction &access) {
  return access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
}

/// All accesses to the array, if each is to it alone and is aligned to its own size.
std::optional<SmallVector<Instruction *>> findPlainAccesses(AllocaInst &array) {
  SmallVector<Instruction *> accesses;
  SetVector<Value *> pointers;
  pointers.insert(&array);
  for (std::size_t i = 0; i < pointers.size(); ++i) // NOLINT(modernize-loop-convert)
    for (Use &use : pointers[i]->uses()) {
      auto *user = cast<Instruction>(use.getUser());
      if (isa<LoadInst, StoreInst>(user) && getAddress(*user) == &use) {
        const std::uint64_t bytes = getAccessBytes(*user);
        if (!isPowerOf2_64(bytes) || getLoadStoreAlignment(user) < bytes)
          return std::nullopt;
        accesses.push_back(user);
      } else if (isa<GetElementPtrInst, PHINode, SelectInst>(user)) {
        SmallVector<const Value *> objects;
        getUnderlyingObjects(user, objects, nullptr, 0);
        if (objects.size() != 1)
          return std::nullopt;
        pointers.insert(user);
      } else if (!isa<ICmpInst>(user)) {
        return std::nullopt;
      }
    }
  return accesses;
}

/// The array's pointers stay as they are, as if `start` were the one copy, until they are used.
void interleave(Instruction &access, Value *start, AllocaInst &array, std::uint64_t unit) {
  Builder ir(&access);
  Use &address = *getAddress(access);
  const NarrowAddress narrow = emitNarrowAddress(ir, address);
  Value *offset = ir.CreateAdd(narrow.variable, ir.getInt32(narrow.constant));
  if (narrow.root != &array) {
    Value *root = ir.CreatePtrToInt(narrow.root, ir.getInt32Ty());
    offset = ir.CreateAdd(offset, ir.CreateSub(root, ir.CreatePtrToInt(start, ir.getInt32Ty())));
  }
  Value *place = ir.CreateMul(emit(ir, Index::Lane), ir.getInt32(unit));
  if (getAccessBytes(access) < unit) {
    place = ir.CreateAdd(place, ir.CreateAnd(offset, unit - 1));
    offset = ir.CreateAnd(offset, ir.getInt32(-unit));
  }
  Value *row = ir.CreatePtrAdd(start, ir.CreateMul(offset, ir.getInt32(laneCount)));
  address.set(ir.CreatePtrAdd(row, place));
  const Align alignment(getAccessBytes(access));
  if (auto *load = dyn_cast<LoadInst>(&access))
    load->setAlignment(alignment);
  else
    cast<StoreInst>(access).setAlignment(alignment);
}

} // namespace

std::uint64_t placePrivateMemory(Function &function) {
  constexpr Align cacheLine = Align::Constant<64>();
  std::uint64_t used = 0;
  for (AllocaInst *array : collect<AllocaInst>(function)) {
    Builder ir(array);
    used = alignTo(used, std::max(cacheLine, array->getAlign()));
    Value *start = ir.CreatePtrAdd(emit(ir, Pointer::Private), ir.getInt64(used));
    std::uint64_t bytes =
        alignTo(*array->getAllocationSize(function.getDataLayout()), array->getAlign());
    if (const auto accesses = findPlainAccesses(*array)) {
      std::uint64_t unit = 1;
      for (Instruction *access : *accesses)
        unit = std::max(unit, getAccessBytes(*access));
      bytes = alignTo(bytes, unit);
      for (Instruction *access : *accesses)
        interleave(*access, start, *array, unit);
    } else {
      start = ir.CreatePtrAdd(start, ir.CreateMul(emit(ir, Index::Lane), ir.getInt32(bytes)));
    }
    replace(array, start);
    used += bytes * laneCount;
  }
  return alignTo(used, cacheLine);
}

} // namespace streamexecutor::compiler
