/// \file
/// Emits a warp's code block by block, with the branches that Frontiers.h describes.
///
/// Each block has a variable with the lanes that wait at it. A branch adds its lanes to those of
/// its targets, and jumps to the earliest block that has any.
///
///     if (c) A else B     waiting[A] = mask & c; waiting[B] = mask & ~c; goto waiting[A] ? A : B
///
/// Where every lane of a warp has a thread, a block may have a second copy for when all lanes are
/// active, which needs no mask. A branch in that copy first tests whether they all go one way.
#pragma once

#include "compiler/cpu/Geometry.h"
#include "compiler/cpu/Target.h"
#include "compiler/vector/WarpAnalysis.h"

namespace streamexecutor::compiler {

/// Fills `result`, which has the type of `source` and no body. Its values are in variables.
void emitWarpCode(Function &source, Function &result, const WarpAnalysis &analysis,
                  const Geometry &geometry, const Target &target);

} // namespace streamexecutor::compiler
