#include "graph/GraphSegment.h"

#include "graph/NodeOrder.h"
#include "memory/CopyShape.h"
#include "queue/StreamImpl.h"

#include <forward_list>

namespace streamexecutor::detail {

/// A segment as the plugin sees it.
class GraphSegment::Nodes {
public:
  /// The nodes point into `operations`, the segment's copy of those calls' operations.
  Nodes(const Recording &recording, std::size_t first, std::size_t last,
        std::span<const Operation> operations)
      : order_(recording, first, last), fills_(operations.size()), nodes_(operations.size()) {
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      SeGraphNode &node = nodes_[i];
      const std::span<const std::uint32_t> dependencies = order_.getDependencies(i);
      node.size = SE_GRAPH_NODE_SIZE;
      node.dependencyCount = static_cast<std::uint32_t>(dependencies.size());
      node.dependencies = dependencies.data();
      const Operation &operation = operations[i];
      if (const auto *launch = std::get_if<LaunchOp>(&operation))
        node.launch = launch->kernel->hidden ? withRecord(*launch) : &launch->launch;
      else if (const auto *copy = std::get_if<CopyOp>(&operation))
        node.copy = &copy->copy;
      else
        node.fill = &(fills_[i] = std::get<FillOp>(operation).getFill());
      pointers_.push_back(&node);
    }
  }

  std::uint32_t size() const noexcept { return static_cast<std::uint32_t>(pointers_.size()); }
  const SeGraphNode *const *data() const noexcept { return pointers_.data(); }

  /// An emulated fill is a different number of copies for another size or value.
  bool hasSameShape(const Nodes &other) const noexcept {
    const auto isAlike = [](const SeGraphNode &a, const SeGraphNode &b) {
      return !a.launch == !b.launch && !a.copy == !b.copy;
    };
    return order_ == other.order_ && std::ranges::equal(nodes_, other.nodes_, isAlike);
  }

  bool checksIndices() const noexcept { return !checkedLaunches_.empty(); }

  const std::uint64_t version = ++versions;
  /// What the kernels that check indices are given. It is set under the NativeGraph's mutex.
  mutable SeMemory *record = nullptr;

private:
  struct CheckedLaunch {
    SeLaunch launch;
    std::vector<const void *> addresses;
    std::vector<std::uint64_t> offsets;
  };

  const SeLaunch *withRecord(const LaunchOp &op) {
    const SeLaunch &from = op.launch;
    CheckedLaunch &copy = checkedLaunches_.emplace_front(
        CheckedLaunch{from, std::vector(from.addresses, from.addresses + from.argumentCount),
                      std::vector(from.offsets, from.offsets + from.argumentCount)});
    const std::uint32_t parameter = *op.kernel->hidden->badIndexParameter;
    copy.addresses[parameter] = &record;
    copy.offsets[parameter] = 0;
    copy.launch.addresses = copy.addresses.data();
    copy.launch.offsets = copy.offsets.data();
    return &copy.launch;
  }

  static inline std::atomic<std::uint64_t> versions{0};
  const NodeOrder order_;
  std::vector<SeFill> fills_;
  std::forward_list<CheckedLaunch> checkedLaunches_;
  std::vector<SeGraphNode> nodes_;
  std::vector<const SeGraphNode *> pointers_;
};

struct GraphSegment::NativeGraph {
  NativeGraph(MemoryDevice &owner, std::uint64_t version) noexcept
      : device(owner), loadedVersion(version) {}
  ~NativeGraph() {
    if (handle)
      device.reaper.add(users, {[&owner = device, graph = handle] {
                          owner.api.graph.destroyGraph(owner.handle, graph);
                        }});
  }

  /// Gives the plugin's graph the arguments of `nodes`, with a stream's failure record. False once
  /// that has failed.
  bool load(const Nodes &nodes, SeMemory *record) noexcept SE_REQUIRES(mutex) {
    if (!broken && (loadedVersion != nodes.version || loadedRecord != record)) {
      loadedVersion = nodes.version;
      loadedRecord = nodes.record = record;
      broken =
          device.api.graph.updateGraph(device.handle, handle, nodes.size(), nodes.data()) != SE_OK;
    }
    return !broken;
  }

  MemoryDevice &device;
  SeGraph *handle = nullptr;
  StreamSet users{device};
  Mutex mutex;
  std::uint64_t loadedVersion SE_GUARDED_BY(mutex);
  SeMemory *loadedRecord SE_GUARDED_BY(mutex) = nullptr;
  bool broken SE_GUARDED_BY(mutex) = false;
};

Error GraphSegment::createNative(MemoryDevice &device) {
  native_ = std::make_shared<NativeGraph>(device, nodes_->version);
  SeGraph *graph = nullptr;
  const SeStatus status =
      device.api.graph.createGraph(device.handle, nodes_->size(), nodes_->data(), &graph);
  if (status == SE_OK) {
    native_->handle = graph;
    return Error::success();
  }
  Error error =
      status == SE_UNSUPPORTED ? Error::success() : device.check(status, "building a graph");
  native_.reset();
  return error;
}

Expected<std::shared_ptr<const GraphSegment>>
GraphSegment::make(MemoryDevice &device, const Recording &recording, std::size_t first,
                   std::size_t last, const GraphSegment *previous) {
  auto self = std::make_shared<GraphSegment>(device);
  const Recording::Call &end = recording.calls[last - 1];
  const Operation *const operations = recording.operations.data();
  self->operations.assign(operations + recording.calls[first].firstOperation,
                          operations + end.firstOperation + end.operationCount);

  bool native = device.info.has(Capability::NativeGraphs) && !self->operations.empty();
  for (const Operation &operation : self->operations) {
    self->launchCount += std::holds_alternative<LaunchOp>(operation);
    // An assertion needs a copy behind its launch, so hidden arguments are added at each replay.
    if (const auto *op = std::get_if<LaunchOp>(&operation); op && op->kernel->hidden)
      native =
          native && op->kernel->hidden->badIndexParameter && op->kernel->hidden->getCount() == 0;
    if (const auto *op = std::get_if<CopyOp>(&operation))
      native = native && isNative(device, op->copy);
  }
  if (!native)
    return self;

  self->nodes_ = std::make_shared<const Nodes>(recording, first, last, self->operations);
  if (previous && previous->native_ && self->nodes_->hasSameShape(*previous->nodes_)) {
    self->native_ = previous->native_;
    const Lock lock(self->native_->mutex);
    if (self->native_->load(*self->nodes_, self->native_->loadedRecord))
      return self;
  }
  if (Error error = self->createNative(device))
    return error;
  return self;
}

Error GraphSegment::issue(StreamImpl &stream) const noexcept {
  const MemoryDevice &device = stream.device;
  if (native_) {
    native_->users.add(stream);
    if (users_.add(stream))
      for (const Operation &operation : operations)
        if (const auto *launch = std::get_if<LaunchOp>(&operation))
          launch->kernel->module->users.add(stream);
    const bool checksIndices = nodes_->checksIndices();
    if (Error error = checksIndices ? stream.failureWatch.watchIndices() : Error::success())
      return error;
    const Lock lock(native_->mutex);
    if (native_->load(*nodes_, checksIndices ? stream.failureWatch.getRecord() : nullptr))
      return device.call("launch of a graph", device.api.graph.launchGraph, stream.getHandle(),
                         native_->handle);
  }
  for (const Operation &operation : operations)
    if (Error error = issueToPlugin(stream, operation))
      return error;
  return Error::success();
}

} // namespace streamexecutor::detail
