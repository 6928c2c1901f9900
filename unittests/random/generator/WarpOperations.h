/// \file
/// Shuffles, votes and matches. Each names just the lanes that reach it, and reads no other.
#pragma once

#include "Context.h"

namespace streamexecutor::random {

bool writeShuffle(Context &c);
bool writeVote(Context &c);
/// Passes values through shared memory, with only __syncwarp between them.
bool writeWarpExchange(Context &c);
/// Divergent code whose lanes are known from a ballot or a match.
bool writeMaskedBranch(Context &c);

} // namespace streamexecutor::random
