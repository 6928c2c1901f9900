/// \file
/// Lets code for one shape, which is loaded apart, use the variables and functions of its module.
///
///     @counter        context->exports[3]
#pragma once

#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler {

/// Adds the table of all that the kernels name and cannot have a copy of.
void addExportTable(Module &module, ArrayRef<Function *> kernels);

/// A copy with the kernels, the table and the constants. All else is only declared.
std::unique_ptr<Module> cloneForSpecializing(const Module &module, ArrayRef<Function *> kernels);

/// For a function in such a copy.
void importFromTable(Function &function);

} // namespace streamexecutor::compiler
