/// \file
/// Turns a crash, or a source that takes too much time or memory, into a message and an exit.
#pragma once

#include "compiler/Options.h"

namespace streamexecutor::compiler {

enum class Phase { FrontEnd, BackEnd };

/// Gives what `work` does. It runs on a stack deep enough for an expression of 100,000 terms.
int runGuarded(llvm::function_ref<int()> work);

/// Applies the phase's limits from now on. `source` is the name for messages.
void enterPhase(Phase phase, const Options &options, llvm::StringRef source);

} // namespace streamexecutor::compiler
