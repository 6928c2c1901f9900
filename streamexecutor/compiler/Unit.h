/// \file
/// What the front end gives a back end, and its stored form.
#pragma once

#include "compiler/Declarations.h"

#include <streamexecutor/kit/CodeBundle.h>

#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>

namespace streamexecutor::compiler {

struct Unit {
  /// Unoptimised, for nvptx64. Each of the bundle's symbols is a constant here, which holds the
  /// address of its kernel, function or variable.
  std::unique_ptr<llvm::Module> module;
  /// A kernel's `value` is its __launch_bounds__ or zero, and a variable's is its size.
  kit::CodeBundle bundle;
  /// What --describe or --measure prints.
  std::string description;
  Declarations declarations{}; ///< Only for --embed.
};

std::string writeBitcode(const llvm::Module &module);
/// A unit with no symbols.
llvm::Expected<Unit> readBitcode(llvm::StringRef bitcode, llvm::LLVMContext &context);

/// Each object is a packed bundle with bitcode.
llvm::Expected<Unit> linkUnits(llvm::ArrayRef<std::string> objects, llvm::LLVMContext &context);

} // namespace streamexecutor::compiler
