/// \file
/// nvcc takes `%laneid` in an asm statement for a name, and Clang for an operand with a bad
/// modifier. So such a percent sign is hidden from Clang, and put back in the IR.
#pragma once

#include <clang/Lex/Preprocessor.h>
#include <llvm/IR/Function.h>

namespace streamexecutor::compiler {

class PercentHider {
public:
  /// Takes each token that the parser is to get, in order.
  void change(clang::Token &token, clang::Preprocessor &preprocessor);

private:
  bool isInTemplate_ = false;
  char *openPercent_ = nullptr; ///< What follows it may be in the next literal.
};

void restorePercents(llvm::Function &function);

} // namespace streamexecutor::compiler
