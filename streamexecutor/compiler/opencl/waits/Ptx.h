/// \file
/// On NVIDIA's driver, barriers and warp operations are the GPU's own instructions. They allow all
/// that CUDA does, so the control flow stays as it is.
///
///     y = shuffle(mask, x, lane);     asm("shfl.sync.idx.b32 y, x, lane, 31, mask;");
#pragma once

#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler::opencl {

Function *copyWithPtx(Function &kernel);

} // namespace streamexecutor::compiler::opencl
