#pragma once

#include "support/Locks.h"

#include <streamexecutor/Error.h>
#include <streamexecutor/plugin/Abi.h>

#include <array>
#include <vector>

namespace streamexecutor::detail {

class DriverDevice;

/// A plugin's event, which goes back to its pool when dropped.
class PooledEvent {
public:
  PooledEvent() noexcept = default;
  PooledEvent(DriverDevice &device, SeEvent *event, bool timed) noexcept
      : event_(event, Return{&device, timed}) {}

  explicit operator bool() const noexcept { return event_ != nullptr; }
  SeEvent *get() const noexcept { return event_.get(); }

  /// Both fail with the error of the work before the record.
  Expected<bool> query() const noexcept;
  Error wait() const noexcept;
  /// Nanoseconds. Both events are timed and complete.
  Expected<std::int64_t> getElapsedSince(const PooledEvent &start) const noexcept;

private:
  struct Return {
    void operator()(SeEvent *event) const noexcept;
    DriverDevice *device;
    bool timed;
  };
  const DriverDevice &getDevice() const noexcept { return *event_.get_deleter().device; }

  std::unique_ptr<SeEvent, Return> event_;
};

/// A device's spare events, so that recording one costs a single driver call.
class EventPool {
public:
  explicit EventPool(DriverDevice &device);

  /// An event that is recorded on `stream`. No other thread may be queuing work there.
  Expected<PooledEvent> record(SeStream *stream, bool timed) noexcept;
  void giveBack(SeEvent *event, bool timed) noexcept;
  /// Destroys the spare events.
  void trim() noexcept;

private:
  static constexpr std::size_t maxSpares = 256;
  SeEvent *takeSpare(bool timed) noexcept;

  DriverDevice &device_;
  SpinLock lock_;
  std::array<std::vector<SeEvent *>, 2>
      spares_ SE_GUARDED_BY(lock_); ///< By whether they are timed.
};

} // namespace streamexecutor::detail
