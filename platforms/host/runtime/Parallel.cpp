// TSan cannot see the synchronisation inside libtbb, and would report races in TBB's templates. So
// this file is never instrumented for it, and states the order that parallel_for guarantees.
#include "host/runtime/Parallel.h"

#include "host/Sanitizers.h"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/partitioner.h>

namespace streamexecutor::host {

unsigned getCoreCount() { return static_cast<unsigned>(tbb::info::default_concurrency()); }

void runInParallel(std::uint64_t count, Split split, RangeFunction function, const void *context) {
  using Range = tbb::blocked_range<std::uint64_t>;
  std::uint64_t started = 0;
  std::uint64_t finished = 0;
  const auto body = [&](const Range &piece) {
    noteAcquire(&started);
    function(context, piece.begin(), piece.end());
    noteRelease(&finished);
  };
  noteRelease(&started);
  if (split == Split::Even)
    tbb::parallel_for(Range(0, count), body, tbb::static_partitioner());
  else
    tbb::parallel_for(Range(0, count), body, tbb::auto_partitioner());
  noteAcquire(&finished);
}

} // namespace streamexecutor::host
