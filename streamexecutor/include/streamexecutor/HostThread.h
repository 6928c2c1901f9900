/// \file
/// Kernels written as C++ callables, for MultiKernelLoaderSpec::addHostKernel.
///
///     spec.addHostKernel("scale", [](const se::HostThread &t, float k, float *x, std::size_t n) {
///       if (t.globalX() < n)
///         x[t.globalX()] *= k;
///     });
///
/// The callable runs once for each thread of the grid, and blocks run on all cores at once. Device
/// memory arrives as a pointer, and so does a SharedDeviceMemory argument, which is uninitialised
/// storage that the threads of one block have in common. An exception becomes the stream's error.
///
/// The loop over a block's threads is compiled with your code, so a lambda can be inlined and
/// vectorised where a function pointer cannot.
#pragma once

#include <streamexecutor/detail/HostBlock.h>

#include <cstdint>

namespace streamexecutor {

/// One thread's place in a launch. It is valid only during the call that receives it.
class HostThread {
public:
  using Index = detail::HostIndex; ///< `x`, `y` and `z`, of 64 bits each.

  Index threadIdx;
  Index blockIdx;
  Index blockDim;
  Index gridDim;

  /// The thread's position in the whole grid.
  std::uint64_t globalX() const noexcept { return blockIdx.x * blockDim.x + threadIdx.x; }
  std::uint64_t globalY() const noexcept { return blockIdx.y * blockDim.y + threadIdx.y; }
  std::uint64_t globalZ() const noexcept { return blockIdx.z * blockDim.z + threadIdx.z; }

  /// Waits until every thread of the block has reached this barrier or returned. The launch fails
  /// if threads wait on different lines, or on a device that has no barriers. When a block fails,
  /// its waiting threads are unwound by an exception, so do not call this from `noexcept` code.
  /// Nor call it from a `catch` handler, since a block's threads share the runtime's list of those.
  void barrier(std::uint32_t line = __builtin_LINE()) const {
    block_->barrier(detail::flattenIndex(threadIdx, blockDim), line);
  }

private:
  friend class detail::HostBlock;

  HostThread(detail::HostBlock &block, Index thread, Index blockIndex, Index blockSize,
             Index gridSize) noexcept
      : threadIdx(thread), blockIdx(blockIndex), blockDim(blockSize), gridDim(gridSize),
        block_(&block) {}

  detail::HostBlock *block_;
};

} // namespace streamexecutor
