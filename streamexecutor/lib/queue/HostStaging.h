#pragma once

#include "queue/PendingRanges.h"
#include "support/Locks.h"

#include <array>
#include <memory>
#include <vector>

namespace streamexecutor::detail {

class EventRecord;
class StreamImpl;

/// What one stream needs for copies of plain host memory: a ring that small copies pass through,
/// and a list of the host memory that the stream has yet to write.
///
/// A small download goes into the ring, and is delivered to the user's memory when some thread
/// first learns that it is complete, which is before anyone can rely on it.
class HostStaging {
public:
  static constexpr std::size_t maxUploadBytes = std::size_t{256} << 10;
  /// Only a device that pins stages its downloads.
  static constexpr std::size_t maxDownloadBytes = std::size_t{1} << 20;

  explicit HostStaging(StreamImpl &stream) noexcept;

  /// Allocates the ring on first use, and asks the plugin whether there is room for `bytes`.
  /// Call it without the Submitter's lock.
  void makeRoom(std::size_t bytes) noexcept;
  /// Room that stays the operation's until `ticket` is complete, or null.
  std::byte *take(std::size_t bytes, Ticket ticket);

  void addDownload(Ticket ticket, void *destination, const std::byte *staged, std::size_t bytes);
  /// Without any, the first is the largest ticket and the last is zero.
  Ticket getFirstDownload() const noexcept;
  Ticket getLastDownload() const noexcept;
  bool hasDownloadInto(const Rows &range);
  /// Copies those up to `ticket` out of the ring, unless they were skipped.
  void deliverDownloads(Ticket ticket) noexcept;

  void addDestination(const Rows &range, Ticket ticket);
  /// An event through which the user may learn, unseen by us, that earlier destinations are done.
  void addEvent(const std::shared_ptr<EventRecord> &record);
  /// False if no download is pending. It takes no lock.
  bool mayHaveDestinations() const noexcept {
    return hasDestinations_.load(std::memory_order_acquire);
  }
  /// Whether the stream may still write part of `range`. Call it without the Submitter's lock.
  bool isPendingDestination(const Rows &range);
  /// Keeps the list short for a caller that never waits. Call it without the Submitter's lock.
  void limitDestinations() noexcept;

  /// The stream has drained.
  void clear() noexcept;
  /// The stream is closed.
  void freeRing() noexcept;

private:
  static constexpr std::size_t segmentCount = 2;
  struct Download {
    Ticket ticket;
    void *destination;
    const std::byte *staged;
    std::size_t bytes;
  };
  struct LaterEvent {
    Ticket ticket;
    std::shared_ptr<EventRecord> record;
  };
  /// The bytes of a small upload that found the ring full.
  struct Spill {
    Ticket ticket;
    std::unique_ptr<std::byte[]> bytes;
  };
  void allocateRing() noexcept;
  std::byte *spill(std::size_t bytes, Ticket ticket) SE_REQUIRES(lock_);
  void forgetCompleted() noexcept SE_REQUIRES(lock_);

  StreamImpl &stream_;
  const bool pins_;
  const std::size_t segmentBytes_;
  mutable SpinLock lock_;
  std::atomic<bool> allocating_{false};    ///< Stays set once there is a ring.
  std::atomic<std::byte *> ring_{nullptr}; ///< Kept for the stream object's next use.
  std::array<Ticket, segmentCount> lastUse_ SE_GUARDED_BY(lock_){};
  std::size_t segment_ SE_GUARDED_BY(lock_) = 0;
  // These three are written under the lock, and read without it to pass over needless work.
  std::atomic<std::size_t> used_{0};
  std::atomic<bool> hasDownloads_{false};
  std::atomic<bool> hasDestinations_{false};
  std::size_t unpolled_ SE_GUARDED_BY(lock_) = 0;
  TicketQueue<Spill> spills_ SE_GUARDED_BY(lock_);
  TicketQueue<Download> downloads_ SE_GUARDED_BY(lock_);
  PendingRanges downloadTargets_ SE_GUARDED_BY(lock_); ///< Where those go.
  PendingRanges destinations_ SE_GUARDED_BY(lock_);    ///< Where all downloads go, staged or not.
  TicketQueue<LaterEvent> events_ SE_GUARDED_BY(lock_);
};

} // namespace streamexecutor::detail
