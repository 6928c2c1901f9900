/// \file
/// A launch in the driver's terms, for streams and graphs alike.
#pragma once

#include "cuda/runtime/Memory.h"

#include <alloca.h>
#include <array>
#include <cstring>
#include <span>

namespace streamexecutor::cuda {

/// The address that a memory argument stands for, with its slice's offset.
inline CUdeviceptr getMemoryArgument(const SeLaunch &launch, std::size_t index) {
  CUdeviceptr start = 0;
  std::memcpy(&start, launch.addresses[index], sizeof start);
  return start + launch.offsets[index];
}

/// Calls `use(void **)` with the address of each of the kernel's parameters: shared arguments are
/// left out, and slices have their offsets added. The arrays are on the stack.
template <typename Use>
[[gnu::always_inline]] inline auto withParameters(const SeLaunch &launch, Use use) {
  const std::size_t count = launch.argumentCount;
  auto **parameters = static_cast<const void **>(alloca((count + 1) * sizeof(void *)));
  auto *slices = static_cast<CUdeviceptr *>(alloca((count + 1) * sizeof(CUdeviceptr)));
  const void **next = parameters;
  for (std::size_t i = 0; i < count; ++i) {
    if (launch.kinds[i] == SE_ARGUMENT_MEMORY) {
      slices[i] = getMemoryArgument(launch, i);
      *next++ = &slices[i];
    } else if (launch.kinds[i] == SE_ARGUMENT_VALUE) {
      *next++ = launch.addresses[i];
    }
  }
  return use(const_cast<void **>(parameters));
}

/// The attributes that `flags` and a launch's cluster call for.
class LaunchAttributes {
public:
  LaunchAttributes(const SeLaunch &launch, std::uint32_t flags) {
    if (flags != 0 || launch.cluster[0] != 0)
      addAll(launch, flags);
  }
  std::span<CUlaunchAttribute> get() { return {attributes_.data(), count_}; }

private:
  [[gnu::noinline]] void addAll(const SeLaunch &launch, std::uint32_t flags);
  CUlaunchAttributeValue &add(CUlaunchAttributeID id);

  std::array<CUlaunchAttribute, 3> attributes_; ///< Only the first `count_` are set.
  std::size_t count_ = 0;
};

/// In a graph, this edge is what makes a launch dependent.
inline CUgraphEdgeData getEarlyStartEdge() {
  CUgraphEdgeData edge{};
  edge.from_port = CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC;
  edge.type = CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC;
  return edge;
}

/// Sets the shape in one of the driver's launch structs, which share their field names.
void setShape(auto &target, const auto &launch) {
  target.gridDimX = launch.grid[0];
  target.gridDimY = launch.grid[1];
  target.gridDimZ = launch.grid[2];
  target.blockDimX = launch.block[0];
  target.blockDimY = launch.block[1];
  target.blockDimZ = launch.block[2];
  target.sharedMemBytes = static_cast<unsigned>(launch.sharedBytes);
}

} // namespace streamexecutor::cuda
