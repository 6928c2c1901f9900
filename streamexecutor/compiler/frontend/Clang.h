/// \file
/// Sets Clang up for CUDA device code, and runs it.
#pragma once

#include "compiler/Options.h"

#include <clang/Frontend/FrontendAction.h>

namespace streamexecutor::compiler {

/// How the prelude is read, and with it the standard headers.
enum class Prelude {
  Precompiled, ///< As BuiltIn, from the file that precompilePrelude wrote.
  BuiltIn,     ///< With stand-ins for the few standard headers that kernels usually include.
  System,      ///< With the machine's own C and C++ headers.
};

bool canUsePrecompiledPrelude(const Options &options);

/// Gives whether it succeeded. Clang's warnings and errors are added to `log`.
bool runClang(const Options &options, llvm::StringRef text, Prelude prelude,
              clang::FrontendAction &action, std::string &log);

} // namespace streamexecutor::compiler
