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

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <map>
#include <optional>
#include <random>
#include <thread>

#define SE_LOADERS_OWN(function)                                                                   \
  reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function))

namespace {

/// An offset and a size, in bytes.
using Region = std::pair<std::size_t, std::size_t>;

/// While this is set, it gets the region of each argument, all of which must be buffers.
std::atomic<std::map<cl_uint, Region> *> recorded = nullptr;

std::atomic<int> subBuffersMade = 0;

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
  ++subBuffersMade;
  return own(parent, flags, type, region, status);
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
    if (isNvidia())
      GTEST_SKIP() << "this driver gets no sub-buffers";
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

  std::size_t step = 0;
  Memory<char> data;
  Kernel<Memory<char>, Memory<char>> add;
  std::map<cl_uint, Region> regions;
};
SE_INSTANTIATE_ON_DEVICES(SubBuffers);

TEST_P(SubBuffers, OfDisjointSlicesDoNotOverlap) {
  stream.thenLaunch(1, 1, add, data, data);
  const auto second = slice(step, 5);
  stream.thenLaunch(1, 1, add, slice(0, step), &second);
  EXPECT_EQ(download(slice(0, 2)), (std::vector<char>{3, 1}));
  EXPECT_EQ(regions[0], Region(0, step));
  EXPECT_EQ(regions[1], Region(step, 5));

  SE_ASSERT_OK(stream.thenLaunch(1, 1, add, data, data).blockHostUntilDone());
  EXPECT_GE(regions[0].second, 4 * step);
}

TEST_P(SubBuffers, KeepTheirSizesInAGraph) {
  const Graph graph = take(device.createGraph([&](Stream &recorder) {
    recorder.thenLaunch(1, 1, add, slice(2 * step, 1), slice(step, step));
  }));
  stream.thenLaunchGraph(graph).thenLaunchGraph(graph);
  EXPECT_EQ(download(slice(2 * step, 2)), (std::vector<char>{3, 1}));
  EXPECT_EQ(regions[0], Region(2 * step, 1));
  EXPECT_EQ(regions[1], Region(step, step));
}

