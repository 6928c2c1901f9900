/// \file
/// Branches, loops and jumps. Every loop has a counter that nothing else changes.
#pragma once

#include "Context.h"

namespace streamexecutor::random {

bool writeIf(Context &c);
bool writeSwitch(Context &c);
bool writeLoop(Context &c);
/// A loop that one thread of the block, or of each warp, runs alone.
bool writeLoneLaneLoop(Context &c);
bool writeLoopsWithGoto(Context &c);
/// A break, continue or goto under a condition.
bool writeJump(Context &c);
bool writeReturn(Context &c);

} // namespace streamexecutor::random
