/// \file
/// Turns a module into OpenCL C 1.2 for any driver, as OpenClAbi.h describes.
#pragma once

#include "compiler/Options.h"
#include "compiler/passes/Ir.h"

#include <streamexecutor/kit/CodeBundle.h>

namespace streamexecutor::compiler::opencl {

/// Fails with an UnsupportedError if the source has what OpenCL cannot run.
llvm::Error runBackEnd(const Options &options, Module &module, kit::CodeBundle &bundle);

} // namespace streamexecutor::compiler::opencl
