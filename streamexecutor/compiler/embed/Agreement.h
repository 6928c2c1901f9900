/// \file
/// A source is read once for each platform, with that platform's macros. One header must serve all.
#pragma once

#include "compiler/Declarations.h"

#include <llvm/Support/Error.h>

namespace streamexecutor::compiler::embed {

/// Adds `other` to `common`. Their kernels, variables and layouts must be the same, but only one
/// needs to use dynamic shared memory. The platforms' names are for the error.
llvm::Error mergeDeclarations(Declarations &common, llvm::StringRef commonPlatform,
                              const Declarations &other, llvm::StringRef otherPlatform);

} // namespace streamexecutor::compiler::embed
