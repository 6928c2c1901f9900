#include "host/runtime/Event.h"

namespace streamexecutor::host {

/// The time of the latest record that has been reached. Records on different streams can be
/// reached in any order, so they are numbered.
struct Event::Stamp {
  std::mutex mutex;
  std::uint64_t issued = 0;
  std::uint64_t reached = 0;
  std::chrono::steady_clock::time_point time;
};

class Event::StampCommand final : public Command {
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

  bool suitsWaiter() const noexcept override { return true; }

private:
  std::shared_ptr<Stamp> stamp_;
  std::uint64_t number_;
};

Event::Event(bool timed) : stamp_(timed ? std::make_shared<Stamp>() : nullptr) {}

Error Event::record(Stream &stream) {
  if (stamp_) {
    if (Error error = stream.enqueue<StampCommand>(stamp_))
      return error;
  }
  point_ = stream.getEnd();
  return Error::success();
}

std::chrono::steady_clock::time_point Event::getTime() const {
  const std::lock_guard lock(stamp_->mutex);
  return stamp_->time;
}

Hold::Hold() : release_{std::make_shared<Epoch>(), 1} {
  release_.epoch->completed = std::make_shared<Timeline>();
}

Hold::~Hold() { release_.epoch->completed->advanceTo(release_.count); }

} // namespace streamexecutor::host
