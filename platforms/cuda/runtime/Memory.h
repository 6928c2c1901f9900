/// \file
/// Device memory. An SeMemory * is the device address itself.
#pragma once

#include "cuda/runtime/Driver.h"

#include <streamexecutor/plugin/Abi.h>

namespace streamexecutor::cuda {

inline CUdeviceptr toAddress(const void *memory, std::uint64_t offset = 0) {
  return reinterpret_cast<CUdeviceptr>(memory) + offset;
}
inline SeMemory *toMemory(CUdeviceptr address) { return reinterpret_cast<SeMemory *>(address); }

/// The allocation or registration that an address lies in. All zero if the driver knows of none.
struct Allocation {
  CUdeviceptr start = 0;
  std::size_t bytes = 0;
  CUcontext context = nullptr; ///< Null for memory that belongs to no one context.
  int deviceOrdinal = 0;
  unsigned memoryType = 0;
  unsigned isManaged = 0; ///< Any device and context may then use it.

  std::size_t getBytesFrom(CUdeviceptr address) const {
    return bytes == 0 ? 0 : start + bytes - address;
  }
};
Allocation findAllocation(CUdeviceptr address);

/// Unsupported if a pitch is more than the driver takes.
Expected<CUDA_MEMCPY3D> describeCopy(const SeCopy &copy);

/// The pattern of a fill, as the driver takes it.
std::uint32_t getFillValue(const SeFill &fill);

} // namespace streamexecutor::cuda
