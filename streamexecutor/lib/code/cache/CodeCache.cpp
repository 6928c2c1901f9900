#include "code/cache/CodeCache.h"

#include <algorithm>
#include <list>
#include <set>

namespace streamexecutor::detail {
namespace {

class MemoryCache {
public:
  std::optional<CompiledCode> load(const Hash &key) {
    const Lock lock(mutex_);
    const auto found = std::ranges::find(entries_, key, &Entry::first);
    if (found == entries_.end())
      return std::nullopt;
    entries_.splice(entries_.begin(), entries_, found);
    return found->second;
  }

  void store(const Hash &key, const CompiledCode &compiled) {
    constexpr std::size_t maxBytes = std::size_t{64} << 20;
    constexpr std::size_t maxEntries = 1024;
    const Lock lock(mutex_);
    entries_.emplace_front(key, compiled);
    bytes_ += compiled.bytes.size();
    for (; bytes_ > maxBytes || entries_.size() > maxEntries; entries_.pop_back())
      bytes_ -= entries_.back().second.bytes.size();
  }

private:
  using Entry = std::pair<Hash, CompiledCode>;
  Mutex mutex_;
  std::list<Entry> entries_ SE_GUARDED_BY(mutex_); ///< The last used is first.
  std::size_t bytes_ SE_GUARDED_BY(mutex_) = 0;
};

/// Makes other threads that want the same key wait.
class KeyLock {
public:
  explicit KeyLock(const Hash &key) : key_(key) {
    Lock lock(shared_.mutex);
    while (!shared_.held.insert(key_).second)
      shared_.released.wait(lock);
  }
  KeyLock(const KeyLock &) = delete;
  ~KeyLock() {
    const Lock lock(shared_.mutex);
    shared_.held.erase(key_);
    shared_.released.notify_all();
  }

private:
  struct Shared {
    Mutex mutex;
    Condition released;
    std::set<Hash> held SE_GUARDED_BY(mutex);
  };
  static inline Shared &shared_ = *new Shared;
  Hash key_;
};

} // namespace

Error useCompiledCode(DriverDevice &device, const BuildStep &step,
                      const std::function<Error(const CompiledCode &)> &use) {
  static MemoryCache &memory = *new MemoryCache;
  const auto start = Clock::now();
  const auto report = [&](bool cacheHit) {
    ++(cacheHit ? device.cacheHits : device.compilations);
    if (device.reporter)
      device.reporter->reportCompile(device, step.name, cacheHit, start);
  };
  const DiskCache disk = DiskCache::fromEnvironment();

  std::optional<KeyLock> lock;
  if (step.key) {
    lock.emplace(*step.key);
    std::optional<CompiledCode> cached = disk.load(*step.key);
    if (!cached)
      cached = memory.load(*step.key);
    if (cached && !use(*cached)) {
      report(true);
      return Error::success();
    }
  }

  const Expected<CompiledCode> built = step.build();
  report(false);
  if (!built)
    return built.takeError();
  if (Error error = use(*built))
    return error;
  if (step.key && !disk.store(*step.key, *built))
    memory.store(*step.key, *built);
  return Error::success();
}

} // namespace streamexecutor::detail
