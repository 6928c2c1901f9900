#pragma once

#include "driver/DriverDevice.h"
#include "timeline/Reaper.h"

namespace streamexecutor::detail {

/// A device with the timelines of all its streams, and so a way to put off a release until queued
/// work is done.
class TimelineDevice : public DriverDevice {
public:
  using DriverDevice::DriverDevice;

  /// The timeline stays for good. One thread adds at a time.
  void addTimeline(Timeline &timeline) noexcept {
    timeline.nextOnDevice_ = first_;
    timeline.index_ = timeline.nextOnDevice_ ? timeline.nextOnDevice_->index_ + 1 : 0;
    first_ = &timeline;
  }
  /// Takes no lock, so a drop may call it.
  template <typename Visit> void forEachTimeline(Visit &&visit) const {
    for (Timeline *timeline = first_; timeline; timeline = timeline->nextOnDevice_)
      visit(*timeline);
  }
  /// Whether all work is known to be complete.
  bool isIdle() const noexcept {
    const Timeline *timeline = first_;
    while (timeline && timeline->isComplete(timeline->getEnd()))
      timeline = timeline->nextOnDevice_;
    return !timeline;
  }

  Reaper reaper{*this};

private:
  std::atomic<Timeline *> first_{nullptr};
};

} // namespace streamexecutor::detail
