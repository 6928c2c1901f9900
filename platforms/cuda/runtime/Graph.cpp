#include "cuda/runtime/Device.h"
#include "cuda/runtime/Launch.h"
#include "cuda/runtime/Module.h"

namespace streamexecutor::cuda {
namespace {

using Nodes = std::span<const SeGraphNode *const>;

struct Graph final : plugin::PlatformGraph {
  ChainBudget::Share share;
  ExecutableOwner executable;
};

CUgraphExec getExecutable(plugin::PlatformGraph &graph) {
  return static_cast<Graph &>(graph).executable.get();
}

/// Turns the core's nodes into a CUgraph. The context is current.
class GraphBuilder {
public:
  static Expected<GraphOwner> build(CUcontext context, Nodes nodes) {
    CUgraph graph = nullptr;
    if (Error error = cu.GraphCreate(&graph, 0))
      return error;
    GraphOwner owner(graph, {context});
    GraphBuilder builder(context, graph, nodes);
    for (const SeGraphNode *node : nodes)
      if (Error error = node->launch ? builder.addLaunch(*node)
                        : node->copy ? builder.addCopy(*node)
                                     : builder.addFill(*node))
        return error;
    return owner;
  }

private:
  GraphBuilder(CUcontext context, CUgraph graph, Nodes nodes)
      : context_(context), graph_(graph), nodes_(nodes) {}

  /// As in a stream, a dependent launch overlaps only a kernel that is alone ahead of it.
  bool startsEarly(const SeGraphNode &node) const {
    return node.launch && (node.launch->flags & SE_LAUNCH_DEPENDENT) && node.dependencyCount == 1 &&
           nodes_[node.dependencies[0]]->launch;
  }

  Error add(const SeGraphNode &node, CUgraphNodeParams &parameters) {
    dependencies_.clear();
    for (const std::uint32_t index : std::span(node.dependencies, node.dependencyCount))
      dependencies_.push_back(added_[index]);
    const CUgraphEdgeData earlyStart = getEarlyStartEdge();
    return cu.GraphAddNode(&added_.emplace_back(), graph_, dependencies_.data(),
                           startsEarly(node) ? &earlyStart : nullptr, dependencies_.size(),
                           &parameters);
  }

  Error addLaunch(const SeGraphNode &node) {
    const SeLaunch &launch = *node.launch;
    CUgraphNodeParams parameters{};
    parameters.type = CU_GRAPH_NODE_TYPE_KERNEL;
    parameters.kernel.func = plugin::getLaunchedKernel<Kernel>(launch).handle;
    setShape(parameters.kernel, launch);
    if (Error error = withParameters(launch, [&](void **addresses) {
          parameters.kernel.kernelParams = addresses;
          return add(node, parameters);
        }))
      return error;
    // In a graph, the edge is what makes a launch dependent.
    LaunchAttributes attributes(launch, launch.flags & ~SE_LAUNCH_DEPENDENT);
    for (const CUlaunchAttribute &attribute : attributes.get())
      if (Error error =
              cu.GraphKernelNodeSetAttribute(added_.back(), attribute.id, &attribute.value))
        return error;
    return Error::success();
  }

  Error addCopy(const SeGraphNode &node) {
    const auto copy = describeCopy(*node.copy);
    if (!copy)
      return copy.takeError();
    CUgraphNodeParams parameters{};
    parameters.type = CU_GRAPH_NODE_TYPE_MEMCPY;
    parameters.memcpy.copyCtx = context_;
    parameters.memcpy.copyParams = *copy;
    Error error = add(node, parameters);
    // Such as host memory that is only partly pinned, which a stream copies in pieces.
    if (error.getCode() == ErrorCode::InvalidArgument)
      return fail(ErrorCode::Unsupported, "the driver does not take this copy as one node");
    return error;
  }

  Error addFill(const SeGraphNode &node) {
    const SeFill &fill = *node.fill;
    CUgraphNodeParams parameters{};
    parameters.type = CU_GRAPH_NODE_TYPE_MEMSET;
    parameters.memset.dst = toAddress(fill.memory, fill.offset);
    parameters.memset.value = getFillValue(fill);
    parameters.memset.elementSize = fill.patternBytes;
    parameters.memset.width = fill.bytes / fill.patternBytes;
    parameters.memset.height = 1;
    parameters.memset.ctx = context_;
    return add(node, parameters);
  }

  const CUcontext context_;
  const CUgraph graph_;
  const Nodes nodes_;
  std::vector<CUgraphNode> added_;
  std::vector<CUgraphNode> dependencies_;
};

} // namespace

Expected<std::unique_ptr<plugin::PlatformGraph>> Device::createGraph(Nodes nodes) {
  batching_.flushAll();
  const ContextScope scope(context_);
  const auto built = GraphBuilder::build(context_, nodes);
  if (!built)
    return built.takeError();
  auto graph = std::make_unique<Graph>();
  CUgraphExec executable = nullptr;
  if (Error error = cu.GraphInstantiateWithFlags(&executable, built->get(), 0))
    return error;
  graph->executable = ExecutableOwner(executable, {context_});
  graph->share = batching_.getBudget().addGraph(nodes.size());
  return graph;
}

Error Device::updateGraph(plugin::PlatformGraph &graph, Nodes nodes) {
  const ContextScope scope(context_);
  const auto built = GraphBuilder::build(context_, nodes);
  if (!built)
    return built.takeError();
  CUgraphExecUpdateResultInfo info{};
  return cu.GraphExecUpdate(getExecutable(graph), built->get(), &info);
}

Error Device::launchGraph(plugin::PlatformStream &stream, plugin::PlatformGraph &graph) {
  return queue(stream, [&](CUstream on) { return cu.GraphLaunch(getExecutable(graph), on); });
}

} // namespace streamexecutor::cuda
