// The buffers that slices become, as the driver sees them. OpenCL leaves it undefined what kernels
// do to sub-buffers that overlap, and drivers that run on the CPU would never show it.
#include "OpenCLTest.h"

#define CL_TARGET_OPENCL_VERSION 120
#pragma GCC visibility push(default)
#include <CL/cl.h>
#pragma GCC visibility pop

#include <streamexecutor/detail/Testing.h>
#include <streamexecutor/interop/OpenCL.h>

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <random>
#include <thread>

#define SE_LOADERS_OWN(function)                                                                   \
  reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function))

namespace {

/// An offset and a size, in bytes.
using Region = std::pair<std::size_t, std::size_t>;

/// While this is set, it gets the region of each argument, all of which must be buffers.
std::atomic<std::map<cl_uint, Region> *> recorded = nullptr;

/// The sub-buffers that have been made and not released.
class Ledger {
public:
  void add(cl_mem subBuffer, cl_mem parent, std::size_t offset) {
    const std::lock_guard lock(mutex_);
    places_[subBuffer] = {parent, offset};
  }
  void remove(cl_mem buffer) {
    const std::lock_guard lock(mutex_);
    if (const auto gone = places_.extract(buffer))
      releasedBeforeAnInnerOne += std::ranges::any_of(places_, [&](const auto &other) {
        return other.second.parent == gone.mapped().parent &&
               other.second.offset > gone.mapped().offset;
      });
  }
  std::size_t count() {
    const std::lock_guard lock(mutex_);
    return places_.size();
  }

  std::atomic<int> releasedBeforeAnInnerOne = 0;

private:
  struct Place {
    cl_mem parent;
    std::size_t offset;
  };
  std::mutex mutex_;
  std::map<cl_mem, Place> places_;
};
Ledger &ledger = *new Ledger; // Memory may be dropped at exit.

} // namespace

// The plugin calls these in place of the loader's.
cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
  if (auto *const regions = recorded.load()) {
    auto &[offset, bytes] = (*regions)[index] = {};
    if (cl_mem buffer = *static_cast<const cl_mem *>(value)) {
      clGetMemObjectInfo(buffer, CL_MEM_OFFSET, sizeof offset, &offset, nullptr);
      clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof bytes, &bytes, nullptr);
    }
  }
  static const auto own = SE_LOADERS_OWN(clSetKernelArg);
  return own(kernel, index, size, value);
}

cl_mem clCreateSubBuffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                         const void *region, cl_int *status) {
  static const auto own = SE_LOADERS_OWN(clCreateSubBuffer);
  cl_mem made = own(parent, flags, type, region, status);
  if (made)
    ledger.add(made, parent, static_cast<const cl_buffer_region *>(region)->origin);
  return made;
}

cl_int clReleaseMemObject(cl_mem buffer) {
  static const auto own = SE_LOADERS_OWN(clReleaseMemObject);
  ledger.remove(buffer);
  return own(buffer);
}

// With SE_TEST_PLATFORM_NAME, the plugin applies another driver's workarounds to this one.
cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t room, void *value,
                         size_t *size) {
  const char *const text = std::getenv("SE_TEST_PLATFORM_NAME");
  if (!text || name != CL_PLATFORM_NAME)
    return SE_LOADERS_OWN(clGetPlatformInfo)(platform, name, room, value, size);
  const std::size_t bytes = std::strlen(text) + 1;
  if (size)
    *size = bytes;
  if (value && room < bytes)
    return CL_INVALID_VALUE;
  if (value)
    std::memcpy(value, text, bytes);
  return CL_SUCCESS;
}

namespace streamexecutor::test {
namespace {

class SubBuffers : public OpenCLTest {
protected:
  void SetUp() override {
    OpenCLTest::SetUp();
    if (IsSkipped())
      return;
    if (info().sliceAlignment == 1)
      GTEST_SKIP() << "SVM needs no sub-buffers";
    step = info().sliceAlignment;
    data = upload(std::vector<char>(4 * step, 1));
    add = take(
        compile("kernel void add(global char *to, global char *from) { if (from) *to += *from; }")
            .getKernel<Kernel<Memory<char>, Memory<char>>>("add"));
    recorded = &regions;
  }
  void TearDown() override {
    OpenCLTest::TearDown();
    recorded = nullptr;
  }

  GlobalDeviceMemorySlice<char> slice(std::size_t offset, std::size_t count) const {
    return data.asSlice().slice(offset, count);
  }

  bool isNvidia() const {
    cl_platform_id platform = nullptr;
    clGetDeviceInfo(take(interop::opencl::getDeviceId(device)), CL_DEVICE_PLATFORM,
                    sizeof(cl_platform_id), &platform, nullptr);
    std::array<char, 256> name{};
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, name.size(), name.data(), nullptr);
    return std::string_view(name.data()) == "NVIDIA CUDA";
  }
  /// What such a slice of `data` must become.
  Region regionOf(std::size_t offset, std::size_t count) const {
    return {offset, isNvidia() ? data.getByteCount() - offset : count};
  }

