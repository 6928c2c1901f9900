/// \file
/// Lets an instruction use the device library, for what that already has. Clang emits only the
/// functions that a source uses, so the uses are gathered and compiled as a small source of their
/// own.
#pragma once

#include "compiler/Options.h"
#include "compiler/passes/Ir.h"

#include <map>

namespace streamexecutor::compiler::assembly {

class Library {
public:
  /// `expression` is CUDA C++ on the arguments, which are a, b, c and d. Integers are unsigned
  /// there, and pointers are to void.
  Value *emit(Builder &ir, const Twine &expression, Type *result, ArrayRef<Value *> arguments);

  /// Defines the functions that `emit` has called.
  llvm::Error link(const Options &options, Module &module) const;

private:
  std::map<std::string, Function *> functions_; ///< By their text.
  std::string source_;
};

} // namespace streamexecutor::compiler::assembly
