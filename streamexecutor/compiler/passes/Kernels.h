/// \file
/// The first step of every back end, which settles what a module shows to the outside.
#pragma once

#include "compiler/passes/Ir.h"
#include <streamexecutor/kit/CodeBundle.h>

namespace streamexecutor::compiler {

/// Leaves only the bundle's symbols visible, and gives each kernel's to a copy of its function.
SmallVector<Function *> takeKernels(Module &module, const kit::CodeBundle &bundle);

} // namespace streamexecutor::compiler
