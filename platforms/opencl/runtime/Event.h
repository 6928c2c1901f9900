/// \file
/// Events, which are markers on a queue.
#pragma once

#include "opencl/runtime/Context.h"

namespace streamexecutor::opencl {

/// Whether `event` has completed, or the reason why it never will.
Expected<bool> isComplete(cl_event event);

/// The holds that some work waits for; each flag is set when its hold is released. Kept only for a
/// driver that runs work in its caller, and so must not be asked to run work that is held.
class PendingHolds {
public:
  using ReleasedFlag = std::shared_ptr<std::atomic<bool>>;

  void add(const ReleasedFlag &released);
  void add(const PendingHolds &other);
  bool areReleased() const;
  void waitUntilReleased() const;

private:
  std::vector<ReleasedFlag> holds_;
};

class Event final : public plugin::PlatformEvent {
public:
  static Event &from(plugin::PlatformEvent &event) { return static_cast<Event &>(event); }

  Event(const Context &context, bool timed) : timed(timed), context_(context) {}
  ~Event() override;

  Expected<bool> query() const;
  Error wait() const;

  const bool timed;
  Owned<cl_event> marker; ///< The latest record.
  PendingHolds holds;

private:
  const Context &context_;
};

} // namespace streamexecutor::opencl
