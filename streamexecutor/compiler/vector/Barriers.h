/// \file
/// Turns a warp's code into a block's. The code from the start, and that from each barrier, up to
/// the next barriers, is copied into a loop over the warps that are waiting there.
///
///     A; suspend; B           for each warp: A; for each warp that has not returned: B
///
/// When a round leaves all warps at one barrier, its loop comes next. Otherwise the runtime
/// chooses, or reports that the barrier can never complete.
#pragma once

#include "compiler/cpu/Geometry.h"

namespace streamexecutor::compiler {

/// Gives all of the Code but its function and whether it sees warps.
Code runVectorsInTurn(Function &function, const Geometry &geometry, std::uint64_t privateBytes);

} // namespace streamexecutor::compiler
