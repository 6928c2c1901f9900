#include "compile/ProductCache.h"

#include "trace/CompileSpan.h"

#include <algorithm>
#include <condition_variable>
#include <list>
#include <mutex>
#include <set>

namespace streamexecutor::detail {
namespace {

class MemoryCache {
public:
  std::optional<Product> load(const Hash &key) {
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::find(entries_, key, &Entry::first);
    if (found == entries_.end())
      return std::nullopt;
    entries_.splice(entries_.begin(), entries_, found);
    return found->second;
  }

  void store(const Hash &key, const Product &product) {
    constexpr std::size_t maxBytes = std::size_t{64} << 20;
    constexpr std::size_t maxEntries = 1024;
    const std::lock_guard lock(mutex_);
    entries_.emplace_front(key, product);
    bytes_ += product.bytes.size();
    for (; bytes_ > maxBytes || entries_.size() > maxEntries; entries_.pop_back())
      bytes_ -= entries_.back().second.bytes.size();
  }

private:
  using Entry = std::pair<Hash, Product>;
  std::mutex mutex_;
  std::list<Entry> entries_; ///< The last used is first.
  std::size_t bytes_ = 0;
};

/// Makes other threads that want the same key wait.
class KeyLock {
public:
  explicit KeyLock(const Hash &key) : key_(key) {
    std::unique_lock lock(shared_.mutex);
    shared_.released.wait(lock, [&] { return shared_.held.insert(key_).second; });
  }
  KeyLock(const KeyLock &) = delete;
  ~KeyLock() {
    const std::lock_guard lock(shared_.mutex);
    shared_.held.erase(key_);
    shared_.released.notify_all();
  }

private:
  struct Shared {
    std::mutex mutex;
    std::condition_variable released;
    std::set<Hash> held;
  };
  static Shared &getShared() {
    static Shared &shared = *new Shared;
    return shared;
  }

  Shared &shared_ = getShared();
  Hash key_;
};

} // namespace

Error useProduct(DeviceImpl &device, const BuildStep &step,
                 const std::function<Error(const Product &)> &use) {
  static MemoryCache &memory = *new MemoryCache;
  const auto start = std::chrono::steady_clock::now();
  const DiskCache disk = DiskCache::fromEnvironment();

  std::optional<KeyLock> lock;
  if (step.key) {
    lock.emplace(*step.key);
    std::optional<Product> cached = disk.load(*step.key);
    if (!cached)
      cached = memory.load(*step.key);
    if (cached && !use(*cached)) {
      reportCompile(device, step.name, true, start);
      return Error::success();
    }
  }

  const Expected<Product> built = step.build();
  reportCompile(device, step.name, false, start);
  if (!built)
    return built.takeError();
  if (Error error = use(*built))
    return error;
  if (step.key && !disk.store(*step.key, *built))
    memory.store(*step.key, *built);
  return Error::success();
}

} // namespace streamexecutor::detail
