/// \file
/// A CPU driver makes one vector access of its threads' only if their index cannot wrap. CUDA's
/// indices are unsigned, so they can. But one into shared memory must come out small, and a small
/// sum with a term that is not negative has not wrapped as a signed number.
///
///     tile[t + stride]        tile[(long)(int)t + (long)(int)stride]
#include "compiler/opencl/legalize/Legalize.h"
#include "compiler/passes/AddressSpaces.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>

namespace streamexecutor::compiler::opencl {
namespace {

Value *widenAsSigned(Builder &ir, Value *index, const SimplifyQuery &facts) {
  using namespace PatternMatch;
  Value *a = nullptr, *b = nullptr;
  Type *wide = ir.getInt64Ty();
  if (match(index, m_AddLike(m_Value(a), m_Value(b))) &&
      (isKnownNonNegative(a, facts) || isKnownNonNegative(b, facts)))
    return ir.CreateNSWAdd(ir.CreateSExt(a, wide), ir.CreateSExt(b, wide));
  if (match(index, m_Sub(m_Value(a), m_Value(b))) && isKnownNonNegative(a, facts))
    return ir.CreateNSWSub(ir.CreateSExt(a, wide), ir.CreateSExt(b, wide));
  return ir.CreateSExt(index, wide);
}

/// Whether the address is only accessed, and all its steps are by widened numbers. Otherwise
/// another step might make up for an index that is not small.
bool hasOnlyNarrowSteps(const GetElementPtrInst &step) {
  const auto isNarrow = [](const GetElementPtrInst &one) {
    return all_of(one.indices(), IsaPred<Constant, ZExtInst, SExtInst>);
  };
  for (const auto *earlier = &step; earlier;
       earlier = dyn_cast<GetElementPtrInst>(earlier->getPointerOperand()))
    if (!isNarrow(*earlier))
      return false;
  return all_of(step.users(), [&](const User *user) {
    const auto *later = dyn_cast<GetElementPtrInst>(user);
    return later ? hasOnlyNarrowSteps(*later) : isa<LoadInst, StoreInst, AtomicRMWInst>(user);
  });
}

} // namespace

void signIndices(Function &function) {
  const SimplifyQuery facts(function.getParent()->getDataLayout());
  SmallVector<GetElementPtrInst *> steps = collect<GetElementPtrInst>(function);
  erase_if(steps, [](const GetElementPtrInst *step) {
    return !isSharedVariable(getUnderlyingObject(step)) || !hasOnlyNarrowSteps(*step);
  });
  for (GetElementPtrInst *step : steps) {
    Builder ir(step);
    for (Use &index : step->indices())
      if (isa<ZExtInst, SExtInst>(index))
        if (Value *narrow = cast<CastInst>(index)->getOperand(0);
            narrow->getType()->isIntegerTy(32))
          index.set(widenAsSigned(ir, narrow, facts));
  }
}

} // namespace streamexecutor::compiler::opencl
