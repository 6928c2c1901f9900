#include "queue/StreamImpl.h"

namespace streamexecutor::detail {

void StreamImpl::open(SeStream *handle, bool foreign) {
  static std::atomic<std::uint64_t> serials{0};
  serial_ = ++serials;
  errors.restart(std::make_shared<Failure>(serial_));
  handle_ = handle;
  foreign_ = foreign;
  backlog.stopDeferringIfEmpty();
  markShared(foreign);
}

/// That includes what was noted for an operation that the heap then had no room for.
void StreamImpl::forgetWork() noexcept {
  staging.clear();
  failureWatch.clear();
  dependencies.removeUpTo(~Ticket{0});
}

void StreamImpl::close() noexcept {
  progress.completeAll();
  forgetWork();
  device.api.device.destroyStream(device.handle, handle_.exchange(nullptr));
}

void StreamImpl::flushPlugin() noexcept {
  if (!device.api.stream.flushStream)
    return;
  const Ticket completed = getCompleted();
  if (const Error refused = device.call("flush", device.api.stream.flushStream, getHandle())) {
    failAfter(refused, getIssued());
    noteFault(*this, completed);
  }
}

Error StreamImpl::reset() {
  for (;;) {
    if (Error error = wait(getEnd()); error || !errors.hasFailed())
      return error;
    auto fresh = std::make_shared<Failure>(serial_);
    const Lock lock(submitter.lock);
    if (!isComplete(getSubmitted()))
      continue; // Another thread has recorded an event meanwhile.
    Error cleared = errors.get();
    if (const auto resetStream = device.api.stream.resetStream)
      if (resetStream(device.handle, handle_) != SE_OK)
        return cleared; // The device cannot recover, so the error stays.
    forgetWork();
    errors.getFailure()->setState(Failure::State::Reset);
    errors.restart(std::move(fresh));
    return cleared;
  }
}

} // namespace streamexecutor::detail
