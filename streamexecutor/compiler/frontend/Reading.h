/// \file
/// One run of Clang over a source. It does not look into the bodies of host functions.
#pragma once

#include "compiler/Unit.h"
#include "compiler/frontend/Clang.h"
#include "compiler/frontend/Includes.h"
#include "compiler/frontend/Triage.h"

namespace streamexecutor::compiler {

struct Reading {
  Unit unit; ///< It has no module if there are problems.
  std::vector<Problem> problems;
  std::string messages; ///< All of them, warnings too.
  Includes includes;
  bool hasHostCode = false;
  /// Positions of functions that the code calls, though their bodies were left out.
  std::vector<std::size_t> neededBodies;
};

/// Leaves out what `triage` says. If there are problems and no triage yet, this makes one.
Reading readSource(const Options &options, const SourceText &text, Prelude prelude,
                   bool passesOverMissingHeaders, std::optional<Triage> &triage,
                   llvm::LLVMContext &context);

} // namespace streamexecutor::compiler
