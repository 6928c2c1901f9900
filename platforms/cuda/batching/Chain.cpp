#include "cuda/batching/Chain.h"

#include "cuda/runtime/Launch.h"

namespace streamexecutor::cuda {
namespace {

/// Fills one of the driver's structs for a kernel node, which then points into `storage`.
void describeNode(auto &node, const StoredLaunch &launch, StoredLaunch::Parameters &storage) {
  node.func = launch.config.kernel->handle;
  setShape(node, launch.config);
  node.kernelParams = launch.getParameters(storage);
}

} // namespace

EarlyStarts findEarlyStarts(const LaunchRange &launches) {
  EarlyStarts allowed;
  for (std::size_t i = 1; i < launches.size(); ++i)
    allowed[i] = launches[i].isDependent();
  return allowed;
}

std::unique_ptr<Chain> Chain::build(CUcontext context, const LaunchRange &launches,
                                    const EarlyStarts &earlyStarts) {
  std::unique_ptr<Chain> chain(new Chain);
  chain->earlyStarts_ = earlyStarts;
  chain->launches_.assign(launches);
  chain->nodes_.reserve(launches.size());

  CUgraph graph = nullptr;
  if (cu.GraphCreate.raw(&graph, 0) != CUDA_SUCCESS)
    return nullptr;
  chain->graph_ = GraphOwner(graph, {context});
  for (std::size_t i = 0; i < launches.size(); ++i)
    if (!chain->addNode(launches[i], earlyStarts[i]))
      return nullptr;
  CUgraphExec executable = nullptr;
  if (cu.GraphInstantiateWithFlags.raw(&executable, graph, 0) != CUDA_SUCCESS)
    return nullptr;
  chain->executable_ = ExecutableOwner(executable, {context});
  return chain;
}

bool Chain::addNode(const StoredLaunch &launch, bool startsEarly) {
  StoredLaunch::Parameters storage;
  CUgraphNodeParams description{};
  description.type = CU_GRAPH_NODE_TYPE_KERNEL;
  describeNode(description.kernel, launch, storage);
  const CUgraphEdgeData earlyStart = getEarlyStartEdge();
  CUgraphNode node = nullptr;
  if (cu.GraphAddNode.raw(&node, graph_.get(), nodes_.empty() ? nullptr : &nodes_.back(),
                          startsEarly ? &earlyStart : nullptr, nodes_.empty() ? 0 : 1,
                          &description) != CUDA_SUCCESS)
    return false;
  nodes_.push_back(node);
  modules_ |= launch.config.kernel->module;
  return true;
}

bool Chain::fits(const LaunchRange &launches) const {
  return launches.size() == nodes_.size() &&
         (earlyStarts_.none() || (earlyStarts_ & ~findEarlyStarts(launches)).none());
}

bool Chain::patch(std::size_t index, const StoredLaunch &launch) {
  StoredLaunch::Parameters storage;
  CUDA_KERNEL_NODE_PARAMS description{};
  describeNode(description, launch, storage);
  modules_ |= launch.config.kernel->module;
  return cu.GraphExecKernelNodeSetParams.raw(executable_.get(), nodes_[index], &description) ==
         CUDA_SUCCESS;
}

bool Chain::accepts(const Kernel &kernel) {
  if (!(kernel.info.flags & SE_KERNEL_HAS_SIGNATURE))
    return false;
  // The node is not replayed, so zeros will do for every argument, however large.
  static std::array<std::byte, std::size_t{32} << 10> zeros;
  std::vector<void *> parameters(kernel.parameters.size() + 1, zeros.data());
  CUDA_KERNEL_NODE_PARAMS description{};
  description.func = kernel.handle;
  setShape(description, LaunchConfig{&kernel, {1, 1, 1}, {1, 1, 1}});
  description.kernelParams = parameters.data();
  return cu.GraphExecKernelNodeSetParams.raw(executable_.get(), nodes_[0], &description) ==
             CUDA_SUCCESS &&
         patch(0, launches_[0]);
}

bool Chain::load(const LaunchRange &launches) {
  bool isPatched = false;
  for (std::size_t i = 0; i < launches.size(); ++i) {
    const StoredLaunch launch = launches[i];
    if (launch == launches_[i])
      continue;
    if (!patch(i, launch))
      return false;
    isPatched = true;
  }
  if (isPatched)
    launches_.assign(launches);
  return true;
}

} // namespace streamexecutor::cuda