TEST_P(SubBuffers, AreSharedByArgumentsThatStartAtOnePlace) {
  SE_ASSERT_OK(stream.thenLaunch(1, 1, add, slice(step, 1), slice(step, 9)).blockHostUntilDone());
  EXPECT_EQ(regions[0], Region(step, 9));
  EXPECT_EQ(regions[1], Region(step, 9));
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

/// NVIDIA's driver can crash on sub-buffers, so the platform must make none.
class SubBuffersOnNvidia : public OpenCLTest {
protected:
  using Add = Kernel<Memory<char>, Memory<char>>;
  static constexpr std::size_t step = 512;

  void SetUp() override {
    OpenCLTest::SetUp();
    subBuffersMade = 0;
    if (IsSkipped())
      return;
    if (!isNvidia())
      GTEST_SKIP() << "this driver gets sub-buffers";
    std::vector<char> values(512 * step);
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = valueAt(i / step);
    data = upload(values);
    add = take(
        compile("kernel void add(global char *to, global char *from) { if (from) *to += *from; }")
            .getKernel<Add>("add"));
  }
  void TearDown() override {
    OpenCLTest::TearDown();
    EXPECT_EQ(subBuffersMade, 0);
  }

  bool hasOffsets() const {
    return info().sliceAlignment > 1 && !std::getenv("SE_TEST_PLATFORM_NAME");
  }
  static char valueAt(std::size_t index) { return static_cast<char>(index % 101); }
  GlobalDeviceMemorySlice<char> at(std::size_t index, std::size_t count = 1) const {
    return data.asSlice().slice(index * step, count);
  }

  Memory<char> data;
  Add add;
};
SE_INSTANTIATE_ON_DEVICES(SubBuffersOnNvidia);

TEST_P(SubBuffersOnNvidia, AreNotMadeForFillsPast2GiB) {
  constexpr std::size_t start = (std::size_t{1} << 31) / sizeof(int) - 3, count = 5003;
  if (info().maxAllocationBytes < (start + count + 1) * sizeof(int))
    GTEST_SKIP() << "the device allocates " << info().maxAllocationBytes << " bytes at most";
  {
    const auto memory = allocate<int>(start + count + 1);
    const auto around = memory.asSlice().slice(start - 1);
    std::vector<int> expected(count + 2, 0x01020304);
    expected.front() = expected.back() = 9;
    stream.thenFill(around, 9).thenFill(around.slice(1, count), 0x01020304);
    EXPECT_EQ(download(around), expected);
  }
  SE_EXPECT_OK(device.trimMemory());
}

TEST_P(SubBuffersOnNvidia, AreMadeOnlyForAnOffsetThatTheKernelHasNoParameterFor) {
  if (hasOffsets())
    GTEST_SKIP() << "this kernel has offsets";
  cl_mem buffer = clCreateBuffer(take(interop::opencl::getContext(device)), CL_MEM_READ_WRITE,
                                 2 * step, nullptr, nullptr);
  const auto wrapped = take(interop::opencl::wrapBuffer<char>(device, buffer, 2 * step));
  clReleaseMemObject(buffer);
  stream.thenFill(wrapped, 3).thenLaunch(1, 1, add, data, wrapped.asSlice().slice(0, 1));
  EXPECT_EQ(download(at(0)), std::vector<char>{3});
  EXPECT_EQ(subBuffersMade, 0);
  const auto later = wrapped.asSlice().slice(step);
  stream.thenFill(later, 4).thenLaunch(1, 1, add, data, later);
  EXPECT_EQ(download(at(0)), std::vector<char>{7});
  EXPECT_EQ(subBuffersMade.exchange(0), 1);
}

class OffsetsOnNvidia : public SubBuffersOnNvidia {
protected:
  void SetUp() override {
    SubBuffersOnNvidia::SetUp();
    if (!IsSkipped() && !hasOffsets())
      GTEST_SKIP() << "this needs NVIDIA's own driver, with buffers";
  }

  /// Four threads each add up 1,000 random slices of `data`, with copies from it in between.
  void sumFromThreads(bool holds) {
    std::vector<std::jthread> threads;
    for (unsigned seed = 0; seed < 4; ++seed)
      threads.emplace_back([=, this] {
        Stream own = take(device.createStream());
        detail::holdInPlugin(own);
        const Memory<char> sum = upload(std::vector<char>{0});
        const Memory<char> copy = allocate<char>(1);
        std::mt19937 random(seed);
        std::optional<Gate> gate;
        char expected = 0;
        for (unsigned launch = 0; launch < 1000; ++launch) {
          if (holds && launch % 40 == 0)
            gate.emplace(own);
          if (launch % 40 == 20) {
            gate.reset();
            own.thenCopyD2D(at(seed), copy);
          }
          const std::size_t index = random() % 500;
          own.thenLaunch(1, 1, add, sum, at(index, 1 + random() % (2 * step)));
          expected = static_cast<char>(expected + valueAt(index));
        }
        SE_EXPECT_OK(own.blockHostUntilDone());
        EXPECT_EQ(download(sum), std::vector{expected});
      });
  }
};
SE_INSTANTIATE_ON_DEVICES(OffsetsOnNvidia);

TEST_P(OffsetsOnNvidia, ChangeFromLaunchToLaunch) {
  stream.thenLaunch(1, 1, add, at(1), at(20)).thenLaunch(1, 1, add, at(1), at(30));
  stream.thenLaunch(1, 1, add, at(1), at(40, 0)).thenLaunch(1, 1, add, data, at(1));
  EXPECT_EQ(download(at(0)), std::vector<char>{51});
}

TEST_P(OffsetsOnNvidia, ServeEveryKindOfParameter) {
  const char *const text = R"(
    typedef struct { int a[3]; } Three;
    kernel void mixed(char small, global long *out, local int *scratch, constant char *table,
                      Three three, global char *part, global char *whole, global char *unused) {
      scratch[get_local_id(0)] = three.a[2];
      barrier(CLK_LOCAL_MEM_FENCE);
      out[0] = small + scratch[0] + *table;
      out[1] = (ushort)((ushort)(ulong)part - (ushort)(ulong)whole);
    })";
  struct Three {
    int a[3];
  };
  using Mixed = Kernel<char, Memory<std::int64_t>, SharedDeviceMemory<int>, Memory<const char>,
                       Three, Memory<char>, Memory<char>, Memory<char>>;
  std::vector<char> values(2 * step);
  values[step] = 100;
  const auto table = upload(values);
  const auto all = allocate<std::int64_t>(step + 2);
  const auto out = all.asSlice().slice(step);
  MultiKernelLoaderSpec spec;
  spec.addOpenCLTextInMemory("mixed", text);
  for (const Mixed &mixed :
       {take(compile(text).getKernel<Mixed>("mixed")), take(device.createKernel<Mixed>(spec))}) {
    stream.thenFill(out, 0).thenLaunch(
        1, 1, mixed, 1, out, SharedDeviceMemory<int>::makeFromElementCount(1),
        table.asSlice().slice(step), Three{{0, 0, 20}}, at(3), data, at(4));
    EXPECT_EQ(download(out), (std::vector<std::int64_t>{121, 3 * step}));
  }
}

TEST_P(OffsetsOnNvidia, ServeThreadsThatLaunchOnNewSlices) { sumFromThreads(false); }

// The driver submits held work from a thread of its own, which no lock of ours could keep out.
TEST_P(OffsetsOnNvidia, ServeThreadsWhoseWorkIsHeld) { sumFromThreads(true); }

} // namespace
} // namespace streamexecutor::test
