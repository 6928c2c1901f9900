#include "stream/EventPool.h"

#include "support/Process.h"

#include <mutex>

namespace streamexecutor::detail {

void PooledEvent::Return::operator()(SeEvent *event) const noexcept {
  device->events->giveBack(event, timed);
}

Expected<bool> PooledEvent::query() const noexcept {
  const DeviceImpl &device = getDevice();
  std::uint32_t done = 0;
  if (Error error =
          device.check(device.api.device.queryEvent(device.handle, get(), &done), "queued work"))
    return error;
  return done != 0;
}

Error PooledEvent::wait() const noexcept {
  const DeviceImpl &device = getDevice();
  if (const auto block = device.api.stream.blockOnEvent)
    if (const SeStatus status = block(device.handle, get()); status != SE_UNSUPPORTED)
      return device.check(status, "queued work");
  for (Backoff backoff;; backoff.pause())
    if (const Expected<bool> done = query(); !done || *done)
      return done.takeError();
}

Expected<std::int64_t> PooledEvent::getElapsedSince(const PooledEvent &start) const noexcept {
  const DeviceImpl &device = getDevice();
  std::int64_t nanoseconds = 0;
  if (Error error = device.check(
          device.api.stream.getElapsed(device.handle, start.get(), get(), &nanoseconds),
          "elapsedSince"))
    return error;
  return nanoseconds;
}

EventPool::EventPool(DeviceImpl &device) : device_(device) {
  for (std::vector<SeEvent *> &spares : spares_)
    spares.reserve(maxSpares);
}

SeEvent *EventPool::takeSpare(bool timed) noexcept {
  const std::lock_guard lock(lock_);
  if (spares_[timed].empty())
    return nullptr;
  SeEvent *const event = spares_[timed].back();
  spares_[timed].pop_back();
  return event;
}

Expected<PooledEvent> EventPool::record(SeStream *stream, bool timed) noexcept {
  const SeDeviceTable &api = device_.api.device;
  SeEvent *handle = takeSpare(timed);
  if (!handle)
    if (Error error =
            device_.check(api.createEvent(device_.handle, timed ? SE_EVENT_TIMED : 0, &handle),
                          "creating an event"))
      return error;
  PooledEvent event(device_, handle, timed);
  if (Error error =
          device_.check(api.recordEvent(device_.handle, stream, handle), "recording an event"))
    return error;
  return event;
}

void EventPool::giveBack(SeEvent *event, bool timed) noexcept {
  if (isForked())
    return;
  try {
    const std::lock_guard lock(lock_);
    if (spares_[timed].size() < maxSpares || isExiting())
      return spares_[timed].push_back(event);
  } catch (const std::bad_alloc &) {
    return; // Only at exit, since the room is reserved.
  }
  device_.api.device.destroyEvent(device_.handle, event);
}

void EventPool::trim() noexcept {
  for (const bool timed : {false, true})
    while (SeEvent *event = takeSpare(timed))
      device_.api.device.destroyEvent(device_.handle, event);
}

} // namespace streamexecutor::detail
