#pragma once

#include "timeline/Stamps.h"

#include <streamexecutor/Error.h>

namespace streamexecutor::detail {

/// How far a stream has come. Three counters follow each ticket: it is *submitted* by a caller,
/// *issued* to the plugin, and at last known to be *complete*.
///
/// This is all that the layers below queue/ see of a stream.
class Timeline {
public:
  virtual ~Timeline() = default;

  /// Its place among its device's timelines, from zero.
  std::size_t getIndex() const noexcept { return index_; }

  /// \name What is known already. These call no plugin and take no lock.
  /// @{
  Ticket getSubmitted() const noexcept { return submitted_.load(acquire); }
  Ticket getIssued() const noexcept { return issued_.load(acquire); }
  Ticket getCompleted() const noexcept { return completed_.load(acquire); }
  bool isIssued(Ticket ticket) const noexcept { return getIssued() >= ticket; }
  bool isComplete(Ticket ticket) const noexcept { return getCompleted() >= ticket; }
  /// The latest host task, such as a callback.
  Ticket getLastTask() const noexcept { return lastTask_.load(acquire); }
  /// Whether progress depends on the host, and so perhaps on the caller.
  bool hasPendingTask() const noexcept { return !isComplete(getLastTask()); }
  /// Whether foreign code has the stream's native handle, and may queue work that has no ticket.
  bool isShared() const noexcept { return shared_.load(acquire); }
  /// A ticket that covers all work queued so far. For foreign work it lies one past the last.
  Ticket getEnd() const noexcept {
    const Ticket own = getSubmitted(); // Read first, since closing stops the sharing first.
    return own + isShared();
  }
  /// @}

  /// Asks the plugin, without waiting. Becomes true if it is called again and again.
  virtual bool poll(Ticket ticket) noexcept = 0;
  /// Fails only if the wait could never end, or the process is exiting and has given up on it.
  virtual Error wait(Ticket ticket) noexcept = 0;
  /// Whether the ticket waits, through any chain, for the callback or kernel that is calling.
  virtual bool dependsOnCaller(Ticket ticket) noexcept = 0;
  /// Fails the stream, which skips the operations after `ticket`.
  virtual void failAfter(const Error &error, Ticket ticket) noexcept = 0;

  /// \name For the parts of the stream itself
  /// @{
  void markSubmitted(Ticket ticket) noexcept { submitted_.store(ticket, release); }
  void markIssued(Ticket ticket) noexcept { issued_.store(ticket, release); }
  void markComplete(Ticket ticket) noexcept { completed_.store(ticket, release); }
  void markTask(Ticket ticket) noexcept { lastTask_.store(ticket, release); }
  void markShared(bool shared) noexcept { shared_.store(shared, release); }
  /// @}

private:
  friend class TimelineDevice;
  static constexpr std::memory_order acquire = std::memory_order_acquire;
  static constexpr std::memory_order release = std::memory_order_release;

  std::atomic<Ticket> submitted_{0};
  std::atomic<Ticket> issued_{0};
  std::atomic<bool> shared_{false};
  std::size_t index_ = 0;
  /// On a cache line of its own, since other threads read it while one launches.
  alignas(64) std::atomic<Ticket> completed_{0};
  std::atomic<Ticket> lastTask_{0};
  Timeline *nextOnDevice_ = nullptr;
};

/// The host task that this thread is running, if any.
[[gnu::tls_model("initial-exec")]] inline constinit thread_local Stamp currentTask;
/// Whether this thread runs a stream's backlog.
inline constinit thread_local bool isStreamWorker = false;

inline bool isComplete(const Stamp &stamp) noexcept {
  return !stamp.timeline || stamp.timeline->isComplete(stamp.ticket);
}

} // namespace streamexecutor::detail
