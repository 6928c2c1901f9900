// Copies of pinned memory, against the driver's fastest: a mapped host buffer and a device buffer.
#include "RawDevice.h"

#include <algorithm>

namespace streamexecutor::bench {
namespace {

constexpr std::size_t bytes = std::size_t{64} << 20;

/// A sample copies there and back, into a second host range.
SE_COMPARISON("opencl/copy-pinned", comparison) {
  const RawDevice *raw = RawDevice::get(comparison);
  if (!raw)
    return;
  Stream stream = getOrDie(raw->device.createStream());
  auto memory = getOrDie(raw->device.allocateDeviceMemory<char>(bytes));
  auto host = getOrDie(raw->device.allocateHostMemory<char>(2 * bytes));

  cl_mem buffer = clCreateBuffer(raw->context, CL_MEM_READ_WRITE, bytes, nullptr, nullptr);
  cl_mem pinned = clCreateBuffer(raw->context, CL_MEM_ALLOC_HOST_PTR, 2 * bytes, nullptr, nullptr);
  cl_int status = CL_SUCCESS;
  auto *const mapped = static_cast<char *>(
      clEnqueueMapBuffer(raw->queue, pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, 2 * bytes, 0,
                         nullptr, nullptr, &status));
  require(status);
  for (char *start : {host.getPointer(), mapped})
    std::fill_n(std::fill_n(start, bytes, 7), bytes, 0);

  const char *result = nullptr;
  comparison.setBytes(2 * bytes);
  comparison.ours([&] {
    stream.thenCopyH2D(host.asSlice().slice(0, bytes), memory);
    dieIfError(stream.thenCopyD2H(memory, host.asSlice().slice(bytes)).blockHostUntilDone());
    result = host.getPointer() + bytes;
  });
  comparison.baseline(
      "write and read a buffer",
      [&] {
        require(clEnqueueWriteBuffer(raw->queue, buffer, CL_FALSE, 0, bytes, mapped, 0, nullptr,
                                     nullptr));
        require(clEnqueueReadBuffer(raw->queue, buffer, CL_TRUE, 0, bytes, mapped + bytes, 0,
                                    nullptr, nullptr));
        result = mapped + bytes;
      },
      speedAtLeast(0.98));
  comparison.check(
      [&] { return std::all_of(result, result + bytes, [](char c) { return c == 7; }); });
  comparison.run();

  require(clEnqueueUnmapMemObject(raw->queue, pinned, mapped, 0, nullptr, nullptr));
  clReleaseMemObject(pinned);
  clReleaseMemObject(buffer);
}

} // namespace
} // namespace streamexecutor::bench
