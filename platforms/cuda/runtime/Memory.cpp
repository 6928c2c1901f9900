#include "cuda/runtime/Memory.h"

#include "cuda/runtime/Device.h"

#include <cstring>
#include <limits>

namespace streamexecutor::cuda {
namespace {

/// Calls `copy(offset, bytes)` for the whole range. The driver refuses a copy that runs past the
/// end of a pinned host range, so that one is split there.
template <typename Copy> CUresult copyHostRange(const void *host, std::uint64_t bytes, Copy copy) {
  for (std::uint64_t done = 0;;) {
    CUresult result = copy(done, bytes - done);
    if (result != CUDA_ERROR_INVALID_VALUE) [[likely]]
      return result;
    const CUdeviceptr address = toAddress(host, done);
    const std::uint64_t pinned = findAllocation(address).getBytesFrom(address);
    if (pinned == 0 || pinned >= bytes - done)
      return result;
    result = copy(done, pinned);
    if (result != CUDA_SUCCESS)
      return result;
    done += pinned;
  }
}

/// The pattern, repeated to fill 32 bits.
std::uint32_t getFillWord(const SeFill &fill) {
  return getFillValue(fill) * (fill.patternBytes == 1   ? 0x01010101
                               : fill.patternBytes == 2 ? 0x00010001
                                                        : 1);
}

} // namespace

Allocation findAllocation(CUdeviceptr address) {
  Allocation found;
  std::array attributes{CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE,
                        CU_POINTER_ATTRIBUTE_CONTEXT,          CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
                        CU_POINTER_ATTRIBUTE_MEMORY_TYPE,      CU_POINTER_ATTRIBUTE_IS_MANAGED};
  std::array<void *, attributes.size()> values{&found.start,      &found.bytes,
                                               &found.context,    &found.deviceOrdinal,
                                               &found.memoryType, &found.isManaged};
  const CUresult result =
      cu.PointerGetAttributes.raw(attributes.size(), attributes.data(), values.data(), address);
  return result == CUDA_SUCCESS && found.memoryType != 0 ? found : Allocation{};
}

Expected<CUDA_MEMCPY3D> describeCopy(const SeCopy &copy) {
  CUDA_MEMCPY3D d{};
  if (copy.direction == SE_COPY_H2D) {
    d.srcMemoryType = CU_MEMORYTYPE_HOST;
    d.srcHost = static_cast<const std::byte *>(copy.source) + copy.sourceOffset;
  } else {
    d.srcMemoryType = CU_MEMORYTYPE_DEVICE;
    d.srcDevice = toAddress(copy.source, copy.sourceOffset);
  }
  if (copy.direction == SE_COPY_D2H) {
    d.dstMemoryType = CU_MEMORYTYPE_HOST;
    d.dstHost = static_cast<std::byte *>(copy.destination) + copy.destinationOffset;
  } else {
    d.dstMemoryType = CU_MEMORYTYPE_DEVICE;
    d.dstDevice = toAddress(copy.destination, copy.destinationOffset);
  }
  d.WidthInBytes = copy.rowBytes;
  d.Height = copy.rows;
  d.Depth = copy.slices;
  // One row needs no pitch, and so may have any length.
  if (copy.rows == 1 && copy.slices == 1)
    return d;

  constexpr std::uint64_t maxPitch = std::numeric_limits<std::int32_t>::max();
  const std::uint64_t pitch = std::max(copy.sourceRowPitch, copy.destinationRowPitch);
  if (pitch > maxPitch)
    return fail(ErrorCode::Unsupported, "a row pitch of {} bytes is more than CUDA's {}", pitch,
                maxPitch);
  d.srcPitch = copy.sourceRowPitch;
  d.dstPitch = copy.destinationRowPitch;
  d.srcHeight = copy.slices == 1 ? copy.rows : copy.sourceSlicePitch / copy.sourceRowPitch;
  d.dstHeight =
      copy.slices == 1 ? copy.rows : copy.destinationSlicePitch / copy.destinationRowPitch;
  return d;
}

std::uint32_t getFillValue(const SeFill &fill) {
  std::uint32_t value = 0;
  std::memcpy(&value, fill.pattern, fill.patternBytes);
  return value;
}

Expected<SeMemory *> Device::allocate(std::uint64_t bytes) {
  const ContextScope scope(context_);
  CUdeviceptr address = 0;
  if (Error error = cu.MemAlloc(&address, bytes))
    return error;
  return toMemory(address);
}

void Device::free(SeMemory *memory) {
  const ContextScope scope(context_);
  batching_.flushAll();
  cu.MemFree.raw(toAddress(memory));
}

Expected<std::uint64_t> Device::getFreeMemory() {
  const ContextScope scope(context_);
  std::size_t available = 0, total = 0;
  if (Error error = cu.MemGetInfo(&available, &total))
    return error;
  return available;
}

Expected<std::uint64_t> Device::getAddress(SeMemory *memory) {
  batching_.noteForeignCode();
  return toAddress(memory);
}

Expected<void *> Device::allocatePinned(std::uint64_t bytes) {
  const ContextScope scope(context_);
  void *pointer = nullptr;
  if (Error error = cu.MemHostAlloc(&pointer, bytes, CU_MEMHOSTALLOC_PORTABLE))
    return error;
  return pointer;
}

void Device::freePinned(void *pointer) {
  const ContextScope scope(context_);
  // This also covers held kernels that reach the memory by its address, unknown to the core.
  batching_.flushAll();
  cu.MemFreeHost.raw(pointer);
}

Error Device::registerPinned(void *pointer, std::uint64_t bytes) {
  const ContextScope scope(context_);
  const CUresult result = cu.MemHostRegister.raw(pointer, bytes, CU_MEMHOSTREGISTER_PORTABLE);
  if (result == CUDA_SUCCESS || classify(result) == ErrorCode::DeviceFault)
    return cu.MemHostRegister.check(result);
  // It is read-only, or pinned by someone else, or too much. Copies still work without pinning.
  return fail(ErrorCode::Unsupported, "{} bytes cannot be pinned: {}", bytes, describe(result));
}

void Device::unregisterPinned(void *pointer) {
  batching_.flushAll(); // As in freePinned.
  const ContextScope scope(context_);
  cu.MemHostUnregister.raw(pointer);
}

Error Device::copyH2D(plugin::PlatformStream &stream, const void *source, SeMemory *destination,
                      std::uint64_t destinationOffset, std::uint64_t bytes) {
  return queue(stream, [&](CUstream on) {
    return cu.MemcpyHtoDAsync.check(
        copyHostRange(source, bytes, [&](std::uint64_t offset, std::uint64_t count) {
          return cu.MemcpyHtoDAsync.raw(toAddress(destination, destinationOffset + offset),
                                        static_cast<const std::byte *>(source) + offset, count, on);
        }));
  });
}

Error Device::copyD2H(plugin::PlatformStream &stream, SeMemory *source, std::uint64_t sourceOffset,
                      void *destination, std::uint64_t bytes) {
  return queue(stream, [&](CUstream on) {
    return cu.MemcpyDtoHAsync.check(
        copyHostRange(destination, bytes, [&](std::uint64_t offset, std::uint64_t count) {
          return cu.MemcpyDtoHAsync.raw(static_cast<std::byte *>(destination) + offset,
                                        toAddress(source, sourceOffset + offset), count, on);
        }));
  });
}

/// Null unless a copy or fill should be a launch, to be held with those around it. `addressBits`
/// has the bits of each address that it starts at.
WordKernels *Device::findWordKernels(plugin::PlatformStream &stream, const SeMemory *destination,
                                     CUdeviceptr addressBits, std::uint64_t bytes) {
  if (!getBatcher(stream).isInBurst() || !WordKernels::suits(addressBits, bytes))
    return nullptr;
  WordKernels *const words = batching_.getWordKernels();
  return words->mayWrite(destination) ? words : nullptr;
}

Error Device::copyD2D(plugin::PlatformStream &stream, SeMemory *source, std::uint64_t sourceOffset,
                      SeMemory *destination, std::uint64_t destinationOffset, std::uint64_t bytes) {
  const CUdeviceptr from = toAddress(source, sourceOffset);
  const CUdeviceptr to = toAddress(destination, destinationOffset);
  if (WordKernels *words = findWordKernels(stream, destination, from | to, bytes))
    return launch(stream, words->makeCopy(to, from, bytes).get());
  return queue(stream, [&](CUstream on) { return cu.MemcpyDtoDAsync(to, from, bytes, on); });
}

Error Device::copyPitched(plugin::PlatformStream &stream, const SeCopy &copy) {
  const auto description = describeCopy(copy);
  if (!description)
    return description.takeError();
  return queue(stream, [&](CUstream on) {
    const CUresult result = cu.Memcpy3DAsync.raw(&*description, on);
    // Such as rows that are only partly pinned, which can be copied one by one.
    if (result == CUDA_ERROR_INVALID_VALUE)
      return fail(ErrorCode::Unsupported, "the driver does not take this region in one copy");
    return cu.Memcpy3DAsync.check(result);
  });
}

Error Device::fill(plugin::PlatformStream &stream, const SeFill &fill) {
  const CUdeviceptr address = toAddress(fill.memory, fill.offset);
  if (WordKernels *words = findWordKernels(stream, fill.memory, address, fill.bytes))
    return launch(stream, words->makeFill(address, getFillWord(fill), fill.bytes).get());
  const std::uint32_t value = getFillValue(fill);
  const std::uint64_t count = fill.bytes / fill.patternBytes;
  return queue(stream, [&](CUstream on) {
    if (fill.patternBytes == 1)
      return cu.MemsetD8Async(address, static_cast<std::uint8_t>(value), count, on);
    if (fill.patternBytes == 2)
      return cu.MemsetD16Async(address, static_cast<std::uint16_t>(value), count, on);
    return cu.MemsetD32Async(address, value, count, on);
  });
}

} // namespace streamexecutor::cuda
