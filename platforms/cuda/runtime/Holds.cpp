#include "cuda/runtime/Holds.h"

#include <atomic>

namespace streamexecutor::cuda {

class Holds::Hold final : public plugin::PlatformHold {
public:
  explicit Hold(Holds &holds) : holds_(holds) {}
  ~Hold() override {
    if (counter_)
      holds_.release(counter_);
  }

  Error queueOn(CUstream stream) {
    auto counter = holds_.takeCounter();
    if (!counter)
      return counter.takeError();
    counter_ = *counter;
    // With unified addressing, mapped memory has one address on the host and the device.
    return cu.StreamWaitValue32(stream, reinterpret_cast<CUdeviceptr>(counter_), *counter_ + 1,
                                CU_STREAM_WAIT_VALUE_GEQ);
  }

private:
  Holds &holds_;
  std::uint32_t *counter_ = nullptr;
};

Expected<std::unique_ptr<plugin::PlatformHold>> Holds::hold(CUstream stream) {
  auto hold = std::make_unique<Hold>(*this);
  if (Error error = hold->queueOn(stream))
    return error;
  return hold;
}

Expected<std::uint32_t *> Holds::takeCounter() {
  constexpr std::size_t batch = 16384;
  const std::lock_guard counting(newHolds_);
  std::unique_lock lock(mutex_);
  while (freeCounters_.empty()) {
    lock.unlock();
    void *block = nullptr;
    if (Error error =
            cu.MemHostAlloc(&block, batch * sizeof(std::uint32_t), CU_MEMHOSTALLOC_DEVICEMAP))
      return error;
    lock.lock();
    freeCounters_.reserve(counterCount_ + batch);
    counterCount_ += batch;
    for (std::uint32_t &counter : std::span(static_cast<std::uint32_t *>(block), batch)) {
      counter = 0;
      freeCounters_.push_back(&counter);
    }
  }
  std::uint32_t *counter = freeCounters_.back();
  freeCounters_.pop_back();
  return counter;
}

std::shared_lock<std::shared_mutex> Holds::tryExcludeHolds() {
  std::shared_lock exclusion(newHolds_, std::try_to_lock);
  const std::lock_guard lock(mutex_);
  if (exclusion && freeCounters_.size() != counterCount_)
    exclusion.unlock();
  return exclusion;
}

void Holds::release(std::uint32_t *counter) {
  std::atomic_ref(*counter).fetch_add(1);
  const std::lock_guard lock(mutex_);
  freeCounters_.push_back(counter);
}

} // namespace streamexecutor::cuda
