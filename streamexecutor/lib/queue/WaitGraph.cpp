#include "queue/EventRecord.h"
#include "queue/StreamImpl.h"

#include <fmt/ranges.h>

#include <unordered_map>

namespace streamexecutor::detail {
namespace {

using Waiter = BlockingWait::Waiter;

struct Waiters {
  Mutex mutex;
  std::list<Waiter> blocked SE_GUARDED_BY(mutex);
} &waiters = *new Waiters; // Never destroyed, since callbacks outlive static destructors.

struct WatchedDevice {
  TimelineDevice &device;
  WatchedDevice *next;
};
std::atomic<WatchedDevice *> watchedDevices{nullptr};

/// The last ticket that must complete for the wait to end.
Ticket getReach(const Awaited &awaited) noexcept {
  const bool isInPlugin = !awaited.isExact && awaited.stream->getLastTask() < awaited.ticket;
  return isInPlugin ? std::max(awaited.ticket, awaited.stream->getIssued()) : awaited.ticket;
}

/// Whether the point cannot be reached until the waiter's callback or kernel returns.
bool isBehind(const Awaited &point, const Waiter &waiter) noexcept {
  if (point.stream != waiter.stream || getReach(point) < waiter.ticket)
    return false;
  return waiter.ticket != 0 || !point.record || !point.record->hasPassed();
}

/// One link of a chain of waits.
struct Link {
  Awaited point;
  std::size_t previous;
  const Waiter *cause; ///< Who waits for the point, or null for a wait that a stream has queued.
};

std::string_view getRole(const Waiter &waiter) { return waiter.ticket ? "callback" : "kernel"; }

Error describeCycle(const Waiter &self, const std::vector<Link> &links, std::size_t last) {
  if (last == 0)
    return invalid("a {} on {} cannot wait for its own stream, which is waiting for it",
                   getRole(self), self.stream->device.id());
  const auto name = [](const StreamImpl &stream) {
    return fmt::format("stream {} of {}", stream.getSerial(), stream.device.id());
  };
  std::vector<std::string> parts;
  for (std::size_t i = last; i != 0; i = links[i].previous)
    parts.push_back(
        fmt::format(", {} waits for {}",
                    links[i].cause ? fmt::format("whose {}", getRole(*links[i].cause)) : "which",
                    name(*links[i].point.stream)));
  return invalid("a {0} on {1} cannot wait for {2}{3}, which is waiting for that {0}",
                 getRole(self), name(*self.stream), name(*self.awaited.stream),
                 fmt::to_string(fmt::join(parts.rbegin(), parts.rend(), "")));
}

/// A breadth-first search from what `self` waits for, back to `self`.
Error findCycle(const Waiter &self, const std::list<Waiter> &blocked) {
  std::vector<Link> links{{self.awaited, 0, &self}};
  std::unordered_map<const StreamImpl *, Ticket> searchedUpTo;
  std::vector<const Waiter *> followed;
  for (std::size_t i = 0; i < links.size(); ++i) {
    const Awaited point = links[i].point;
    if (point.stream->isComplete(point.ticket))
      continue;
    if (isBehind(point, self))
      return describeCycle(self, links, i);
    Ticket &searched = searchedUpTo[point.stream];
    const Ticket reach = getReach(point);
    for (Awaited &awaited : point.stream->dependencies.get(searched, reach))
      links.push_back({std::move(awaited), i, nullptr});
    searched = std::max(searched, reach);
    for (const Waiter &waiter : blocked) {
      if (isBehind(point, waiter) && std::ranges::count(followed, &waiter) == 0) {
        followed.push_back(&waiter);
        links.push_back({waiter.awaited, i, &waiter});
      }
    }
  }
  return Error::success();
}

} // namespace

void Dependencies::add(Ticket ticket, Awaited awaited) {
  const StreamImpl &other = *awaited.stream;
  const bool mayRunHostCode = other.device.runsHostCode;
  // Plain work on a GPU cannot be waiting for a thread, so most programs keep no list at all.
  if (other.isComplete(awaited.ticket) ||
      (awaited.isExact && !mayRunHostCode && !other.hasPendingTask() &&
       other.dependencies.size() == 0))
    return;
  if (!mayRunHostCode)
    awaited.record = nullptr;
  const Lock lock(mutex_);
  entries_.add({ticket, std::move(awaited)});
  size_ = entries_.get().size();
}

void Dependencies::removeUpTo(Ticket ticket) noexcept {
  if (size_ == 0)
    return;
  const Lock lock(mutex_);
  entries_.removeUpTo(ticket);
  size_ = entries_.get().size();
}

std::vector<Awaited> Dependencies::get(Ticket first, Ticket last) const {
  std::vector<Awaited> found;
  const Lock lock(mutex_);
  for (const Entry &entry : entries_.getAfter(first)) {
    if (entry.ticket > last)
      break;
    found.push_back(entry.awaited);
  }
  return found;
}

BlockingWait::BlockingWait(const Awaited &awaited, bool hasTimeout) noexcept {
  if ((refusal_ = awaited.stream->backlog.refuseIfAbandoned(awaited.ticket)))
    return;
  Waiter self{static_cast<StreamImpl *>(currentTask.timeline), currentTask.ticket};
  if (!isInCallback)
    self = {findKernelStream()};
  if (!self.stream)
    return;
  self.awaited = {awaited.stream, getReach(awaited), true, awaited.record};
  refusal_ = guard([&] {
    const Lock lock(waiters.mutex);
    Error cycle = findCycle(self, waiters.blocked);
    if (!cycle && !hasTimeout)
      entry_ = waiters.blocked.insert(waiters.blocked.end(), self);
    return cycle;
  });
}

BlockingWait::~BlockingWait() {
  if (!entry_)
    return;
  const Lock lock(waiters.mutex);
  waiters.blocked.erase(*entry_);
}

void watchKernelsOf(TimelineDevice &device) {
  auto *const added = new WatchedDevice{device, nullptr};
  while (!watchedDevices.compare_exchange_weak(added->next, added)) {
  }
}

StreamImpl *findKernelStream() noexcept {
  StreamImpl *found = nullptr;
  for (const WatchedDevice *watched = watchedDevices; watched; watched = watched->next) {
    const TimelineDevice &device = watched->device;
    if (const SeStream *running = device.api.stream.getRunningStream(device.handle))
      device.forEachTimeline([&](Timeline &timeline) {
        if (auto &stream = static_cast<StreamImpl &>(timeline); stream.getHandle() == running)
          found = &stream;
      });
  }
  return found;
}

} // namespace streamexecutor::detail
