// TSan cannot see the synchronisation inside libtbb, and would report races in TBB's templates. So
// this file and WorkerPool.cpp are never instrumented for it, and state the order that they
// guarantee.
#include "host/runtime/Parallel.h"

#include "host/runtime/Sanitizers.h"
#include "host/runtime/WorkerPool.h"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/partitioner.h>

namespace streamexecutor::host {
namespace {

/// Hands the work of one stream's thread to a worker pool or to oneTBB's scheduler.
class Dispatcher {
public:
  /// A worker that has not started when the process ends holds the pool from oneTBB's own heap.
  Dispatcher() { noteReachable(pool_.get()); }
  Dispatcher(const Dispatcher &) = delete;
  Dispatcher &operator=(const Dispatcher &) = delete;
  ~Dispatcher() { pool_->stopWorkers(); }

  void run(std::uint64_t count, Split split, RangeFunction function, const void *context) {
    if (split == Split::Brief)
      return pool_->run(arena_, count, function, context);
    pool_->stopWorkers();
    const tbb::blocked_range<std::uint64_t> range(0, count);
    const auto body = [=](const auto &piece) { function(context, piece.begin(), piece.end()); };
    arena_.execute([&] {
      if (split == Split::Even)
        tbb::parallel_for(range, body, tbb::static_partitioner());
      else
        tbb::parallel_for(range, body, tbb::auto_partitioner());
    });
  }

private:
  tbb::task_arena arena_;
  const std::shared_ptr<WorkerPool> pool_ = std::make_shared<WorkerPool>(getCoreCount());
};

} // namespace

unsigned getCoreCount() {
  static const auto count = static_cast<unsigned>(tbb::info::default_concurrency());
  return count;
}

void runInParallel(std::uint64_t count, Split split, RangeFunction function, const void *context) {
  static thread_local Dispatcher dispatcher;
  if (!hasThreadSanitizer())
    return dispatcher.run(count, split, function, context);

  struct Job {
    RangeFunction function;
    const void *context;
  } job{function, context};
  const RangeFunction runOrdered = [](const void *argument, std::uint64_t from, std::uint64_t to) {
    auto &own = *static_cast<Job *>(const_cast<void *>(argument));
    noteAcquire(&own.function);
    own.function(own.context, from, to);
    noteRelease(&own.context);
  };
  noteRelease(&job.function);
  dispatcher.run(count, split, runOrdered, &job);
  noteAcquire(&job.context);
}

} // namespace streamexecutor::host
