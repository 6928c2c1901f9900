/// \file
/// Finds the parts of a kernel that predication must straighten, and cuts them into segments.
#pragma once

#include "compiler/opencl/waits/Divergence.h"

namespace streamexecutor::compiler::opencl {

/// Code that a thread runs with its own branches. It is one wait, or has none.
struct Segment {
  SmallVector<BasicBlock *> blocks;
  const Loop *endedLoop = nullptr; ///< The loop with waits whose latch is here.
};

/// All threads enter at the first block of the first segment, and all leave for `end`.
struct Region {
  std::vector<Segment> segments;
  BasicBlock *end;
};

/// Together they hold every wait that some threads may skip, and are as small as they can be.
std::vector<Region> findRegions(const Divergence &divergence);

} // namespace streamexecutor::compiler::opencl
