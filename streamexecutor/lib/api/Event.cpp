#include "api/Handles.h"
#include "queue/EventRecord.h"

namespace streamexecutor {
using namespace detail;
namespace {

/// Null if the event was never recorded.
EventImpl::Latest getRecord(const Event &handle, std::string_view operation) noexcept {
  return with(handle, operation, [](const EventImpl &event) { return event.getLatest(); });
}

} // namespace

Expected<bool> Event::query() const noexcept {
  const auto record = getRecord(*this, "Event::query");
  if (!record)
    return record.takeError();
  return *record ? (*record)->query() : true;
}

Error Event::blockHostUntilDone() const noexcept {
  const auto record = getRecord(*this, "Event::blockHostUntilDone");
  return record && *record ? (*record)->wait() : record.takeError();
}

Error Event::blockFor(std::chrono::nanoseconds timeout) const noexcept {
  const auto record = getRecord(*this, "Event::blockHostUntilDone");
  return record && *record ? (*record)->wait(getDeadline(timeout)) : record.takeError();
}

Expected<std::chrono::nanoseconds> Event::elapsedSince(const Event &start) const noexcept {
  const std::array records{getRecord(start, "elapsedSince"), getRecord(*this, "elapsedSince")};
  for (const auto &record : records)
    if (!record)
      return record.takeError();
  const MemoryDevice &device = impl_->device;
  if (&start.impl_->device != &device)
    return invalid("elapsedSince: the start event is of {} and the end event of {}",
                   start.impl_->device.id(), device.id());
  if (Error error = device.require(Capability::EventTiming, "elapsedSince"))
    return error;
  if (!*records[0] || !*records[1])
    return invalid("elapsedSince on {}: the {} event was never recorded", device.id(),
                   *records[0] ? "end" : "start");
  for (const auto &record : records)
    if (Error error = (*record)->wait())
      return error;
  const auto elapsed = (*records[1])->getEvent().getElapsedSince((*records[0])->getEvent());
  if (!elapsed)
    return elapsed.takeError();
  return std::chrono::nanoseconds(*elapsed);
}

} // namespace streamexecutor
