/// \file
/// The registers that one function's PTX can name. Each is a local variable. One that an asm
/// statement declares outside any braces of its own lasts for the statements after it.
#pragma once

#include "compiler/passes/Ir.h"

#include <llvm/ADT/StringMap.h>

namespace streamexecutor::compiler::assembly {

class Registers {
public:
  explicit Registers(Function &function) : function_(&function) {}

  void openScope() { scopes_.emplace_back(); }
  void closeScope();
  void declare(StringRef name, Type *type);
  /// Null if none has that name.
  AllocaInst *find(StringRef name) const;

  /// Those of the asm statement at hand: %0, %1 and so on.
  void setOperands(SmallVector<AllocaInst *> operands) { operands_ = std::move(operands); }

private:
  Function *function_;
  std::vector<StringMap<AllocaInst *>> scopes_{1};
  SmallVector<AllocaInst *> operands_;
};

/// A local variable that starts as zero, since PTX may read a register that it has not written.
AllocaInst *addRegister(Function &function, Type *type);

} // namespace streamexecutor::compiler::assembly
