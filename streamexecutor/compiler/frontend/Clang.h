/// \file
/// Sets Clang up for CUDA device code, and runs it.
#pragma once

#include "compiler/Options.h"
#include "compiler/frontend/Headers.h"

#include <clang/Frontend/FrontendAction.h>

namespace streamexecutor::compiler {

bool canUsePrecompiledPrelude(const Options &options);

/// Gives whether it succeeded.
bool runClang(const Options &options, llvm::StringRef text, Prelude prelude,
              clang::FrontendAction &action, clang::DiagnosticConsumer &log);

} // namespace streamexecutor::compiler
