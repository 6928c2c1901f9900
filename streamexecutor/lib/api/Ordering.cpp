#include <streamexecutor/detail/Ordering.h>

#include "api/Handles.h"
#include "queue/EventRecord.h"

namespace streamexecutor::detail {
namespace {

Write locate(const GlobalDeviceMemoryBase &memory, BytePart bytes) noexcept {
  Allocation *const allocation = Allocation::from(Access::impl(memory).get());
  return {allocation, allocation->locate({bytes.begin, bytes.end})};
}

} // namespace

StreamMark::StreamMark(const Stream &stream) noexcept
    : handle_(Access::impl(stream)), stream_(Access::impl(stream).get()),
      serial_(stream_->getSerial()), ticket_(stream_->getSubmitted()),
      isForeign_(stream_->isForeign()) {}

template <typename Use> bool StreamMark::ifOpen(Use use) const {
  if (!isForeign_) {
    const std::shared_ptr<StreamImpl> open = handle_.lock();
    if (open)
      use(*open);
    return open != nullptr;
  }
  // Its owner may destroy it once the last handle is dropped, so that handle must not be ours.
  const Lock borrowed(stream_->borrowMutex);
  const bool isOpen = !handle_.expired();
  if (isOpen)
    use(*stream_);
  return isOpen;
}

Ticket StreamMark::getEnd() const noexcept {
  const Ticket end = stream_->getEnd();
  return stream_->getSerial() == serial_ ? end : 0; // The object may serve a new stream by now.
}

bool StreamMark::isStreamIdle() const noexcept {
  bool isIdle = false;
  const auto poll = [&](StreamImpl &open) { isIdle = open.progress.pollEnd(); };
  return ifOpen(poll) ? isIdle : stream_->poll(getEnd());
}

bool StreamMark::mayYetFail() const noexcept {
  // On a GPU, work that the plugin has taken can only fail together with all other streams, once
  // `makeWait` has flushed it. That needs the stream to be open. A bad index is the exception.
  const bool isInPlugin =
      stream_->isIssued(ticket_) && !stream_->hasPendingTask() && !handle_.expired();
  return !stream_->isComplete(ticket_) && (!isInPlugin || !stream_->device.faultsStopAllStreams() ||
                                           stream_->failureWatch.hasUnread(ticket_));
}

void StreamMark::makeWait(Stream &handle) const noexcept {
  queueOn(handle, [&](StreamImpl &stream) {
    if (stream_->isComplete(getEnd()))
      return Error::success();
    std::shared_ptr<EventRecord> record;
    ifOpen([&](StreamImpl &open) {
      // A wait on the device would pass on the refusal of a launch that the plugin had held back.
      if (open.device.faultsStopAllStreams())
        open.flushPlugin();
      if (!open.errors.hasFailed())
        record = queueRecord(open);
    });
    if (record)
      queueWait(stream, record, PassesError::No);
    else
      stream.submitter.submitWait({stream_, getEnd()});
    return Error::success();
  });
}

void thenRequireWritten(Stream &handle, const GlobalDeviceMemoryBase &memory, BytePart bytes,
                        bool mayYetFail) noexcept {
  Write read = locate(memory, bytes);
  if (!mayYetFail && read.memory->failedWrites.isEmpty())
    return;
  queueOn(handle, [&](StreamImpl &stream) {
    const auto check = [read, reader = stream.getSerial(), queued = FailedWrites::now()] {
      return read.memory->failedWrites.findOfOtherStream(read.rows, reader, queued);
    };
    // What the stream is still waiting for may yet spoil those bytes, or write them again.
    if (!mayYetFail && !stream.backlog.isDeferring() && !stream.hasPendingTask())
      return check();
    if (mayYetFail || check())
      stream.submitter.submit(TaskOp::make(TaskOp::Kind::Wait, check), {{&read.memory, 1}});
    return Error::success();
  });
}

void noteUnwritten(const Stream &handle, const GlobalDeviceMemoryBase &memory,
                   BytePart bytes) noexcept {
  if (const StreamImpl *stream = Access::impl(handle).get();
      stream && !isForked() && stream->errors.hasFailed())
    noteSkipped(*stream, std::array{locate(memory, bytes)});
}

} // namespace streamexecutor::detail
