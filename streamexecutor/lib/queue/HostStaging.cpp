#include "queue/EventRecord.h"
#include "queue/StreamImpl.h"

#include <cstring>

namespace streamexecutor::detail {
namespace {

constexpr std::size_t stagedAlignment = 64;
constexpr std::size_t destinationsBetweenPolls = 64;

/// Erases the leading entries with tickets that pass `test`.
template <typename Entry, typename Test> void eraseWhile(std::vector<Entry> &entries, Test test) {
  entries.erase(entries.begin(), std::ranges::find_if_not(entries, test));
}

} // namespace

HostStaging::HostStaging(StreamImpl &stream) noexcept
    : stream_(stream), pins_(stream.device.info.has(Capability::PinnedAllocation)),
      segmentBytes_(pins_ ? maxDownloadBytes : maxUploadBytes) {}

void HostStaging::allocateRing() noexcept {
  const DriverDevice &device = stream_.device;
  // Pinning may wait for a held stream. Until there is a ring, copies go through the heap.
  if ((pins_ && device.holds.isAnyHeld()) || allocating_.exchange(true))
    return;
  void *memory =
      pins_ ? nullptr : std::aligned_alloc(stagedAlignment, segmentCount * segmentBytes_);
  if (pins_ &&
      device.api.memory.allocatePinned(device.handle, segmentCount * segmentBytes_, &memory))
    memory = nullptr;
  ring_ = static_cast<std::byte *>(memory);
  allocating_ = memory != nullptr;
}

void HostStaging::makeRoom(std::size_t bytes) noexcept {
  if (!ring_.load(std::memory_order_acquire))
    allocateRing();
  if (used_.load(std::memory_order_relaxed) + bytes <= segmentBytes_)
    return;
  Lock lock(lock_);
  const Ticket leaving = lastUse_[segment_];
  lock.unlock();
  // This looks at earlier fences, and adds one that will be ready when the ring comes round again.
  stream_.poll(leaving);
}

std::byte *HostStaging::take(std::size_t bytes, Ticket ticket) noexcept {
  std::byte *const ring = ring_.load(std::memory_order_acquire);
  const Lock lock(lock_);
  if (!ring)
    return nullptr;
  std::size_t used = used_.load(std::memory_order_relaxed);
  if (stream_.isComplete(lastUse_[segment_])) {
    used = 0; // The same bytes again are likely to be in the cache.
  } else if (used + bytes > segmentBytes_) {
    const std::size_t next = (segment_ + 1) % segmentCount;
    if (!stream_.isComplete(lastUse_[next]))
      return nullptr;
    segment_ = next;
    used = 0;
  }
  lastUse_[segment_] = ticket;
  const std::size_t padded = (bytes + stagedAlignment - 1) / stagedAlignment * stagedAlignment;
  used_.store(used + padded, std::memory_order_relaxed);
  return ring + segment_ * segmentBytes_ + used;
}

void HostStaging::addDownload(Ticket ticket, void *destination, const std::byte *staged,
                              std::size_t bytes) {
  const Lock lock(lock_);
  downloads_.push_back({ticket, destination, staged, bytes});
  hasDownloads_.store(true, std::memory_order_release);
}

Ticket HostStaging::getFirstDownload() const noexcept {
  const Lock lock(lock_);
  return downloads_.empty() ? ~Ticket{0} : downloads_.front().ticket;
}

bool HostStaging::hasDownloadInto(const Rows &range) const noexcept {
  const Lock lock(lock_);
  return std::ranges::any_of(downloads_, [&](const Download &download) {
    return range.overlaps({reinterpret_cast<std::size_t>(download.destination), download.bytes});
  });
}

Ticket HostStaging::getLastDownload() const noexcept {
  const Lock lock(lock_);
  return downloads_.empty() ? 0 : downloads_.back().ticket;
}

void HostStaging::deliverDownloads(Ticket ticket) noexcept {
  if (!hasDownloads_.load(std::memory_order_acquire))
    return;
  const Lock lock(lock_);
  eraseWhile(downloads_, [&](const Download &download) {
    if (download.ticket > ticket)
      return false;
    if (!stream_.errors.getAt(download.ticket))
      std::memcpy(download.destination, download.staged, download.bytes);
    return true;
  });
  hasDownloads_.store(!downloads_.empty(), std::memory_order_release);
}

void HostStaging::forgetCompleted() noexcept {
  eraseWhile(destinations_, [&](const Destination &d) { return stream_.isComplete(d.ticket); });
  eraseWhile(events_, [&](const auto &record) { return stream_.isComplete(record->ticket); });
  hasDestinations_.store(!destinations_.empty(), std::memory_order_release);
}

void HostStaging::addDestination(const Rows &range, Ticket ticket) {
  const Lock lock(lock_);
  forgetCompleted();
  if (!destinations_.empty() && destinations_.back().range == range)
    destinations_.back().ticket = ticket;
  else
    destinations_.push_back({range, ticket});
  hasDestinations_.store(true, std::memory_order_release);
}

void HostStaging::addEvent(const std::shared_ptr<EventRecord> &record) {
  const Lock lock(lock_);
  forgetCompleted();
  if (!destinations_.empty() &&
      (events_.empty() || events_.back()->ticket < destinations_.back().ticket))
    events_.push_back(record);
}

bool HostStaging::isPendingDestination(const Rows &range) noexcept {
  Lock lock(lock_);
  forgetCompleted();
  const auto last = std::find_if(destinations_.rbegin(), destinations_.rend(),
                                 [&](const Destination &d) { return d.range.overlaps(range); });
  if (last == destinations_.rend())
    return false;
  // If the user knows that it is done, the address may now be a temporary's. So be exact.
  const Ticket ticket = last->ticket;
  const auto after = std::ranges::find_if(events_, [&](auto &w) { return w->ticket > ticket; });
  const std::shared_ptr<EventRecord> event = after == events_.end() ? nullptr : *after;
  lock.unlock();
  if (event)
    consumeError(event->query().takeError());
  return !(stream_.isShared() ? stream_.poll(ticket) : stream_.isComplete(ticket));
}

void HostStaging::limitDestinations() noexcept {
  Lock lock(lock_);
  const std::size_t count = destinations_.size() + events_.size();
  if (count < destinationsBetweenPolls || ++unpolled_ < destinationsBetweenPolls ||
      destinations_.empty())
    return;
  unpolled_ = 0;
  const Ticket newest = destinations_.back().ticket;
  lock.unlock();
  stream_.poll(newest);
}

void HostStaging::clear() noexcept {
  const Lock lock(lock_);
  downloads_.clear();
  destinations_.clear();
  events_.clear();
}

} // namespace streamexecutor::detail
