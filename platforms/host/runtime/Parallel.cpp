// TSan cannot see the synchronisation inside libtbb, and would report races in TBB's templates. So
// this file and Crew.cpp are never instrumented for it, and state the order that they guarantee.
#include "host/runtime/Parallel.h"

#include "host/Sanitizers.h"
#include "host/runtime/Crew.h"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/partitioner.h>

namespace streamexecutor::host {
namespace {

/// What one stream's thread shares its work with.
class Workers {
public:
  /// A helper that has not started when the process ends holds the crew from oneTBB's own heap.
  Workers() { noteReachable(crew_.get()); }
  Workers(const Workers &) = delete;
  Workers &operator=(const Workers &) = delete;
  ~Workers() { crew_->dismiss(); }

  void run(std::uint64_t count, Split split, RangeFunction function, const void *context) {
    if (split == Split::Brief)
      return crew_->run(arena_, count, function, context);
    crew_->dismiss();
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
  const std::shared_ptr<Crew> crew_ = std::make_shared<Crew>(getCoreCount());
};

} // namespace

unsigned getCoreCount() {
  static const auto count = static_cast<unsigned>(tbb::info::default_concurrency());
  return count;
}

void runInParallel(std::uint64_t count, Split split, RangeFunction function, const void *context) {
  static thread_local Workers workers;
  if (!hasThreadSanitizer())
    return workers.run(count, split, function, context);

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
  workers.run(count, split, runOrdered, &job);
  noteAcquire(&job.context);
}

} // namespace streamexecutor::host
