/// \file
/// Keeps the values that a warp needs after a barrier, since other warps run meanwhile.
///
/// An index or address is computed again where it is used. Any other value is stored in the warp's
/// frame when it is made, and loaded where it is used.
///
///     x = a[i]; suspend; b[i] = x         frame.x = a[i]; suspend; b[warp * 32 + lane] = frame.x
#pragma once

#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler {

/// `resumes` are the blocks at which code goes on after a barrier. Afterwards no value flows into
/// one. It gives the size of a frame.
std::uint64_t keepValuesInFrames(Function &function, ArrayRef<BasicBlock *> resumes);

} // namespace streamexecutor::compiler
