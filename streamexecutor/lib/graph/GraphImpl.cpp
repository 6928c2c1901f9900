#include "graph/GraphImpl.h"

#include "graph/GraphRecorder.h"
#include "graph/GraphSegment.h"
#include "queue/Copy.h"

#include <memory_resource>

namespace streamexecutor::detail {

/// One recording, ready to replay. Immutable.
struct GraphVersion {
  /// A segment, or a host task between two, with what its own operations name.
  struct Stage {
    Operation operation;
    std::vector<Allocation *> memory{};
    std::vector<Registration *> host{};
    std::vector<Write> writes{};
  };

  Recording recording;
  std::vector<Stage> stages;
  std::vector<Allocation *> memory; ///< All of it, with what is only retained.
};

namespace {

using HostOwners = std::vector<std::shared_ptr<Registration>>;

/// A callback may use the graph's host memory without naming it, and a replay that fails never
/// submits the last stage, which names it all. So the callback shares in owning that memory.
TaskOp withOwners(TaskOp task, const std::shared_ptr<const HostOwners> &owners) {
  using Both = std::pair<std::shared_ptr<Callback>, std::shared_ptr<const HostOwners>>;
  if (!owners->empty()) {
    const auto both = std::make_shared<Both>(task.function, owners);
    task.function = {both, both->first.get()};
  }
  return task;
}

GraphVersion::Stage makeStage(Operation operation, std::span<const Recording::Call> calls) {
  GraphVersion::Stage stage{std::move(operation)};
  for (const Recording::Call &call : calls) {
    stage.memory.insert(stage.memory.end(), call.memory.begin(), call.memory.end());
    stage.host.insert(stage.host.end(), call.host.begin(), call.host.end());
    stage.writes.insert(stage.writes.end(), call.writes.begin(), call.writes.end());
  }
  removeDuplicates(stage.memory);
  removeDuplicates(stage.host);
  removeDuplicates(stage.writes);
  return stage;
}

Expected<std::shared_ptr<const GraphVersion>> build(MemoryDevice &device, Recording &&recorded,
                                                    const GraphVersion *previous) {
  auto version = std::make_shared<GraphVersion>();
  version->recording = std::move(recorded);
  const Recording &recording = version->recording;
  for (const auto &[header, owner] : recording.memory)
    version->memory.push_back(Allocation::from(owner.get()));
  const auto owners = std::make_shared<HostOwners>();
  for (const Recording::HostUse &use : recording.host)
    if (use.owner)
      owners->push_back(use.owner);

  const std::span calls(recording.calls);
  const auto getTask = [&](std::size_t index) {
    const Recording::Call &call = recording.calls[index];
    return call.operationCount == 0
               ? nullptr
               : std::get_if<TaskOp>(&recording.operations[call.firstOperation]);
  };
  for (std::size_t first = 0, last = 0; first < recording.calls.size(); first = last) {
    last = first + 1;
    if (const TaskOp *task = getTask(first)) {
      version->stages.push_back(makeStage(withOwners(*task, owners), calls.subspan(first, 1)));
      continue;
    }
    while (last < recording.calls.size() && !getTask(last))
      ++last;
    const std::size_t stage = version->stages.size();
    const SegmentOp *const old = previous && stage < previous->stages.size()
                                     ? std::get_if<SegmentOp>(&previous->stages[stage].operation)
                                     : nullptr;
    auto segment =
        GraphSegment::make(device, recording, first, last,
                           old ? static_cast<const GraphSegment *>(old->segment.get()) : nullptr);
    if (!segment)
      return segment.takeError();
    version->stages.push_back(
        makeStage(SegmentOp{std::move(*segment)}, calls.subspan(first, last - first)));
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
      stream.fail(invalid("thenLaunchGraph on {}: the graph copies registered host memory whose "
                          "registration has been dropped",
                          stream.device.id()));
  }
  if (stream.errors.hasFailed() || std::ranges::count(host, nullptr) != 0) {
    for (const GraphVersion::Stage &stage : version.stages)
      noteSkipped(stream, stage.writes);
    return Error::success();
  }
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

  for (const GraphVersion::Stage &stage : version.stages) {
    // The first stage waits until all the memory is ready, and the last keeps it all until the end.
    const bool isLast = &stage == &version.stages.back();
    const bool namesAll = isLast || &stage == &version.stages.front();
    Submission submission(stream,
                          {.memory = namesAll ? version.memory : stage.memory,
                           .host = namesAll ? std::span<Registration *const>(host) : stage.host,
                           .writes = stage.writes});
    if (isLast && !submission.isSkipped())
      for (const Rows &range : recording.hostDestinations)
        stream.staging.addDestination(range, submission.getTicket());
    submission.commit(Operation(stage.operation));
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
