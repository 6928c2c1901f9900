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

struct Dispatcher::Threads {
  tbb::task_arena arena;
  const std::shared_ptr<WorkerPool> pool = std::make_shared<WorkerPool>(getCoreCount());
};

unsigned getCoreCount() {
  static const auto count = static_cast<unsigned>(tbb::info::default_concurrency());
  return count;
}

Dispatcher::Dispatcher(WaiterSlot &waiter) noexcept : waiter_(waiter) {}

Dispatcher::~Dispatcher() {
  if (threads_)
    threads_->pool->stopWorkers();
}

bool Dispatcher::hasAllWorkers() const noexcept {
  return threads_ && threads_->pool->hasAllWorkers();
}

void Dispatcher::dispatch(std::uint64_t count, Split split, RangeFunction function,
                          const void *context) {
  if (!threads_) {
    threads_ = std::make_unique<Threads>();
    // A worker that has not started when the process ends holds the pool from oneTBB's own heap.
    noteReachable(threads_->pool.get());
  }
  // oneTBB would leave state of its own on a waiter's thread.
  if (split == Split::Brief || split == Split::BriefSelfContained || waiter_.isRunningCommands())
    return threads_->pool->run(threads_->arena, waiter_, split, count, function, context);
  threads_->pool->stopWorkers();
  const tbb::blocked_range<std::uint64_t> range(0, count);
  const auto body = [=](const auto &piece) { function(context, piece.begin(), piece.end()); };
  threads_->arena.execute([&] {
    if (split == Split::Even)
      tbb::parallel_for(range, body, tbb::static_partitioner());
    else
      tbb::parallel_for(range, body, tbb::auto_partitioner());
  });
}

void Dispatcher::run(std::uint64_t count, Split split, RangeFunction function,
                     const void *context) {
  if (!hasThreadSanitizer())
    return dispatch(count, split, function, context);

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
  dispatch(count, split, runOrdered, &job);
  noteAcquire(&job.context);
}

} // namespace streamexecutor::host
