/// \file
/// Makes PTX, for CUDA files that NVRTC cannot read. If the front end has used the toolkit's
/// headers, the code already has the GPU's own operations, and needs only NVIDIA's math library.
/// OwnLibrary.h serves where there is no toolkit.
///
/// In the bundle, a kernel's or variable's `symbol` is its name in the PTX, and a function's is
/// that of a variable which holds its address. An object's `extra` has a line for each symbol that
/// no other may define.
#pragma once

#include "compiler/Options.h"
#include "compiler/passes/Ir.h"

#include <streamexecutor/kit/CodeBundle.h>

namespace streamexecutor::compiler {

llvm::Error runPtxBackEnd(const Options &options, Module &module, kit::CodeBundle &bundle);

} // namespace streamexecutor::compiler
