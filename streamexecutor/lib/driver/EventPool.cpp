#include "driver/DriverDevice.h"
#include "support/Process.h"

namespace streamexecutor::detail {

void PooledEvent::Return::operator()(SeEvent *event) const noexcept {
  device->events.giveBack(event, timed);
}

Expected<bool> PooledEvent::query() const noexcept {
  const DriverDevice &device = getDevice();
  std::uint32_t done = 0;
  if (Error error = device.call("queued work", device.api.device.queryEvent, get(), &done))
    return error;
  return done != 0;
}

Error PooledEvent::wait() const noexcept {
  const DriverDevice &device = getDevice();
  if (const auto block = device.api.stream.blockOnEvent)
    if (const SeStatus status = block(device.handle, get()); status != SE_UNSUPPORTED)
      return device.check(status, "queued work");
  for (Backoff backoff;; backoff.pause())
    if (const Expected<bool> done = query(); !done || *done)
      return done.takeError();
}

Expected<std::int64_t> PooledEvent::getElapsedSince(const PooledEvent &start) const noexcept {
  const DriverDevice &device = getDevice();
  std::int64_t nanoseconds = 0;
  if (Error error = device.call("elapsedSince", device.api.stream.getElapsed, start.get(), get(),
                                &nanoseconds))
    return error;
  return nanoseconds;
}

EventPool::EventPool(DriverDevice &device) : device_(device) {
  for (std::vector<SeEvent *> &spares : spares_)
    spares.reserve(maxSpares);
}

SeEvent *EventPool::takeSpare(bool timed) noexcept {
  const Lock lock(lock_);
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
            device_.call("creating an event", api.createEvent, timed ? SE_EVENT_TIMED : 0, &handle))
      return error;
  PooledEvent event(device_, handle, timed);
  if (Error error = device_.call("recording an event", api.recordEvent, stream, handle))
    return error;
  return event;
}

void EventPool::giveBack(SeEvent *event, bool timed) noexcept {
  if (isForked() || isExiting())
    return;
  if (const Lock lock(lock_); spares_[timed].size() < maxSpares)
    return spares_[timed].push_back(event); // The room is reserved.
  device_.api.device.destroyEvent(device_.handle, event);
}

void EventPool::trim() noexcept {
  for (const bool timed : {false, true})
    while (SeEvent *event = takeSpare(timed))
      device_.api.device.destroyEvent(device_.handle, event);
}

} // namespace streamexecutor::detail
