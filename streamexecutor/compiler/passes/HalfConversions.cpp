#include "compiler/passes/HalfConversions.h"

#include <llvm/IR/PatternMatch.h>

namespace streamexecutor::compiler {
namespace {

void replaceBody(Function *function, Intrinsic::ID conversion) {
  if (!function)
    return;
  function->dropAllReferences();
  Builder ir(BasicBlock::Create(function->getContext(), "", function));
  ir.CreateRet(ir.CreateIntrinsic(conversion, {ir.getFloatTy()}, {function->getArg(0)}));
}

bool ignoresNanBits(const Use &use) {
  const auto *call = dyn_cast<IntrinsicInst>(use.getUser());
  return call ? is_contained({Intrinsic::fma, Intrinsic::fmuladd}, call->getIntrinsicID())
              : isa<BinaryOperator, FCmpInst>(use.getUser());
}

} // namespace

void useHalfInstructions(Module &module) {
  replaceBody(module.getFunction("_ZN4__se9widenFp16Et"), Intrinsic::convert_from_fp16);
  replaceBody(module.getFunction("_ZN4__se12narrowToFp16Ef"), Intrinsic::convert_to_fp16);
}

void skipUnseenNanFixes(Function &function) {
  using namespace PatternMatch;
  for (SelectInst *fix : collect<SelectInst>(function)) {
    const auto *test = dyn_cast<FCmpInst>(fix->getCondition());
    if (!test || !is_contained({CmpInst::FCMP_UNO, CmpInst::FCMP_ORD}, test->getPredicate()) ||
        !match(test->getOperand(1), m_AnyZeroFP()))
      continue;
    const unsigned ifNan = test->getPredicate() == CmpInst::FCMP_UNO ? 1 : 2;
    Value *plain = fix->getOperand(3 - ifNan);
    if (plain == test->getOperand(0) && match(fix->getOperand(ifNan), m_NaN()))
      fix->replaceUsesWithIf(plain, ignoresNanBits);
  }
}

} // namespace streamexecutor::compiler
