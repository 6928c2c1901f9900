#include "cuda/batching/BatcherRegistry.h"

#include "cuda/batching/Batcher.h"

#include <unistd.h>

#include <cstdlib>

namespace streamexecutor::cuda {

BatcherRegistry::BatcherRegistry() : process_(getpid()) { std::atexit(flushAtExit); }

void BatcherRegistry::add(const std::shared_ptr<Batcher> &batcher) {
  const std::lock_guard lock(mutex_);
  batchers_.insert(batcher);
}

void BatcherRegistry::remove(const std::shared_ptr<Batcher> &batcher) {
  const std::lock_guard lock(mutex_);
  batchers_.erase(batcher);
}

std::shared_ptr<Batcher> BatcherRegistry::getNext(const std::shared_ptr<Batcher> &previous) const {
  const std::lock_guard lock(mutex_);
  const auto next = batchers_.upper_bound(previous);
  return next == batchers_.end() ? nullptr : *next;
}

/// The core waits for queued work at exit, but static destructors may launch more after that. The
/// timer must not be left to call a driver that is shutting down.
void BatcherRegistry::flushAtExit() {
  BatcherRegistry &registry = get();
  // A forked child has no use of the driver, and its copies of the locks may be taken for good.
  if (getpid() != registry.process_)
    return;
  registry.isExiting_ = true;
  registry.forEach([](Batcher &batcher) { batcher.flush(); });
}

} // namespace streamexecutor::cuda
