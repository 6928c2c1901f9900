#pragma once

#include <cstdint>
#include <functional>

namespace streamexecutor::random {

struct SeedRange {
  std::uint64_t first = 0;
  std::uint64_t count = 0;
};

struct WorkerLimits {
  /// The most seeds that one process checks.
  static constexpr unsigned maxBatch = 100;

  unsigned batch = 20;
  unsigned jobs = 1;
  unsigned timeoutSeconds = 300;
};

/// Calls `check` on batches of the seeds, each in a child process, and sums the failures that it
/// counts. A batch that crashes or hangs is tried again a seed at a time, and the culprit reported.
/// The caller must have started no platform, since those do not survive a fork.
std::uint64_t checkInWorkers(SeedRange seeds, const WorkerLimits &limits,
                             const std::function<unsigned(SeedRange)> &check);

} // namespace streamexecutor::random
