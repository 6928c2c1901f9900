/// \file
/// Events and holds. Both are points on a timeline, which a stream can wait for.
#pragma once

#include "host/runtime/Stream.h"

#include <chrono>

namespace streamexecutor::host {

class Event final : public plugin::PlatformEvent {
public:
  explicit Event(bool timed);

  Error record(Stream &stream);
  /// The latest record.
  const Point &getPoint() const noexcept { return point_; }
  /// When the latest record, which is timed, was reached.
  std::chrono::steady_clock::time_point getTime() const;

private:
  struct Stamp;
  class StampCommand;

  Point point_;
  std::shared_ptr<Stamp> stamp_;
};

class Hold final : public plugin::PlatformHold {
public:
  Hold();
  ~Hold() override;

  /// The moment when this object is destroyed.
  const Point &getRelease() const noexcept { return release_; }

private:
  Point release_;
};

/// Waits for a point, and takes on its error.
class WaitCommand final : public Command {
public:
  explicit WaitCommand(Point point) noexcept : point_(std::move(point)) {}
  Error run() const override { return point_.wait(); }
  /// What follows a failed stream must still follow all that the stream waited for.
  void skip() const override { consumeError(run()); }

private:
  Point point_;
};

} // namespace streamexecutor::host
