/// \file
/// Device memory that someone else allocated, as a GlobalDeviceMemory.
#pragma once

#include <streamexecutor/detail/Native.h>

/// Working beside other libraries.
namespace streamexecutor::interop {

/// `count` elements at an address of the device: a CUDA device pointer, an OpenCL SVM pointer or,
/// on host, any pointer. It need not be aligned to 256 bytes, and does not count in getStats.
///
/// `owner` is released once the result and its slices are gone and queued work is done, perhaps on
/// another thread; dropping never waits. Without an owner, the last drop waits for the work that
/// names the memory, so that you may then free it. A graph that uses it delays that drop.
template <typename T>
Expected<GlobalDeviceMemory<T>>
wrapMemory(const Device &device, T *address, std::size_t count,
           const std::shared_ptr<const void> &owner = nullptr) noexcept {
  return detail::wrapMemory<T>(
      detail::wrapNativeMemory(device, "address", const_cast<std::remove_const_t<T> *>(address),
                               count, sizeof(T), owner),
      count);
}

} // namespace streamexecutor::interop
