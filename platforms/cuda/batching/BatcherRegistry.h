/// \file
/// The Batchers of every stream that the plugin has made, on all devices.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <set>

namespace streamexecutor::cuda {

class Batcher;

class BatcherRegistry {
public:
  /// The process's one registry, which is never destroyed. The first call comes after the driver
  /// has started, so that at exit all is flushed before the driver shuts down.
  static BatcherRegistry &get() {
    static auto *const registry = new BatcherRegistry;
    return *registry;
  }

  void add(const std::shared_ptr<Batcher> &batcher);
  void remove(const std::shared_ptr<Batcher> &batcher);

  /// Calls `use(Batcher &)` for each that is registered throughout, and perhaps for others. It
  /// holds no lock meanwhile, and allocates nothing.
  void forEach(auto use) const {
    for (std::shared_ptr<Batcher> batcher; (batcher = getNext(batcher));)
      use(*batcher);
  }

  /// Once the process is exiting, no launch may be held.
  bool isExiting() const { return isExiting_.load(std::memory_order_relaxed); }

private:
  BatcherRegistry();
  std::shared_ptr<Batcher> getNext(const std::shared_ptr<Batcher> &previous) const;
  static void flushAtExit();

  const int process_;
  std::atomic<bool> isExiting_ = false;
  mutable std::mutex mutex_;
  std::set<std::shared_ptr<Batcher>> batchers_;
};

} // namespace streamexecutor::cuda
