/// \file
/// From a unit to a shared object for the CPU. docs/compiler.md describes the stages.
#pragma once

#include "compiler/Options.h"
#include "compiler/passes/Ir.h"
#include <streamexecutor/kit/CodeBundle.h>

namespace streamexecutor::compiler {

/// Sets the bundle's format, code and extra, as CpuAbi.h describes them. It uses up the module.
llvm::Error runCpuBackEnd(const Options &options, Module &module, kit::CodeBundle &bundle);

} // namespace streamexecutor::compiler
