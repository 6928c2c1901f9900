/// \file
/// Takes a module from the front end to optimised kernels that call nothing which OpenCL lacks.
#pragma once

#include "compiler/Options.h"
#include "compiler/opencl/Failures.h"
#include "compiler/opencl/Variables.h"
#include "compiler/passes/Pipeline.h"

namespace streamexecutor::compiler::opencl {

/// A module on its way to OpenCL C.
struct Program {
  SmallVector<Function *> kernels; ///< In the bundle's order.
  Variables variables;
  FailureSites failures;
  Refusals refusals{"OpenCL"};
};

llvm::Expected<Program> prepareProgram(const Options &options, TargetMachine &machine,
                                       Module &module, kit::CodeBundle &bundle);

} // namespace streamexecutor::compiler::opencl
