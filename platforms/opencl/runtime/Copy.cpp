/// \file
/// Copies and fills. None of them blocks.
#include "opencl/runtime/Device.h"
#include "opencl/runtime/Stream.h"

namespace streamexecutor::opencl {
namespace {

using Triple = std::array<std::size_t, 3>;

/// Some drivers check an origin against the pitches, so the offset is spread over all three parts.
Triple getOrigin(std::size_t offset, std::size_t rowPitch, std::size_t slicePitch) {
  return {offset % rowPitch, offset % slicePitch / rowPitch, offset / slicePitch};
}

Error fillBuffer(Stream &stream, cl_mem buffer, const SeFill &fill, std::size_t offset,
                 std::size_t bytes) {
  return stream.enqueue("clEnqueueFillBuffer", clEnqueueFillBuffer, buffer, fill.pattern,
                        fill.patternBytes, offset, bytes);
}

/// Copies have 64-bit offsets and sizes. So this fills a small buffer, copies that to the start,
/// and doubles what is there until it reaches the end.
Error fillByCopying(Stream &stream, cl_mem buffer, const SeFill &fill) {
  const Expected<cl_mem> scratch = stream.getScratch();
  if (!scratch)
    return scratch.takeError();
  const auto copy = [&](cl_mem from, std::size_t start, std::size_t done, std::size_t bytes) {
    return stream.enqueue("clEnqueueCopyBuffer", clEnqueueCopyBuffer, from, buffer, start,
                          fill.offset + done, bytes);
  };
  std::size_t done = std::min<std::size_t>(fill.bytes, Stream::scratchBytes);
  Error error = fillBuffer(stream, *scratch, fill, 0, done);
  if (!error)
    error = copy(*scratch, 0, 0, done);
  for (; !error && done < fill.bytes; done *= 2)
    error = copy(buffer, fill.offset, done, std::min<std::size_t>(done, fill.bytes - done));
  return error;
}

} // namespace

Error Device::copyH2D(PlatformStream &stream, const void *source, SeMemory *destination,
                      std::uint64_t destinationOffset, std::uint64_t bytes) {
  const auto driverLock = context_->lockDriver();
  Stream &on = Stream::from(stream);
  const Memory &to = Memory::from(destination);
  if (to.getPointer())
    return on.copySvm(to.getPointer() + destinationOffset, source, bytes);
  return on.enqueue("clEnqueueWriteBuffer", clEnqueueWriteBuffer, to.getPlainBuffer(), CL_FALSE,
                    destinationOffset, bytes, source);
}

Error Device::copyD2H(PlatformStream &stream, SeMemory *source, std::uint64_t sourceOffset,
                      void *destination, std::uint64_t bytes) {
  const auto driverLock = context_->lockDriver();
  Stream &on = Stream::from(stream);
  const Memory &from = Memory::from(source);
  if (from.getPointer())
    return on.copySvm(destination, from.getPointer() + sourceOffset, bytes);
  return on.enqueue("clEnqueueReadBuffer", clEnqueueReadBuffer, from.getPlainBuffer(), CL_FALSE,
                    sourceOffset, bytes, destination);
}

Error Device::copyD2D(PlatformStream &stream, SeMemory *source, std::uint64_t sourceOffset,
                      SeMemory *destination, std::uint64_t destinationOffset, std::uint64_t bytes) {
  const auto driverLock = context_->lockDriver();
  Stream &on = Stream::from(stream);
  Memory &from = Memory::from(source);
  Memory &to = Memory::from(destination);
  if (from.getPointer() && to.getPointer())
    return on.copySvm(to.getPointer() + destinationOffset, from.getPointer() + sourceOffset, bytes);
  const auto fromBuffer = from.getBuffer();
  const auto toBuffer = to.getBuffer();
  if (!fromBuffer || !toBuffer)
    return (fromBuffer ? toBuffer : fromBuffer).takeError();
  return on.enqueue("clEnqueueCopyBuffer", clEnqueueCopyBuffer, *fromBuffer, *toBuffer,
                    sourceOffset, destinationOffset, bytes);
}

Error Device::copyPitched(PlatformStream &stream, const SeCopy &copy) {
  // Within one buffer OpenCL limits the pitches, and drivers see overlaps where rows interleave.
  if (copy.direction == SE_COPY_D2D && copy.source == copy.destination)
    return unsupported();
  if (context_->workarounds.truncatesPitches &&
      (std::max(copy.sourceRowPitch, copy.destinationRowPitch) > INT32_MAX ||
       std::max(copy.sourceSlicePitch, copy.destinationSlicePitch) > UINT32_MAX))
    return unsupported();
  const auto driverLock = context_->lockDriver();
  Stream &on = Stream::from(stream);
  const Triple region{copy.rowBytes, copy.rows, copy.slices};
  const Triple from = getOrigin(copy.sourceOffset, copy.sourceRowPitch, copy.sourceSlicePitch);
  const Triple to =
      getOrigin(copy.destinationOffset, copy.destinationRowPitch, copy.destinationSlicePitch);
  const auto source = copy.direction == SE_COPY_H2D ? Expected<cl_mem>(nullptr)
                                                    : Memory::from(copy.source).getBuffer();
  const auto destination = copy.direction == SE_COPY_D2H
                               ? Expected<cl_mem>(nullptr)
                               : Memory::from(copy.destination).getBuffer();
  if (!source || !destination)
    return (source ? destination : source).takeError();

  switch (copy.direction) {
  case SE_COPY_H2D:
    return on.enqueue("clEnqueueWriteBufferRect", clEnqueueWriteBufferRect, *destination, CL_FALSE,
                      to.data(), from.data(), region.data(), copy.destinationRowPitch,
                      copy.destinationSlicePitch, copy.sourceRowPitch, copy.sourceSlicePitch,
                      copy.source);
  case SE_COPY_D2H:
    return on.enqueue("clEnqueueReadBufferRect", clEnqueueReadBufferRect, *source, CL_FALSE,
                      from.data(), to.data(), region.data(), copy.sourceRowPitch,
                      copy.sourceSlicePitch, copy.destinationRowPitch, copy.destinationSlicePitch,
                      copy.destination);
  default:
    return on.enqueue("clEnqueueCopyBufferRect", clEnqueueCopyBufferRect, *source, *destination,
                      from.data(), to.data(), region.data(), copy.sourceRowPitch,
                      copy.sourceSlicePitch, copy.destinationRowPitch, copy.destinationSlicePitch);
  }
}

Error Device::fill(PlatformStream &stream, const SeFill &fill) {
  const auto driverLock = context_->lockDriver();
  Stream &on = Stream::from(stream);
  Memory &memory = Memory::from(fill.memory);
  if (memory.getPointer() && !context_->workarounds.leaksInSvmFill)
    return on.enqueue("clEnqueueSVMMemFill", context_->svm->fill, memory.getPointer() + fill.offset,
                      fill.pattern, fill.patternBytes, fill.bytes);
  const Expected<cl_mem> buffer = memory.getBuffer();
  if (!buffer)
    return buffer.takeError();
  if (context_->workarounds.truncatesFills && fill.offset + fill.bytes > INT32_MAX)
    return fillByCopying(on, *buffer, fill);
  return fillBuffer(on, *buffer, fill, fill.offset, fill.bytes);
}

} // namespace streamexecutor::opencl
