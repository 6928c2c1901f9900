/// \file
/// A stand-in for a CUDA 12.0 driver, for the paths that a current one never takes. It has none of
/// the later functions, and launches only with its context current. It has two GPUs,
/// and runs nothing.
#pragma once

#include <cuda.h>

#include <vector>

namespace streamexecutor::test {

/// What has been asked of the driver. Its one kernel, `_Z6addOnePi`, takes a pointer.
struct OldDriverLog {
  std::vector<CUdeviceptr> launchedOn;
  int refusedLaunches = 0;
};
OldDriverLog takeOldDriverLog();

/// Allocations that another library made on the first GPU, in a context of its own if managed.
inline constexpr CUdeviceptr foreignMemory = CUdeviceptr{1} << 36;
inline constexpr CUdeviceptr managedMemory = CUdeviceptr{1} << 37;
inline constexpr std::size_t foreignBytes = 4096;

/// The calling thread's current context.
CUcontext getOldDriverContext();

} // namespace streamexecutor::test
