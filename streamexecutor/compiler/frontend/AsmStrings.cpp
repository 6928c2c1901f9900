#include "compiler/frontend/AsmStrings.h"

#include <clang/Basic/CharInfo.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace streamexecutor::compiler {
namespace {

constexpr char hiddenPercent = '`'; // PTX has no use for it.

} // namespace

void PercentHider::change(clang::Token &token, clang::Preprocessor &preprocessor) {
  namespace tok = clang::tok;
  if (token.isNot(tok::string_literal)) {
    isInTemplate_ =
        token.is(tok::kw_asm) ||
        (isInTemplate_ && token.isOneOf(tok::kw_volatile, tok::kw_inline, tok::l_paren));
    openPercent_ = nullptr;
  } else if (isInTemplate_ && token.getLiteralData()) {
    char *copy = preprocessor.getPreprocessorAllocator().Allocate<char>(token.getLength());
    std::copy_n(token.getLiteralData(), token.getLength(), copy);
    token.setLiteralData(copy);
    for (char &c : llvm::MutableArrayRef(copy, token.getLength())) {
      if (openPercent_ && clang::isAsciiIdentifierStart(c, true))
        *openPercent_ = hiddenPercent;
      if (c != '"')
        openPercent_ = c == '%' && !openPercent_ ? &c : nullptr;
    }
  }
}

void restorePercents(llvm::Function &function) {
  for (llvm::Instruction &instruction : instructions(function))
    if (auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction); call && call->isInlineAsm()) {
      const auto &old = *llvm::cast<llvm::InlineAsm>(call->getCalledOperand());
      std::string text = old.getAsmString();
      std::ranges::replace(text, hiddenPercent, '%');
      call->setCalledOperand(llvm::InlineAsm::get(old.getFunctionType(), text,
                                                  old.getConstraintString(), old.hasSideEffects()));
    }
}

} // namespace streamexecutor::compiler
