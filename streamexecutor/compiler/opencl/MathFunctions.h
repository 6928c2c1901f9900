/// \file
/// Gives math to the driver's own library.
///
///     nearbyintf(x)           rint(x)
///     sincosf(x, s, c)        *s = sin(x); *c = cos(x)
#pragma once

#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler::opencl {

/// Whether useMathBuiltins knows this function of the C library.
bool isMathFunction(StringRef name);

/// Replaces the bodies of the device library's functions for which OpenCL has something quicker.
void replaceLibraryBodies(Module &module);

/// Replaces calls to the C library, and to LLVM's intrinsics of the same names.
void useMathBuiltins(Function &function, bool fastMath);

} // namespace streamexecutor::compiler::opencl
