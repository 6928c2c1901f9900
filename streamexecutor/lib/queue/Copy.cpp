// Chooses the route of each copy. A device that pins gets only pinned memory on its streams, since
// its driver would make the caller wait for any other.
#include "queue/Copy.h"

#include <cstring>

namespace streamexecutor::detail {
namespace {

/// Past this, an idle stream is better served by the driver, which overlaps memcpy and transfer.
constexpr std::size_t largestAlwaysStagedBytes = std::size_t{64} << 10;
/// Up to this, an upload on a busy stream is copied aside rather than made to wait.
constexpr std::size_t largestSnapshotBytes = std::size_t{16} << 20;

Uses getUses(const CopyPlan &plan) noexcept {
  return {plan.getMemory(),
          {&plan.registration, plan.registration ? 1U : 0U},
          getCopyName(plan.copy),
          false,
          plan.getWrites()};
}

void commit(StreamImpl &stream, Submission &submission, const CopyPlan &plan,
            Operation &&operation) {
  if (plan.copy.direction == SE_COPY_D2H && !submission.isSkipped() && !stream.recorder)
    stream.staging.addDestination(getHostRows(plan.copy), submission.getTicket());
  submission.commit(std::move(operation));
}

void submit(StreamImpl &stream, const CopyPlan &plan, Operation &&operation) {
  Submission submission(stream, getUses(plan));
  commit(stream, submission, plan, std::move(operation));
}

/// Whether the calling thread can wait for the work ahead of the copy, with no callback in the way.
/// The work may be waiting for a caller that is itself a callback or a host kernel.
bool canCopyOnCaller(const StreamImpl &stream, const CopyPlan &plan) noexcept {
  const auto isReady = [](const Allocation *memory) {
    const Stamp &inherited = memory->readyAt;
    return !inherited.timeline || !inherited.timeline->hasPendingTask();
  };
  return !stream.recorder && !currentTask.timeline && !stream.hasPendingTask() &&
         std::ranges::all_of(plan.getMemory(), isReady) && !findKernelStream();
}

Error copyNow(const MemoryDevice &device, std::uint64_t stream, const CopyPlan &plan) {
  Error error = runHostWork(device, stream, getCopyName(plan.copy), [&] {
    return Transfers::copyBetween(plan.getSourceDevice(), plan.getDestinationDevice(), plan.copy);
  });
  if (!error)
    noteWritten(plan.getWrites());
  return error;
}

Error copyOnCaller(StreamImpl &stream, const CopyPlan &plan) {
  stream.fail(stream.wait(stream.getEnd()));
  for (const Allocation *memory : plan.getMemory())
    if (const Stamp &inherited = memory->readyAt; inherited.timeline)
      stream.fail(inherited.timeline->wait(inherited.ticket));
  if (!stream.errors.hasFailed())
    stream.fail(copyNow(stream.device, stream.getSerial(), plan));
  noteSkipped(stream, plan.getWrites()); // Only if the stream has failed by now.
  return Error::success();
}

/// A blocking copy that the stream's worker does in the stream's order.
TaskOp makeCopyTask(const CopyPlan &plan, const SeCopy &copy,
                    std::unique_ptr<std::byte[]> snapshot = nullptr) {
  const std::size_t owned = snapshot ? getBytes(copy) : 0;
  TaskOp task = TaskOp::make(
      TaskOp::Kind::Copy,
      [from = plan.getSourceDevice(), to = plan.getDestinationDevice(), copy,
       snapshot = std::move(snapshot)] { return Transfers::copyBetween(from, to, copy); });
  task.ownedBytes = owned;
  return task;
}

Error copyThroughHost(StreamImpl &stream, const CopyPlan &plan) {
  // A task would hold a shared stream in the plugin, and its copy could queue behind that hold.
  if (stream.isShared() && canCopyOnCaller(stream, plan))
    return copyOnCaller(stream, plan);
  submit(stream, plan, makeCopyTask(plan, plan.copy));
  return Error::success();
}

/// False if the copy is too large for the stream's ring, or the ring is full.
bool copyThroughRing(StreamImpl &stream, const CopyPlan &plan) {
  const SeCopy &copy = plan.copy;
  const std::size_t bytes = getBytes(copy);
  const bool upload = copy.direction == SE_COPY_H2D;
  if (upload ? bytes > HostStaging::maxUploadBytes
             : bytes > HostStaging::maxDownloadBytes || !isLinear(copy))
    return false;
  stream.staging.makeRoom(bytes);
  Submission submission(stream, getUses(plan));
  if (submission.isSkipped()) {
    noteSkipped(stream, plan.getWrites());
    return true;
  }
  std::byte *const staged = stream.staging.take(bytes, submission.getTicket());
  if (!staged)
    return false;
  if (upload && isLinear(copy))
    std::memcpy(staged, copy.source, bytes);
  else if (upload)
    copyOnHost(withPackedDestination(copy, staged));
  else
    stream.staging.addDownload(submission.getTicket(), copy.destination, staged, bytes);
  commit(stream, submission, plan,
         CopyOp{upload ? withPackedSource(copy, staged) : withPackedDestination(copy, staged)});
  return true;
}

Error copyInStreamOrder(StreamImpl &stream, const CopyPlan &plan) {
  const MemoryDevice &device = stream.device;
  const SeCopy &copy = plan.copy;
  const bool direct = copy.direction == SE_COPY_D2D
                          ? plan.getSourceDevice() == plan.getDestinationDevice()
                          : !device.info.has(Capability::PinnedAllocation) ||
                                (plan.registration && plan.registration->pinned &&
                                 !stream.staging.hasDownloadInto(getHostRows(copy)));
  if (direct) {
    submit(stream, plan, CopyOp{copy});
    return Error::success();
  }
  // Foreign code that waits for a shared stream would not deliver a staged download.
  if (copy.direction == SE_COPY_D2H && !stream.isShared() && !stream.recorder &&
      copyThroughRing(stream, plan))
    return Error::success();
  return copyThroughHost(stream, plan);
}

Error waitForUsers(const Allocation &memory) noexcept {
  Error refused;
  memory.stamps.all([&](const Stamp &stamp) {
    // A graph stamps all its memory at each stage, even at a callback.
    return stamp == currentTask || !(refused = stamp.timeline->wait(stamp.ticket));
  });
  // Foreign work names nothing, so any of it may be using memory whose handle is out.
  if (!refused && (memory.exposed || memory.capacity == 0))
    memory.device->forEachTimeline([](Timeline &stream) {
      if (stream.isShared())
        consumeError(stream.wait(stream.getEnd())); // Refused only when it is held for the caller.
    });
  return refused;
}

} // namespace

Error uploadNow(StreamImpl &stream, const CopyPlan &plan) {
  const std::size_t bytes = getBytes(plan.copy);
  const bool idle = bytes > largestAlwaysStagedBytes &&
                    (bytes > HostStaging::maxUploadBytes ? stream.progress.pollEnd()
                                                         : stream.isComplete(stream.getEnd())) &&
                    isComplete(plan.memory[0]->readyAt);
  if (!idle && copyThroughRing(stream, plan))
    return Error::success();
  if ((idle || bytes > largestSnapshotBytes || stream.isShared()) && canCopyOnCaller(stream, plan))
    return copyOnCaller(stream, plan);
  auto snapshot = std::make_unique_for_overwrite<std::byte[]>(bytes);
  copyOnHost(withPackedDestination(plan.copy, snapshot.get()));
  const SeCopy copy = withPackedSource(plan.copy, snapshot.get());
  submit(stream, plan, makeCopyTask(plan, copy, std::move(snapshot)));
  return Error::success();
}

Error queueCopy(StreamImpl &stream, const CopyPlan &plan) {
  const bool plain = plan.copy.direction != SE_COPY_D2D && !plan.registration;
  const TransferNote note{plan.getSourceDevice(), plan.getDestinationDevice(), getBytes(plan.copy)};
  if (stream.recorder) {
    if (plain)
      return invalid("{} on {}: a graph cannot use plain host memory, which could be gone by "
                     "replay; use registerHostMemory or allocateHostMemory",
                     getCopyName(plan.copy), stream.device.id());
    stream.recorder->noteCopy(note, plan.copy);
  } else if (stream.errors.hasFailed()) {
    noteSkipped(stream, plan.getWrites());
    return Error::success();
  } else {
    countTransfer(note);
    if (plan.copy.direction == SE_COPY_D2H)
      stream.staging.limitDestinations();
  }
  if (plain && plan.copy.direction == SE_COPY_H2D &&
      !(stream.staging.mayHaveDestinations() &&
        stream.staging.isPendingDestination(getHostRows(plan.copy))))
    return uploadNow(stream, plan);
  return copyInStreamOrder(stream, plan);
}

Error copySynchronously(const MemoryDevice &device, const CopyPlan &plan) {
  for (const Allocation *memory : plan.getMemory())
    if (Error refused = waitForUsers(*memory))
      return addContext("a synchronous copy", refused);
  if (plan.getSourceDevice())
    if (Error error = plan.memory[0]->failedWrites.findUnreset(getSourceRows(plan.copy)))
      return addContext(
          fmt::format(
              "a synchronous copy on {}: work that was to write the source failed or was skipped",
              device.id()),
          error);
  countTransfer({plan.getSourceDevice(), plan.getDestinationDevice(), getBytes(plan.copy)});
  return copyNow(device, 0, plan);
}

void countTransfer(const TransferNote &note) noexcept {
  const auto [source, destination, bytes] = note;
  if (source && source != destination)
    source->bytesD2H.fetch_add(bytes, std::memory_order_relaxed);
  if (destination && source != destination)
    destination->bytesH2D.fetch_add(bytes, std::memory_order_relaxed);
  if (Reporter *reporter = (source ? source : destination)->reporter)
    reporter->reportTransfer(note);
}

} // namespace streamexecutor::detail
