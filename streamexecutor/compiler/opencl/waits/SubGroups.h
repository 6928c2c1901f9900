/// \file
/// Warp operations for a device whose sub-groups are warps. As in Exchange.h, all of a block's
/// threads run each one together, so no lane of a sub-group is missing.
///
///     y = __shfl_down_sync(~0U, x, 4);        y = lane < 28 ? sub_group_rotate(x, 4) : x;
///
/// sub_group_shuffle is not used. With 32 lanes, Intel's driver takes many times as long over it as
/// over local memory, while a rotation by a constant is a few instructions.
#pragma once

#include "compiler/opencl/waits/Distances.h"
#include "compiler/passes/Pipeline.h"

namespace streamexecutor::compiler::opencl {

/// Whether the wait is a vote, or a shuffle that emitSubGroupShuffle can do.
bool suitsSubGroups(const CallInst &wait);

/// Shows the driver that `threadIdx.x % 32` is the lane, and that a sub-group shares `threadIdx.x /
/// 32`. It would otherwise gather and scatter for them. For a kernel whose waits have been lowered.
void revealWarps(TargetMachine &machine, Function &kernel);

Value *emitSubGroupBallot(Builder &ir, Value *condition);
/// Null unless the lanes read one lane, or at a few distances.
Value *emitSubGroupShuffle(Builder &ir, Value *word, ArrayRef<Distance> distances);

} // namespace streamexecutor::compiler::opencl