  std::size_t step = 0;
  Memory<char> data;
  Kernel<Memory<char>, Memory<char>> add;
  std::map<cl_uint, Region> regions;
};
SE_INSTANTIATE_ON_DEVICES(SubBuffers);

TEST_P(SubBuffers, EndWithTheirSlicesWhereTheDriverAllows) {
  stream.thenLaunch(1, 1, add, data, data);
  const auto second = slice(step, 5);
  stream.thenLaunch(1, 1, add, slice(0, step), &second);
  EXPECT_EQ(download(slice(0, 2)), (std::vector<char>{3, 1}));
  EXPECT_EQ(regions[0], regionOf(0, step));
  EXPECT_EQ(regions[1], regionOf(step, 5));

  SE_ASSERT_OK(stream.thenLaunch(1, 1, add, data, data).blockHostUntilDone());
  EXPECT_GE(regions[0].second, 4 * step);
}

TEST_P(SubBuffers, KeepTheirSizesInAGraph) {
  const Graph graph = take(device.createGraph([&](Stream &recorder) {
    recorder.thenLaunch(1, 1, add, slice(2 * step, 1), slice(step, step));
  }));
  stream.thenLaunchGraph(graph).thenLaunchGraph(graph);
  EXPECT_EQ(download(slice(2 * step, 2)), (std::vector<char>{3, 1}));
  EXPECT_EQ(regions[0], regionOf(2 * step, 1));
  EXPECT_EQ(regions[1], regionOf(step, step));
}

TEST_P(SubBuffers, AreSharedByArgumentsThatStartAtOnePlace) {
  SE_ASSERT_OK(stream.thenLaunch(1, 1, add, slice(step, 1), slice(step, 9)).blockHostUntilDone());
  EXPECT_EQ(regions[0], regionOf(step, 9));
  EXPECT_EQ(regions[1], regionOf(step, 9));
  SE_ASSERT_OK(stream.thenLaunch(1, 1, add, slice(0, 1), data).blockHostUntilDone());
  EXPECT_EQ(regions[0], regions[1]);
}

TEST_P(SubBuffers, AreNotMadeForEmptySlices) {
  for (const std::size_t offset : {step, 4 * step}) {
    stream.thenLaunch(1, 1, add, slice(0, 1), slice(offset, 0));
    EXPECT_EQ(download(slice(0, 1)), std::vector<char>{1});
    EXPECT_EQ(regions[1], Region(0, 0));
  }
}

/// NVIDIA's driver can crash unless sub-buffers nest, and are destroyed innermost first.
class SubBuffersOnNvidia : public SubBuffers {
protected:
  void SetUp() override {
    SubBuffers::SetUp();
    recorded = nullptr;
    if (IsSkipped())
      return;
    if (!isNvidia())
      GTEST_SKIP() << "this driver takes any order";
    data = upload(std::vector<char>(512 * step, 1));
    require(device.trimMemory());
    others = ledger.count();
    ledger.releasedBeforeAnInnerOne = 0;
  }
  void TearDown() override {
    SubBuffers::TearDown();
    if (IsSkipped())
      return;
    data = {};
    SE_EXPECT_OK(device.trimMemory());
    EXPECT_EQ(ledger.releasedBeforeAnInnerOne, 0);
  }

  /// Adds one to the byte at `index` steps, through a slice of `memory` that is up to 3 steps long.
  void increment(Stream &on, const Memory<char> &memory, std::size_t index) const {
    on.thenLaunch(1, 1, add, memory.asSlice().slice(index * step, 1 + index * 77 % (3 * step)),
                  slice(0, 1));
  }
  std::size_t countSubBuffers() const { return ledger.count() - others; }

  std::size_t others = 0;
};
SE_INSTANTIATE_ON_DEVICES(SubBuffersOnNvidia);

TEST_P(SubBuffersOnNvidia, AreReleasedInnermostFirst) {
  for (const std::size_t index : {14, 23, 9, 31, 15, 14})
    increment(stream, data, index);
  EXPECT_EQ(download(slice(14 * step, 2)), (std::vector<char>{3, 1}));
}

TEST_P(SubBuffersOnNvidia, AreReleasedInnermostFirstAcrossWrappersOfOneBuffer) {
  cl_mem buffer = take(interop::opencl::getBuffer(data)).memory;
  const auto wrapped = take(interop::opencl::wrapBuffer<char>(device, buffer, 200 * step));
  for (std::size_t index = 1; index <= 100; ++index) {
    increment(stream, index % 3 ? data : wrapped, index);
    SE_ASSERT_OK(stream.blockHostUntilDone());
  }
  EXPECT_EQ(download(slice(99 * step, 2)), (std::vector<char>{2, 1}));
}

TEST_P(SubBuffersOnNvidia, AreKeptUntilTheWorkOnThemHasRun) {
  Stream held = take(device.createStream());
  detail::holdInPlugin(held);
  Gate gate(held);
  for (std::size_t index = 1; index <= 300; ++index)
    increment(held, data, index);
  EXPECT_EQ(countSubBuffers(), 300);
  gate.open();
  SE_ASSERT_OK(held.blockHostUntilDone());
  increment(held, data, 1);
  SE_ASSERT_OK(held.blockHostUntilDone());
  EXPECT_EQ(countSubBuffers(), 1);
}

TEST_P(SubBuffersOnNvidia, StayFewWhileThreadsLaunchOnNewSlices) {
  constexpr unsigned threadCount = 4, launches = 1000;
  std::vector<std::jthread> threads;
  for (unsigned index = 0; index < threadCount; ++index)
    threads.emplace_back([&, index] {
      Stream own = take(device.createStream());
      const Memory<char> sum = upload(std::vector<char>{0});
      std::mt19937 random(index);
      for (unsigned launch = 0; launch < launches; ++launch) {
        own.thenLaunch(1, 1, add, sum, slice(random() % 500 * step, 1 + random() % (2 * step)));
        EXPECT_LE(countSubBuffers(), 256 + threadCount);
      }
      SE_EXPECT_OK(own.blockHostUntilDone());
      EXPECT_EQ(download(sum), std::vector{static_cast<char>(launches)});
    });
}

} // namespace
} // namespace streamexecutor::test
