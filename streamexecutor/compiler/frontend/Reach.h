/// \file
/// Follows calls and other references through a module.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>

namespace streamexecutor::compiler {

/// The roots, and the functions and other constants that they lead to.
inline llvm::SetVector<const llvm::Constant *>
findReachedFrom(llvm::ArrayRef<const llvm::Constant *> roots) {
  llvm::SetVector<const llvm::Constant *> reached(roots.begin(), roots.end());
  const auto addOperands = [&](const llvm::User &user) {
    for (const llvm::Value *operand : user.operands())
      if (const auto *constant = llvm::dyn_cast<llvm::Constant>(operand);
          constant && !llvm::isa<llvm::ConstantData>(constant))
        reached.insert(constant);
  };
  for (std::size_t i = 0; i < reached.size(); ++i)
    if (const auto *function = llvm::dyn_cast<llvm::Function>(reached[i]))
      llvm::for_each(instructions(*function), addOperands);
    else
      addOperands(*reached[i]);
  return reached;
}

} // namespace streamexecutor::compiler
