#include "host/runtime/HostEvent.h"

namespace streamexecutor::host {

/// The time of the latest record that has been reached. Records on different streams can be
/// reached in any order, so they are numbered.
struct HostEvent::Stamp {
  std::mutex mutex;
  std::uint64_t issued = 0;
  std::uint64_t reached = 0;
  std::chrono::steady_clock::time_point time;
};

class HostEvent::StampCommand final : public Command {
public:
  explicit StampCommand(std::shared_ptr<Stamp> stamp) noexcept
      : stamp_(std::move(stamp)), number_(++stamp_->issued) {}

  Error run() const override {
    skip();
    return Error::success();
  }

  void skip() const override {
    const std::lock_guard lock(stamp_->mutex);
    if (number_ > stamp_->reached) {
      stamp_->reached = number_;
      stamp_->time = std::chrono::steady_clock::now();
    }
  }

private:
  std::shared_ptr<Stamp> stamp_;
  std::uint64_t number_;
};

HostEvent::HostEvent(bool timed) : stamp_(timed ? std::make_shared<Stamp>() : nullptr) {}

Error HostEvent::record(HostStream &stream) {
  if (stamp_) {
    if (Error error = stream.enqueue<StampCommand>(stamp_))
      return error;
  }
  point_ = stream.getEnd();
  return Error::success();
}

std::chrono::steady_clock::time_point HostEvent::getTime() const {
  const std::lock_guard lock(stamp_->mutex);
  return stamp_->time;
}

HostHold::HostHold() : release_{std::make_shared<Epoch>(), 1} {
  release_.epoch->completed = std::make_shared<Timeline>();
}

HostHold::~HostHold() { release_.epoch->completed->advanceTo(release_.count); }

} // namespace streamexecutor::host
