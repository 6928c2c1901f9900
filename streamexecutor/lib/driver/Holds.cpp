#include "driver/DriverDevice.h"

namespace streamexecutor::detail {

bool Holds::mayDisposalWait() const noexcept {
  const DeviceInfo &info = device_.info;
  return info.kind == DeviceKind::GPU ||
         (info.kind != DeviceKind::CPU && !info.has(Capability::HostAddressable));
}

Expected<SeHold *> Holds::hold(SeStream *stream) noexcept {
  Lock lock(mutex_);
  while (disposingThreads_ > 0)
    disposed_.wait(lock);
  ++count_;
  lock.unlock();
  SeHold *hold = nullptr;
  const SeStatus status = device_.api.device.holdStream(device_.handle, stream, &hold);
  if (Error error = device_.check(status, "holding a stream")) {
    release(nullptr);
    return error;
  }
  return hold;
}

void Holds::release(SeHold *hold) noexcept {
  if (hold)
    device_.api.device.releaseHold(device_.handle, hold);
  const Lock lock(mutex_);
  if (--count_ == 0 && device_.api.stream.endHolds)
    device_.api.stream.endHolds(device_.handle);
}

void Holds::dispose(std::function<void()> call) noexcept {
  if (!mayDisposalWait())
    return call ? call() : void();
  std::vector<std::function<void()>> due;
  Lock lock(mutex_);
  if (isAnyHeld()) {
    if (call)
      runWithReserve([&] {
        mutex_.assumeHeld();
        overdue_.push_back(std::move(call));
      });
    return;
  }
  due.swap(overdue_);
  ++disposingThreads_;
  lock.unlock();
  if (call)
    call();
  for (const std::function<void()> &overdue : due)
    overdue();
  lock.lock();
  --disposingThreads_;
  disposed_.notify_all();
}

} // namespace streamexecutor::detail
