#include "compiler/passes/HalfConversions.h"

#include <llvm/IR/PatternMatch.h>

namespace streamexecutor::compiler {
namespace {

void replaceBody(Function *function, function_ref<Value *(Builder &, Value *)> emitResult) {
  if (!function)
    return;
  function->dropAllReferences();
  Builder ir(BasicBlock::Create(function->getContext(), "", function));
  ir.CreateRet(emitResult(ir, function->getArg(0)));
}

bool ignoresNanBits(const Use &use) {
  const auto *call = dyn_cast<IntrinsicInst>(use.getUser());
  return call ? is_contained({Intrinsic::fma, Intrinsic::fmuladd}, call->getIntrinsicID())
              : isa<BinaryOperator, FCmpInst>(use.getUser());
}

} // namespace

void useHalfInstructions(Module &module) {
  replaceBody(module.getFunction("_ZN4__se9widenFp16Et"), [](Builder &ir, Value *bits) {
    return ir.CreateFPExt(ir.CreateBitCast(bits, ir.getHalfTy()), ir.getFloatTy());
  });
  replaceBody(module.getFunction("_ZN4__se12narrowToFp16Ef"), [](Builder &ir, Value *value) {
    return ir.CreateBitCast(ir.CreateFPTrunc(value, ir.getHalfTy()), ir.getInt16Ty());
  });
}

void skipUnseenNanFixes(Function &function) {
  using namespace PatternMatch;
  for (SelectInst *fix : collect<SelectInst>(function)) {
    const auto *test = dyn_cast<FCmpInst>(fix->getCondition());
    if (!test || !is_contained({CmpInst::FCMP_UNO, CmpInst::FCMP_ORD}, test->getPredicate()) ||
        !match(test->getOperand(1), m_AnyZeroFP()))
      continue;
    const unsigned ifNan = test->getPredicate() == CmpInst::FCMP_UNO ? 1 : 2;
    Value *plain = fix->getOperand(3 - ifNan), *tested = test->getOperand(0);
    // LLVM may have moved the test to the half.
    if (match(fix->getOperand(ifNan), m_NaN()) &&
        (plain == tested || match(plain, m_FPExt(m_Specific(tested)))))
      fix->replaceUsesWithIf(plain, ignoresNanBits);
  }
}

} // namespace streamexecutor::compiler
