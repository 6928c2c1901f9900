#include "host/runtime/Stream.h"

#include <fmt/format.h>

#include <pthread.h>

#include <cfenv>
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

Dispatcher &getDispatcher() noexcept {
  return static_cast<Stream *>(runningStream)->getDispatcher();
}

RunningStreamScope::RunningStreamScope(plugin::PlatformStream *stream) noexcept
    : previous_(std::exchange(runningStream, stream)) {}

RunningStreamScope::~RunningStreamScope() { runningStream = previous_; }

Stream::Stream() : epoch_(makeEpoch()) {}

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
  std::shared_ptr<Epoch> next = makeEpoch();
  const std::lock_guard lock(epochMutex_);
  epoch_ = std::move(next);
  failed_ = false;
}

std::shared_ptr<Epoch> Stream::makeEpoch() const {
  auto epoch = std::make_shared<Epoch>();
  epoch->completed = completed_;
  epoch->waiterSlot = waiterSlot_;
  return epoch;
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
  // Only this stream's commands run on this thread, so a launch need not set it.
  const RunningStreamScope scope(this);
  // A thread inherits its creator's environment, and oneTBB passes this one's on to the workers.
  std::fesetenv(FE_DFL_ENV);
  Timeline &completed = *completed_;
  ConsumerLock &consumerLock = waiterSlot_->consumerLock;
  while (!stopped_) {
    const std::uint64_t end = queue_.waitForPushes(completed.get() + 1);
    const std::lock_guard lock(consumerLock);
    for (std::uint64_t count = completed.get() + 1; count <= end; ++count)
      runNext(count);
  }
}

bool Stream::runOnWaiter(std::uint64_t count) noexcept {
  const RunningStreamScope scope(this);
  queue_.waitForPushes(count); // Returns at once, but orders this thread after the producer.
  const std::uint64_t first = completed_->get() + 1;
  std::uint64_t next = first;
  for (; next <= count && queue_.front().suitsWaiter(); ++next)
    runNext(next);
  return next != first;
}

[[gnu::always_inline]] inline void Stream::runNext(std::uint64_t count) noexcept {
  const Command &command = queue_.front();
  if (failed_.load(std::memory_order_relaxed)) [[unlikely]]
    command.skip();
  else if (Error error = runGuarded(command)) [[unlikely]]
    fail(count, std::move(error));
  queue_.pop();
  completed_->advanceTo(count);
}

void Stream::fail(std::uint64_t count, Error error) noexcept {
  const std::lock_guard lock(epochMutex_);
  epoch_->error = std::move(error);
  epoch_->failedAt = count;
  failed_ = true;
}

} // namespace streamexecutor::host
