// A stream's life and its error state.
#include "stream/StreamImpl.h"

#include "graph/GraphRecorder.h"
#include "support/Settings.h"

namespace streamexecutor::detail {

constinit thread_local Stamp currentTask;

StreamImpl::StreamImpl(DeviceImpl &owner, std::unique_ptr<GraphBranch> branch)
    : device(owner), recording(std::move(branch)),
      staging(*this, owner.info.has(Capability::PinnedAllocation)) {
  if (recording) {
    detours_ = Recording;
    failure_ = recording->getFailure();
  }
}

StreamImpl::~StreamImpl() = default;

void StreamImpl::open(SeStream *handle, bool foreign) {
  static std::atomic<std::uint64_t> serials{0};
  auto fresh = std::make_shared<Failure>();
  const std::scoped_lock locks(pluginMutex_, handleMutex_, mutex_);
  failure_ = std::move(fresh);
  handle_ = handle;
  serial_ = ++serials;
  shared_ = foreign_ = foreign;
  detours_ = getSettings().observesStreams() ? Observed : 0;
}

void StreamImpl::close() noexcept {
  const std::scoped_lock locks(pluginMutex_, handleMutex_);
  {
    // Stamps that were taken for foreign work may lie one past the end.
    const std::lock_guard turn(turn_);
    const Ticket end = getEnd();
    shared_ = false; // First, so that nobody takes a stamp past the new end.
    submitted_ = issued_ = end;
  }
  observe(submitted_, Error::success());
  fences_.clear();
  staging.clear();
  device.api.device.destroyStream(device.handle, std::exchange(handle_, nullptr));
}

void StreamImpl::failAfter(const Error &error, Ticket ticket, Failure::Cause cause) noexcept {
  if (!error)
    return;
  const std::lock_guard lock(mutex_);
  failure_->set(error, ticket, cause);
  detours_ |= Failed;
}

std::shared_ptr<Failure> StreamImpl::getFailure() const noexcept {
  const std::lock_guard lock(mutex_);
  return failure_;
}

Error StreamImpl::reset() {
  std::shared_ptr<Failure> replacement;
  for (;;) {
    if (Error error = wait(getEnd()))
      return error;
    if (!hasFailed())
      return Error::success();
    if (!replacement)
      replacement = std::make_shared<Failure>();
    const std::lock_guard turn(turn_);
    if (!isComplete(submitted_))
      continue; // Another thread has recorded an event meanwhile.
    Error cleared = getStatus();
    if (const auto resetStream = device.api.stream.resetStream)
      if (resetStream(device.handle, handle_) != SE_OK)
        return cleared; // The device cannot recover, so the error stays.
    staging.clear();
    const std::lock_guard lock(mutex_);
    failure_.swap(replacement);
    detours_ &= static_cast<std::uint8_t>(~Failed);
    return cleared;
  }
}

} // namespace streamexecutor::detail
