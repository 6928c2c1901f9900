/// \file
/// CUDA C++ to LLVM IR, by Clang. It passes over host code: see Reading.h and Triage.h.
#pragma once

#include "compiler/Options.h"
#include "compiler/Unit.h"

namespace streamexecutor::compiler {

/// The error's text is Clang's messages.
llvm::Expected<Unit> runFrontEnd(const Options &options, llvm::StringRef text,
                                 llvm::LLVMContext &context);

/// Writes the prelude, already parsed, to the options' output. That saves a third of a small
/// kernel's time, if the file is in share/streamexecutor beside se-compile's folder.
llvm::Error precompilePrelude(const Options &options);

} // namespace streamexecutor::compiler
