#include "memory/HostStaging.h"

#include "stream/EventRecord.h"
#include "stream/StreamImpl.h"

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

void HostStaging::allocateRing() noexcept {
  const std::size_t bytes = segmentCount * segmentBytes_;
  const DeviceImpl &device = stream_.device;
  void *memory = nullptr;
  if (!pins_)
    memory = std::aligned_alloc(stagedAlignment, bytes);
  else if (device.holds > 0 || device.api.memory.allocatePinned(device.handle, bytes, &memory))
    return;
  if (std::byte *none = nullptr;
      ring_.compare_exchange_strong(none, static_cast<std::byte *>(memory)))
    return;
  if (pins_)
    device.api.memory.freePinned(device.handle, memory);
  else
    std::free(memory);
}

void HostStaging::makeRoom(std::size_t bytes) noexcept {
  if (!ring_.load(std::memory_order_acquire))
    allocateRing();
  if (used_.load(std::memory_order_relaxed) + bytes <= segmentBytes_)
    return;
  std::unique_lock lock(lock_);
  const Ticket leaving = lastUse_[segment_];
  lock.unlock();
  // This looks at earlier fences, and adds one that will be ready when the ring comes round again.
  stream_.poll(leaving);
}

std::byte *HostStaging::take(std::size_t bytes, Ticket ticket) noexcept {
  std::byte *const ring = ring_.load(std::memory_order_acquire);
  const std::lock_guard lock(lock_);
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

void HostStaging::addLanding(Ticket ticket, void *destination, const std::byte *staged,
                             std::size_t bytes) {
  const std::lock_guard lock(lock_);
  landings_.push_back({ticket, destination, staged, bytes});
  hasLandings_.store(true, std::memory_order_release);
}

Ticket HostStaging::getFirstLanding() const noexcept {
  const std::lock_guard lock(lock_);
  return landings_.empty() ? ~Ticket{0} : landings_.front().ticket;
}

bool HostStaging::hasLandingIn(const Rows &range) const noexcept {
  const std::lock_guard lock(lock_);
  return std::ranges::any_of(landings_, [&](const Landing &landing) {
    return range.overlaps({reinterpret_cast<std::size_t>(landing.destination), landing.bytes});
  });
}

Ticket HostStaging::getLastLanding() const noexcept {
  const std::lock_guard lock(lock_);
  return landings_.empty() ? 0 : landings_.back().ticket;
}

void HostStaging::land(Ticket ticket, const Failure &failure) noexcept {
  if (!hasLandings_.load(std::memory_order_acquire))
    return;
  const std::lock_guard lock(lock_);
  eraseWhile(landings_, [&](const Landing &landing) {
    if (landing.ticket > ticket)
      return false;
    if (!failure.getAt(landing.ticket))
      std::memcpy(landing.destination, landing.staged, landing.bytes);
    return true;
  });
  hasLandings_.store(!landings_.empty(), std::memory_order_release);
}

void HostStaging::forgetCompleted() noexcept {
  eraseWhile(destinations_, [&](const Destination &d) { return stream_.isComplete(d.ticket); });
  eraseWhile(witnesses_, [&](const auto &record) { return stream_.isComplete(record->ticket); });
  hasDestinations_.store(!destinations_.empty(), std::memory_order_release);
}

void HostStaging::addDestination(const Rows &range, Ticket ticket) {
  const std::lock_guard lock(lock_);
  forgetCompleted();
  if (!destinations_.empty() && destinations_.back().range == range)
    destinations_.back().ticket = ticket;
  else
    destinations_.push_back({range, ticket});
  hasDestinations_.store(true, std::memory_order_release);
}

void HostStaging::addWitness(const std::shared_ptr<EventRecord> &record) {
  const std::lock_guard lock(lock_);
  forgetCompleted();
  if (!destinations_.empty() &&
      (witnesses_.empty() || witnesses_.back()->ticket < destinations_.back().ticket))
    witnesses_.push_back(record);
}

bool HostStaging::isPendingDestination(const Rows &range) noexcept {
  std::unique_lock lock(lock_);
  forgetCompleted();
  const auto last = std::find_if(destinations_.rbegin(), destinations_.rend(),
                                 [&](const Destination &d) { return d.range.overlaps(range); });
  if (last == destinations_.rend())
    return false;
  // If the user knows that it is done, the address may now be a temporary's. So be exact.
  const Ticket ticket = last->ticket;
  const auto after = std::ranges::find_if(witnesses_, [&](auto &w) { return w->ticket > ticket; });
  const std::shared_ptr<EventRecord> witness = after == witnesses_.end() ? nullptr : *after;
  lock.unlock();
  if (witness)
    consumeError(witness->query().takeError());
  return !(stream_.isShared() ? stream_.poll(ticket) : stream_.isComplete(ticket));
}

void HostStaging::limitDestinations() noexcept {
  std::unique_lock lock(lock_);
  const std::size_t count = destinations_.size() + witnesses_.size();
  if (count < destinationsBetweenPolls || ++unpolled_ < destinationsBetweenPolls ||
      destinations_.empty())
    return;
  unpolled_ = 0;
  const Ticket newest = destinations_.back().ticket;
  lock.unlock();
  stream_.poll(newest);
}

void HostStaging::clear() noexcept {
  const std::lock_guard lock(lock_);
  landings_.clear();
  destinations_.clear();
  witnesses_.clear();
}

} // namespace streamexecutor::detail
