#include "api/Handles.h"
#include "graph/GraphImpl.h"
#include "graph/GraphRecorder.h"
#include "queue/Copy.h"
#include "queue/EventRecord.h"
#include "queue/Launch.h"

#include <streamexecutor/detail/Testing.h>

namespace streamexecutor {
using namespace detail;
namespace {

/// `queueOn` for a call that takes another handle, whose object `body` gets too.
template <typename Handle, typename Body>
Stream &queueOn(Stream &stream, std::string_view operation, const Handle &handle,
                Body &&body) noexcept {
  return detail::queueOn(stream, [&](StreamImpl &impl) {
    return with(handle, operation, [&](auto &object) { return body(impl, object); });
  });
}

/// For calls that wait for work to run. On a recording stream none ever will, and the mistake
/// spoils the recording even if the result is ignored.
template <typename Body>
auto withRunningStream(const Stream &handle, std::string_view operation, Body &&body) noexcept {
  return with(handle, operation, [&](StreamImpl &stream) -> decltype(body(stream)) {
    if (!stream.recorder)
      return body(stream);
    Error error =
        invalid("{} on {}: this stream is recording a graph, so there is nothing to wait for",
                operation, stream.device.id());
    stream.fail(error);
    return error;
  });
}

Error refuseEvents(const StreamImpl &stream, std::string_view operation) noexcept {
  return invalid("{} on {}: events cannot be used while recording a graph; order its branches with "
                 "fork and thenJoin",
                 operation, stream.device.id());
}

Error notRecording(const StreamImpl &stream, std::string_view operation) noexcept {
  return invalid("{} on {}: this stream is not recording a graph", operation, stream.device.id());
}

/// Out of line, to keep the launch path short.
[[gnu::noinline]] void launchInFull(Stream &handle, const LaunchShape &shape,
                                    const KernelBase &kernel,
                                    const PackedKernelArgumentArrayBase &arguments,
                                    const ArgumentPart *parts) noexcept {
  queueOn(handle, "thenLaunch", kernel, [&](StreamImpl &stream, const KernelImpl &) {
    return queueLaunch(stream, Access::impl(kernel), shape, arguments, parts);
  });
}

[[gnu::always_inline]] inline void launchOn(Stream &handle, const LaunchShape &shape,
                                            const KernelBase &kernelHandle,
                                            const PackedKernelArgumentArrayBase &arguments,
                                            const ArgumentPart *parts) noexcept {
  StreamImpl *const stream = Access::impl(handle).get();
  const KernelImpl *const kernel = Access::impl(kernelHandle).get();
  // A device that makes an object of each slice must be told where one ends.
  if (!stream || !kernel || isForked() || (parts && stream->device.info.sliceAlignment > 1) ||
      !stream->submitter.tryLaunch(*stream, *kernel, getShape(*kernel, shape), arguments, parts))
      [[unlikely]]
    launchInFull(handle, shape, kernelHandle, arguments, parts);
}

} // namespace

void Stream::launch(const LaunchShape &shape, const KernelBase &kernel,
                    const PackedKernelArgumentArrayBase &arguments) noexcept {
  launchOn(*this, shape, kernel, arguments, nullptr);
}

void Stream::launch(const LaunchShape &shape, const KernelBase &kernel,
                    const PackedKernelArgumentArrayBase &arguments,
                    const ArgumentPart *parts) noexcept {
  launchOn(*this, shape, kernel, arguments, parts);
}

void Stream::refuseLaunch(const KernelBase &handle, std::size_t position,
                          const ArgumentFault &fault,
                          const PackedKernelArgumentArrayBase &arguments,
                          const ArgumentPart *parts) noexcept {
  queueOn(*this, "thenLaunch", handle, [&](StreamImpl &stream, const KernelImpl &kernel) {
    detail::refuseLaunch(stream, refuseArgument(stream.device, kernel, position, fault), kernel,
                         arguments, parts);
    return Error::success();
  });
}

const AllocationHeader *Stream::getNullMemory() const noexcept {
  return impl_ ? impl_->nullMemory.get() : nullptr;
}

void Stream::refuseLaunch(const KernelBase &handle, std::size_t position,
                          const ArgumentFault &fault) noexcept {
  queueOn(*this, "thenLaunch", handle, [&](StreamImpl &stream, const KernelImpl &kernel) {
    return refuseArgument(stream.device, kernel, position, fault);
  });
}

void Stream::copy(const CopyRequest &request) noexcept {
  queueOn(*this, [&](StreamImpl &stream) {
    CopyPlan plan;
    if (Error error = plan.prepare(stream.device, request)) {
      stream.fail(error);
      noteSkipped(stream, plan.getWrites());
      return error;
    }
    return plan.isEmpty() ? stream.addEmptyCall(getCopyName(plan.copy)) : queueCopy(stream, plan);
  });
}

void Stream::fill(const Endpoint &range, const void *value, std::size_t valueBytes) noexcept {
  queueOn(*this, [&](StreamImpl &stream) {
    const Expected<Allocation *> checked = checkDeviceRange(range, "destination");
    if (!checked)
      return addContext("fill on " + stream.device.id(), checked.takeError());
    Allocation &memory = **checked;
    if (memory.device != &stream.device)
      return invalid("fill on {}: the destination is memory of {}", stream.device.id(),
                     memory.device->id());
    if (range.extent.count == 0)
      return stream.addEmptyCall("fill");
    return queueFill(stream, memory, memory.guardBytes + range.extent.offset * valueBytes,
                     range.extent.count * valueBytes,
                     {static_cast<const std::byte *>(value), valueBytes});
  });
}

Stream &Stream::callback(std::unique_ptr<Callback> function) noexcept {
  return queueOn(*this, [&](StreamImpl &stream) {
    if (!function)
      throw std::bad_alloc();
    stream.submitter.submit(TaskOp{TaskOp::Kind::Callback, std::move(function)});
    return Error::success();
  });
}

Stream &Stream::thenRecordEvent(const Event &handle) noexcept {
  return queueOn(*this, "thenRecordEvent", handle, [](StreamImpl &stream, EventImpl &event) {
    if (&event.device != &stream.device)
      return invalid("thenRecordEvent on {}: the event belongs to {}", stream.device.id(),
                     event.device.id());
    return stream.recorder ? refuseEvents(stream, "thenRecordEvent") : event.record(stream);
  });
}

Stream &Stream::thenWaitEvent(const Event &handle) noexcept {
  return queueOn(*this, "thenWaitEvent", handle, [](StreamImpl &stream, EventImpl &event) {
    if (stream.recorder)
      return refuseEvents(stream, "thenWaitEvent");
    const EventImpl::Latest latest = event.getLatest();
    if (latest && *latest)
      queueWait(stream, *latest);
    return latest.takeError();
  });
}

Stream &Stream::thenWaitFor(const Stream &handle) noexcept {
  return queueOn(*this, "thenWaitFor", handle, [](StreamImpl &stream, StreamImpl &other) {
    if (stream.recorder || other.recorder)
      return invalid("thenWaitFor on {}: {} stream is recording a graph; order its branches with "
                     "fork and thenJoin",
                     stream.device.id(), stream.recorder ? "this" : "the other");
    if (&other != &stream)
      queueWait(stream, queueRecord(other));
    return Error::success();
  });
}

Stream &Stream::thenLaunchGraph(const Graph &handle) noexcept {
  return queueOn(*this, "thenLaunchGraph", handle, [](StreamImpl &stream, GraphImpl &graph) {
    if (&graph.device != &stream.device)
      return invalid("thenLaunchGraph on {}: the graph belongs to {}", stream.device.id(),
                     graph.device.id());
    return graph.launch(stream);
  });
}

Expected<AllocationRef> Stream::allocateBytes(std::size_t count,
                                              std::size_t elementBytes) const noexcept {
  return with(*this, "Stream::allocate", [&](StreamImpl &stream) {
    // A graph may be replayed on any stream, so its memory must be ready on all.
    return allocateElements(stream.device, stream.recorder ? nullptr : &stream, count,
                            elementBytes);
  });
}

Error Stream::flush() const noexcept {
  return with(*this, "flush", [](StreamImpl &stream) {
    if (!stream.recorder) {
      stream.backlog.waitUnlessBehindCallback();
      stream.flushPlugin();
    }
    return stream.errors.get();
  });
}

Error Stream::blockHostUntilDone() const noexcept {
  return withRunningStream(*this, "blockHostUntilDone", [](StreamImpl &stream) {
    const Error refused = stream.wait(stream.getEnd());
    return refused ? refused : stream.errors.get();
  });
}

Error Stream::blockFor(std::chrono::nanoseconds timeout) const noexcept {
  return withRunningStream(*this, "blockHostUntilDone", [&](StreamImpl &stream) {
    const Clock::time_point deadline = getDeadline(timeout);
    // Each wait for foreign work adds a fence, so add none while an earlier one is pending.
    Error error = stream.isShared() ? stream.progress.wait(stream.getSubmitted(), deadline)
                                    : Error::success();
    if (error || (error = stream.progress.wait(stream.getEnd(), deadline)))
      return addContext("blockHostUntilDone", error);
    return stream.errors.get();
  });
}

bool Stream::isDone() const noexcept {
  const Expected<bool> done =
      withRunningStream(*this, "isDone", [](StreamImpl &stream) -> Expected<bool> {
        return stream.progress.pollEnd();
      });
  return !done || *done;
}

Expected<bool> Stream::query() const noexcept {
  return withRunningStream(*this, "query", [](StreamImpl &stream) -> Expected<bool> {
    const bool done = stream.progress.pollEnd();
    if (Error error = stream.errors.get())
      return error;
    return done;
  });
}

Error Stream::getStatus() const noexcept {
  return with(*this, "getStatus", [](StreamImpl &stream) { return stream.errors.get(); });
}

Stream &Stream::setError(const Error &error) noexcept {
  return queueOn(*this, [&](StreamImpl &) { return copyError(error); });
}

Error Stream::reset() const noexcept {
  return withRunningStream(*this, "reset", [](StreamImpl &stream) { return stream.reset(); });
}

Device Stream::getDevice() const noexcept {
  return Access::make<Device>(impl_ ? &DeviceImpl::of(impl_->device) : nullptr);
}

bool Stream::isRecording() const noexcept { return impl_ && impl_->recorder; }

Stream Stream::fork() noexcept {
  Expected<Stream> forked = Stream();
  queueOn(*this, [&](StreamImpl &stream) {
    GraphBranch *const branch = GraphBranch::of(stream);
    forked = branch ? branch->fork(stream.device) : notRecording(stream, "fork");
    return forked.takeError();
  });
  return forked ? *forked : Stream();
}

Stream &Stream::thenJoin(const Stream &handle) noexcept {
  return queueOn(*this, "thenJoin", handle, [](StreamImpl &stream, StreamImpl &branch) {
    if (!stream.recorder)
      return notRecording(stream, "thenJoin");
    if (!branch.recorder)
      return invalid("thenJoin takes a stream that fork gave");
    return GraphBranch::of(stream)->join(*GraphBranch::of(branch));
  });
}

void Stream::retainEndpoint(const Endpoint &range) noexcept {
  queueOn(*this, [&](StreamImpl &stream) {
    const Expected<Allocation *> memory = checkDeviceRange(range, "argument");
    if (!memory)
      return addContext("retain", memory.takeError());
    // A running stream needs no help: memory whose address is out waits for all streams.
    return stream.recorder ? GraphBranch::of(stream)->retain(**memory) : Error::success();
  });
}

void detail::holdInPlugin(const Stream &handle) noexcept {
  Stream stream = handle;
  queueOn(stream, [](StreamImpl &impl) { return impl.submitter.shareWithForeignCode(); });
}

} // namespace streamexecutor
