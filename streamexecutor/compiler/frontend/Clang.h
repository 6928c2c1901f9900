/// \file
/// Sets Clang up for CUDA device code, and runs it.
#pragma once

#include "compiler/Options.h"
#include "compiler/frontend/Headers.h"

#include <clang/Frontend/FrontendAction.h>

#include <map>

namespace streamexecutor::compiler {

bool canUsePrecompiledPrelude(const Options &options);

struct SourceText {
  std::string main;
  std::map<std::string, std::string> headers{}; ///< By path, those that differ from their files.
};

/// Gives whether it succeeded.
bool runClang(const Options &options, const SourceText &text, Prelude prelude,
              clang::FrontendAction &action, clang::DiagnosticConsumer &log);

} // namespace streamexecutor::compiler
