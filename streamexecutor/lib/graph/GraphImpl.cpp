#include "graph/GraphImpl.h"

#include "graph/GraphRecorder.h"
#include "graph/GraphSegment.h"
#include "queue/Copy.h"

#include <memory_resource>

namespace streamexecutor::detail {

/// One recording, ready to replay. Immutable.
struct GraphVersion {
  Recording recording;
  std::vector<Operation> stages; ///< Segments, and the host tasks between them.
  std::vector<Allocation *> memory;
};

namespace {

Expected<std::shared_ptr<const GraphVersion>> build(MemoryDevice &device, Recording &&recorded,
                                                    const GraphVersion *previous) {
  auto version = std::make_shared<GraphVersion>();
  version->recording = std::move(recorded);
  const Recording &recording = version->recording;
  for (const auto &[header, owner] : recording.memory)
    version->memory.push_back(Allocation::from(owner.get()));

  const auto getTask = [&](std::size_t index) {
    const Recording::Call &call = recording.calls[index];
    return call.operationCount == 0
               ? nullptr
               : std::get_if<TaskOp>(&recording.operations[call.firstOperation]);
  };
  for (std::size_t first = 0, last = 0; first < recording.calls.size(); first = last) {
    last = first + 1;
    if (const TaskOp *task = getTask(first)) {
      version->stages.emplace_back(*task);
      continue;
    }
    while (last < recording.calls.size() && !getTask(last))
      ++last;
    const std::size_t stage = version->stages.size();
    const SegmentOp *const old = previous && stage < previous->stages.size()
                                     ? std::get_if<SegmentOp>(&previous->stages[stage])
                                     : nullptr;
    auto segment =
        GraphSegment::make(device, recording, first, last,
                           old ? static_cast<const GraphSegment *>(old->segment.get()) : nullptr);
    if (!segment)
      return segment.takeError();
    version->stages.emplace_back(SegmentOp{std::move(*segment)});
  }
  return version;
}

Error replay(StreamImpl &stream, const GraphVersion &version) {
  const Recording &recording = version.recording;
  std::array<std::byte, 1024> room;
  std::pmr::monotonic_buffer_resource stack(room.data(), room.size());
  std::pmr::vector<std::shared_ptr<Registration>> owners(&stack);
  std::pmr::vector<Registration *> host(&stack);
  owners.reserve(recording.host.size());
  host.reserve(recording.host.size());
  for (const Recording::HostUse &use : recording.host) {
    host.push_back(owners.emplace_back(use.registration.lock()).get());
    if (!host.back())
      return invalid("thenLaunchGraph on {}: the graph copies registered host memory whose "
                     "registration has been dropped",
                     stream.device.id());
  }
  if (stream.errors.hasFailed())
    return Error::success();
  for (const TransferNote &note : recording.transfers)
    countTransfer(note);
  if (!recording.hostDestinations.empty())
    stream.staging.limitDestinations();
  // A task has earlier downloads delivered before the graph's own copies reach that memory.
  if (std::ranges::any_of(host, [&](const Registration *used) {
        return stream.staging.hasDownloadInto(
            {reinterpret_cast<std::size_t>(used->pointer), used->bytes});
      }))
    stream.submitter.submit(TaskOp::make(TaskOp::Kind::Wait, [] {}));

  for (const Operation &stage : version.stages) {
    Submission submission(stream, {version.memory, host});
    if (&stage == &version.stages.back() && !submission.isSkipped())
      for (const Rows &range : recording.hostDestinations)
        stream.staging.addDestination(range, submission.getTicket());
    submission.commit(Operation(stage));
  }
  return Error::success();
}

} // namespace

std::shared_ptr<const GraphVersion> GraphImpl::getVersion() const noexcept {
  const Lock lock(lock_);
  return version_;
}

Error GraphImpl::record(std::string_view operation, const std::function<void(Stream &)> &steps) {
  Expected<Recording> recording = recordGraph(device, steps);
  if (!recording)
    return addContext(operation, recording.takeError());
  const std::shared_ptr<const GraphVersion> current = getVersion();
  if (current)
    if (Error error = compareSteps(current->recording, *recording))
      return addContext(fmt::format("{} on {}", operation, device.id()), error);
  auto version = build(device, std::move(*recording), current.get());
  const Lock lock(lock_);
  if (version)
    version_.swap(*version);
  return version.takeError();
}

Error GraphImpl::launch(StreamImpl &stream) const {
  const std::shared_ptr<const GraphVersion> version = getVersion();
  GraphBranch *const branch = GraphBranch::of(stream);
  return branch ? branch->add(version->recording) : replay(stream, *version);
}

std::string GraphImpl::toGraphviz() const { return detail::toGraphviz(getVersion()->recording); }

} // namespace streamexecutor::detail
