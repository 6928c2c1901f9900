#include "host/runtime/Stream.h"

#include <fmt/format.h>

#include <pthread.h>

#include <system_error>

namespace streamexecutor::host {
namespace {

thread_local plugin::PlatformStream *runningStream = nullptr;

class StopCommand final : public Command {
public:
  explicit StopCommand(bool *stopped) noexcept : stopped_(stopped) {}
  Error run() const override {
    skip();
    return Error::success();
  }
  void skip() const override { *stopped_ = true; }

private:
  bool *stopped_;
};

Error runGuarded(const Command &command) noexcept {
  try {
    return command.run();
  } catch (const std::bad_alloc &) {
    return make_error(ErrorCode::OutOfMemory, "out of host memory");
  } catch (const std::exception &exception) {
    return make_error(ErrorCode::Internal, exception.what());
  }
}

} // namespace

plugin::PlatformStream *getRunningStream() noexcept { return runningStream; }

RunningStreamScope::RunningStreamScope(plugin::PlatformStream *stream) noexcept
    : previous_(std::exchange(runningStream, stream)) {}

RunningStreamScope::~RunningStreamScope() { runningStream = previous_; }

Stream::Stream() : epoch_(std::make_shared<Epoch>()) { epoch_->completed = completed_; }

Stream::~Stream() {
  if (!worker_.joinable())
    return;
  consumeError(enqueue<StopCommand>(&stopped_));
  worker_.join();
}

Point Stream::getEnd() {
  const std::lock_guard lock(epochMutex_);
  return {epoch_, queue_.getPushCount()};
}

void Stream::reset() {
  if (!getEnd().wait())
    return;
  auto next = std::make_shared<Epoch>();
  next->completed = completed_;
  const std::lock_guard lock(epochMutex_);
  epoch_ = std::move(next);
  failed_ = false;
}

Error Stream::prepareFor(std::size_t commandBytes) {
  if (commandBytes > CommandQueue::maxCommandBytes)
    return make_error(ErrorCode::InvalidArgument,
                      fmt::format("the arguments take {} bytes of the queue; the limit is {}",
                                  commandBytes, CommandQueue::maxCommandBytes));
  try {
    worker_ = std::thread([this] { work(); });
  } catch (const std::system_error &error) {
    return make_error(ErrorCode::OutOfMemory,
                      fmt::format("cannot start the stream's thread: {}", error.what()));
  }
  return Error::success();
}

void Stream::work() noexcept {
  pthread_setname_np(pthread_self(), "se-host-stream");
  // Kernels are the only code on this thread that can ask, so a launch need not set it.
  const RunningStreamScope scope(this);
  Timeline &completed = *completed_;
  for (std::uint64_t count = 1; !stopped_; ++count) {
    const Command &command = queue_.front();
    if (failed_.load(std::memory_order_relaxed)) [[unlikely]]
      command.skip();
    else if (Error error = runGuarded(command)) [[unlikely]]
      fail(count, std::move(error));
    queue_.pop();
    completed.advanceTo(count);
  }
}

void Stream::fail(std::uint64_t count, Error error) noexcept {
  const std::lock_guard lock(epochMutex_);
  epoch_->error = std::move(error);
  epoch_->failedAt = count;
  failed_ = true;
}

} // namespace streamexecutor::host
