#include "queue/EventRecord.h"
#include "queue/StreamImpl.h"

#include <cstring>

namespace streamexecutor::detail {
namespace {

constexpr std::size_t stagedAlignment = 64;
constexpr std::size_t destinationsBetweenPolls = 64;
/// For an upload this small, a task on the stream's worker would cost many times the copy.
constexpr std::size_t largestSpillBytes = 256;
constexpr std::size_t mostSpills = std::size_t{1} << 16;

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

void HostStaging::freeRing() noexcept {
  void *const memory = ring_.exchange(nullptr);
  allocating_ = false;
  DriverDevice &device = stream_.device;
  if (!pins_)
    std::free(memory);
  else if (memory)
    device.holds.dispose(
        [&device, memory] { device.api.memory.freePinned(device.handle, memory); });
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

std::byte *HostStaging::spill(std::size_t bytes, Ticket ticket) {
  if (pins_ || bytes > largestSpillBytes || spills_.get().size() >= mostSpills)
    return nullptr;
  spills_.add({ticket, std::make_unique_for_overwrite<std::byte[]>(bytes)});
  return spills_.get().back().bytes.get();
}

std::byte *HostStaging::take(std::size_t bytes, Ticket ticket) {
  std::byte *const ring = ring_.load(std::memory_order_acquire);
  const Lock lock(lock_);
  if (!ring)
    return nullptr;
  if (!spills_.empty())
    spills_.removeUpTo(stream_.getCompleted());
  std::size_t used = used_.load(std::memory_order_relaxed);
  if (stream_.isComplete(lastUse_[segment_])) {
    used = 0; // The same bytes again are likely to be in the cache.
  } else if (used + bytes > segmentBytes_) {
    const std::size_t next = (segment_ + 1) % segmentCount;
    if (!stream_.isComplete(lastUse_[next]))
      return spill(bytes, ticket);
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
  downloadTargets_.add(Rows::of(ByteRun::at(destination, bytes)), ticket);
  downloads_.add({ticket, destination, staged, bytes});
  hasDownloads_.store(true, std::memory_order_release);
}

Ticket HostStaging::getFirstDownload() const noexcept {
  const Lock lock(lock_);
  return downloads_.empty() ? ~Ticket{0} : downloads_.get().front().ticket;
}

bool HostStaging::hasDownloadInto(const Rows &range) {
  const Lock lock(lock_);
  return downloadTargets_.findLast(range) != 0;
}

Ticket HostStaging::getLastDownload() const noexcept {
  const Lock lock(lock_);
  return downloads_.getLastTicket();
}

void HostStaging::deliverDownloads(Ticket ticket) noexcept {
  if (!hasDownloads_.load(std::memory_order_acquire))
    return;
  const Lock lock(lock_);
  for (const Download &download : downloads_.get()) {
    if (download.ticket > ticket || stream_.errors.getAt(download.ticket))
      break;
    std::memcpy(download.destination, download.staged, download.bytes);
  }
  downloads_.removeUpTo(ticket);
  downloadTargets_.removeUpTo(ticket);
  hasDownloads_.store(!downloads_.empty(), std::memory_order_release);
}

void HostStaging::forgetCompleted() noexcept {
  destinations_.removeUpTo(stream_.getCompleted());
  events_.removeUpTo(stream_.getCompleted());
  hasDestinations_.store(destinations_.size() > 0, std::memory_order_release);
}

void HostStaging::addDestination(const Rows &range, Ticket ticket) {
  const Lock lock(lock_);
  forgetCompleted();
  destinations_.add(range, ticket);
  hasDestinations_.store(true, std::memory_order_release);
}

void HostStaging::addEvent(const std::shared_ptr<EventRecord> &record) {
  const Lock lock(lock_);
  forgetCompleted();
  if (events_.getLastTicket() < destinations_.getLastTicket())
    events_.add({record->ticket, record});
}

bool HostStaging::isPendingDestination(const Rows &range) {
  Lock lock(lock_);
  forgetCompleted();
  const Ticket ticket = destinations_.findLast(range);
  if (ticket == 0)
    return false;
  // If the user knows that it is done, the address may now be a temporary's. So be exact.
  const std::span<const LaterEvent> later = events_.getAfter(ticket);
  const std::shared_ptr<EventRecord> event = later.empty() ? nullptr : later.front().record;
  lock.unlock();
  if (event)
    consumeError(event->query().takeError());
  return !(stream_.isShared() ? stream_.poll(ticket) : stream_.isComplete(ticket));
}

void HostStaging::limitDestinations() noexcept {
  Lock lock(lock_);
  const std::size_t count = destinations_.size() + events_.get().size();
  if (count < destinationsBetweenPolls || ++unpolled_ < destinationsBetweenPolls ||
      destinations_.size() == 0)
    return;
  unpolled_ = 0;
  const Ticket newest = destinations_.getLastTicket();
  lock.unlock();
  stream_.poll(newest);
}

void HostStaging::clear() noexcept {
  const Lock lock(lock_);
  constexpr Ticket all = ~Ticket{0};
  spills_.removeUpTo(all);
  downloads_.removeUpTo(all);
  downloadTargets_.removeUpTo(all);
  destinations_.removeUpTo(all);
  events_.removeUpTo(all);
}

} // namespace streamexecutor::detail
