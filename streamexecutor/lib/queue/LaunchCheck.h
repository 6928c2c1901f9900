/// \file
/// What a launch must satisfy. The tests are inline; LaunchCheck.cpp words the refusals.
#pragma once

#include "code/KernelImpl.h"
#include "memory/MemoryDevice.h"

#include <streamexecutor/Stream.h>

namespace streamexecutor::detail {

inline constexpr std::uint64_t sharedBytesOverflow = UINT64_MAX;

inline Allocation *getAllocation(const PackedKernelArgumentArrayBase &arguments,
                                 std::uint32_t index) noexcept {
  return Allocation::fromHandleAddress(arguments.getAddress(index));
}

/// Whether each dimension is from 1 up to its limit.
inline bool isWithin(const Dimensions &d, const std::array<std::uint32_t, 3> &limits) noexcept {
  return d.X - 1 < limits[0] && d.Y - 1 < limits[1] && d.Z - 1 < limits[2];
}

inline bool isGoodBlock(const KernelImpl &kernel, const Dimensions &block) noexcept {
  return isWithin(block, kernel.maxBlock) &&
         block.X * block.Y * block.Z <= kernel.attributes.maxThreadsPerBlock;
}

inline bool dividesIntoClusters(const KernelImpl &kernel, const Dimensions &grid) noexcept {
  const std::array<std::uint32_t, 3> &cluster = kernel.cluster;
  if (cluster[0] == 0) [[likely]]
    return true;
  return grid.X % cluster[0] == 0 && grid.Y % cluster[1] == 0 && grid.Z % cluster[2] == 0;
}

inline bool isGoodSliceOffset(const MemoryDevice &device, std::size_t offset) noexcept {
  if (offset == 0) [[likely]]
    return true;
  return device.info.sliceAlignment <= 1 || offset % device.info.sliceAlignment == 0;
}

struct BlockAndGrid {
  Dimensions block;
  Dimensions grid;
};

/// False for an empty grid too.
inline bool isGoodShape(const KernelImpl &kernel, const BlockAndGrid &shape) noexcept {
  const auto &[block, grid] = shape;
  if (((block.Y ^ 1) | (block.Z ^ 1) | (grid.Y ^ 1) | (grid.Z ^ 1) | kernel.cluster[0]) == 0)
      [[likely]]
    return block.X - 1 < kernel.maxBlock[0] && block.X <= kernel.attributes.maxThreadsPerBlock &&
           grid.X - 1 < kernel.maxGrid[0];
  return isGoodBlock(kernel, block) && isWithin(grid, kernel.maxGrid) &&
         dividesIntoClusters(kernel, grid);
}

/// At least `threads` threads in one dimension. The grid is past its limit if there are too many.
inline BlockAndGrid chooseShape(const KernelImpl &kernel, std::uint64_t threads) noexcept {
  const auto divideUp = [](std::uint64_t a, std::uint64_t b) { return a / b + (a % b != 0); };
  std::uint64_t block = kernel.preferredThreadsPerBlock;
  std::uint64_t blocks = divideUp(threads, block);
  if (blocks > kernel.maxGrid[0]) [[unlikely]] {
    block = std::min<std::uint64_t>(kernel.attributes.maxThreadsPerBlock, kernel.maxBlock[0]);
    blocks = divideUp(threads, block);
  }
  if (kernel.cluster[0] != 0 && blocks <= kernel.maxGrid[0]) [[unlikely]]
    blocks = divideUp(blocks, kernel.cluster[0]) * kernel.cluster[0];
  return {block, blocks};
}

inline BlockAndGrid getShape(const KernelImpl &kernel, const LaunchShape &asked) noexcept {
  return asked.block ? BlockAndGrid{*asked.block, *asked.grid} : chooseShape(kernel, asked.threads);
}

/// The sum for SeLaunch::sharedBytes, or `sharedBytesOverflow`.
std::uint64_t sumSharedBytes(const PackedKernelArgumentArrayBase &arguments) noexcept;

/// Every check, for a launch on `device`. An empty grid passes.
Error checkLaunch(const MemoryDevice &device, const KernelImpl &kernel, const LaunchShape &shape,
                  const PackedKernelArgumentArrayBase &arguments);

/// The error for an argument that thenLaunch could not convert. `position` counts from 1.
Error refuseArgument(const MemoryDevice &device, const KernelImpl &kernel, std::size_t position,
                     const ArgumentFault &fault);

} // namespace streamexecutor::detail
