/// \file
/// What keeps a kernel from being vectorised. Each error is a clause, to follow "since".
#pragma once

#include "compiler/vector/WarpAnalysis.h"

namespace streamexecutor::compiler {

/// What the vectoriser has no form for.
llvm::Error checkInstructions(Function &function);

/// In a vector, the lanes that are together at a warp operation are all that take part. This finds
/// operations at which lanes may wait for others that are at a different one, as in
///
///     if (lane % 2) x = __shfl_sync(~0U, a, 0); else y = __shfl_sync(~0U, b, 1);
///
/// What it lets through is checked as the code runs.
llvm::Error checkMeetings(const WarpAnalysis &analysis, bool seesWarps);

} // namespace streamexecutor::compiler
