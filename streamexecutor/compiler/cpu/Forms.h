/// \file
/// Chooses and makes the forms of a kernel: a warp as a vector, or a thread at a time.
#pragma once

#include "compiler/Options.h"
#include "compiler/cpu/Target.h"
#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler {

/// Replaces a prepared kernel with its KernelCode, for the options' block or else for any. It gives
/// the rest of a sentence about the kernel that says what was made, and why.
std::string buildForms(const Options &options, Function &kernel, const Target &target);

} // namespace streamexecutor::compiler
