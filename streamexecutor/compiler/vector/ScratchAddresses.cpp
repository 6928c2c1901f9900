#include "compiler/vector/ScratchAddresses.h"

#include "compiler/cpu/ScratchAtomics.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/PatternMatch.h>

namespace streamexecutor::compiler {
namespace {

/// A sum of multiples of values, modulo 2^32.
struct Sum {
  MapVector<Value *, std::uint32_t> factors;
  std::uint32_t constant = 0;

  void add(Value *value, std::uint32_t factor, unsigned depth = 0) {
    using namespace PatternMatch;
    constexpr unsigned maxDepth = 6;
    Value *x = nullptr;
    const APInt *number = nullptr;
    const auto low = [&] {
      return static_cast<std::uint32_t>(number->sextOrTrunc(32).getZExtValue());
    };
    const bool splits = depth < maxDepth && value->getType()->getScalarSizeInBits() >= 32;
    if (match(value, m_APInt(number)))
      constant += factor * low();
    else if (splits && match(value, m_ZExtOrSExt(m_Value(x))) && x->getType()->isIntegerTy(32))
      add(x, factor, depth + 1);
    else if (splits && match(value, m_AddLike(m_Value(x), m_APInt(number))))
      constant += factor * low(), add(x, factor, depth + 1);
    else if (splits && match(value, m_Mul(m_Value(x), m_APInt(number))))
      add(x, factor * low(), depth + 1);
    else if (splits && match(value, m_Shl(m_Value(x), m_APInt(number))) && number->ult(32))
      add(x, factor << low(), depth + 1);
    else
      factors[value] += factor;
  }
};

} // namespace

NarrowAddress emitNarrowAddress(Builder &ir, Value *pointer) {
  const DataLayout &layout = ir.GetInsertBlock()->getModule()->getDataLayout();
  Sum sum;
  while (auto *step = dyn_cast<GEPOperator>(pointer)) {
    MapVector<Value *, APInt> indices;
    APInt constant(64, 0);
    step->collectOffset(layout, 64, indices, constant);
    sum.constant += constant.getZExtValue();
    for (const auto &[index, scale] : indices)
      sum.add(index, scale.getZExtValue());
    pointer = step->getPointerOperand();
  }
  // A large constant may stand for a large variable part that wraps, so it stays inside the sum.
  auto constant = static_cast<std::int32_t>(sum.constant);
  constexpr std::int32_t small = 1 << 24;
  Value *variable =
      ir.getInt32(constant > small || constant < -small ? std::exchange(constant, 0) : 0);
  for (const auto &[index, factor] : reverse(sum.factors)) {
    Value *term = ir.CreateMul(ir.CreateSExtOrTrunc(index, ir.getInt32Ty()), ir.getInt32(factor));
    variable = isZero(variable) ? term : ir.CreateAdd(variable, term);
  }
  return {pointer, variable, constant};
}

Use *getAddress(Instruction &access) {
  if (isa<StoreInst>(access))
    return &access.getOperandUse(1);
  return isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(access) ? &access.getOperandUse(0)
                                                                 : nullptr;
}

void narrowScratchAddresses(Function &function) {
  for (Instruction *access : collect(function)) {
    Use *address = getAddress(*access);
    if (!address || !isInScratch(*address))
      continue;
    Builder ir(access);
    const NarrowAddress narrow = emitNarrowAddress(ir, *address);
    address->set(ir.CreatePtrAdd(ir.CreatePtrAdd(narrow.root, narrow.variable),
                                 ir.getInt64(narrow.constant)));
  }
}

} // namespace streamexecutor::compiler
