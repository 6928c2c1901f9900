#include "graph/GraphRecorder.h"
#include "graph/GraphSegment.h"
#include "memory/Allocation.h"
#include "memory/Registration.h"
#include "stream/StreamAccess.h"

#include <memory_resource>

namespace streamexecutor {
namespace detail {

/// One recording, ready to replay. Immutable.
struct GraphVersion {
  Recording recording;
  std::vector<Operation> stages; ///< Segments, and the host tasks between them.
  std::vector<Allocation *> memory;
};

namespace {

Expected<std::shared_ptr<const GraphVersion>> build(DeviceImpl &device, Recording &&recorded,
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
        GraphSegment::make(device, recording, first, last, old ? old->segment.get() : nullptr);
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
  if (stream.hasFailed())
    return Error::success();
  for (const TransferNote &note : recording.transfers)
    reportTransfer(note);
  if (!recording.hostDestinations.empty())
    stream.staging.limitDestinations();
  // A task makes earlier downloads land before the graph's own copies reach that memory.
  if (std::ranges::any_of(host, [&](const Registration *used) {
        return stream.staging.hasLandingIn(
            {reinterpret_cast<std::size_t>(used->pointer), used->bytes});
      }))
    stream.submit(TaskOp::make(TaskOp::Kind::Wait, [] {}));

  for (const Operation &stage : version.stages) {
    StreamImpl::Submission submission(stream, {version.memory, host});
    if (&stage == &version.stages.back() && !submission.isSkipped())
      for (const Rows &range : recording.hostDestinations)
        stream.staging.addDestination(range, submission.getTicket());
    submission.commit(Operation(stage));
  }
  return Error::success();
}

} // namespace

class GraphImpl {
public:
  GraphImpl(DeviceImpl &owner, std::shared_ptr<const GraphVersion> version) noexcept
      : device(owner), version_(std::move(version)) {}

  std::shared_ptr<const GraphVersion> getVersion() const noexcept {
    const std::lock_guard lock(lock_);
    return version_;
  }
  void setVersion(std::shared_ptr<const GraphVersion> version) noexcept {
    const std::lock_guard lock(lock_);
    version_.swap(version);
  }

  DeviceImpl &device;

private:
  mutable SpinLock lock_;
  std::shared_ptr<const GraphVersion> version_;
};

} // namespace detail

using namespace detail;

Expected<Graph> Device::createGraph(const std::function<void(Stream &)> &record) const noexcept {
  return withDevice(*this, "createGraph", [&](DeviceImpl &device) -> Expected<Graph> {
    Expected<Recording> recording = recordGraph(device, record);
    if (!recording)
      return addContext("createGraph", recording.takeError());
    auto version = build(device, std::move(*recording), nullptr);
    if (!version)
      return version.takeError();
    return Access::make<Graph>(std::make_shared<GraphImpl>(device, std::move(*version)));
  });
}

Error Graph::update(const std::function<void(Stream &)> &record) const noexcept {
  constexpr std::string_view operation = "Graph::update";
  if (!impl_)
    return emptyHandle(operation, "Graph");
  return withDevice(Access::make<Device>(&impl_->device), operation, [&](DeviceImpl &device) {
    Expected<Recording> recording = recordGraph(device, record);
    if (!recording)
      return addContext(operation, recording.takeError());
    const std::shared_ptr<const GraphVersion> current = impl_->getVersion();
    if (Error error = compareSteps(current->recording, *recording))
      return addContext(fmt::format("{} on {}", operation, device.id()), error);
    auto version = build(device, std::move(*recording), current.get());
    if (version)
      impl_->setVersion(std::move(*version));
    return version.takeError();
  });
}

Expected<std::string> Graph::toGraphviz() const noexcept {
  if (!impl_)
    return emptyHandle("toGraphviz", "Graph");
  return withDevice(Access::make<Device>(&impl_->device), "toGraphviz",
                    [&](DeviceImpl &) -> Expected<std::string> {
                      return detail::toGraphviz(impl_->getVersion()->recording);
                    });
}

Stream &Stream::thenLaunchGraph(const Graph &graph) noexcept {
  return queueOn(*this, [&](StreamImpl &stream) {
    const GraphImpl *const impl = Access::impl(graph).get();
    if (!impl)
      return emptyHandle("thenLaunchGraph", "Graph");
    if (&impl->device != &stream.device)
      return invalid("thenLaunchGraph on {}: the graph belongs to {}", stream.device.id(),
                     impl->device.id());
    const std::shared_ptr<const GraphVersion> version = impl->getVersion();
    return stream.recording ? stream.recording->add(version->recording) : replay(stream, *version);
  });
}

} // namespace streamexecutor
