// The buffers that slices become, as the driver sees them. OpenCL leaves it undefined what kernels
// do to sub-buffers that overlap, and drivers that run on the CPU would never show it.
#include "OpenCLTest.h"

#define CL_TARGET_OPENCL_VERSION 120
#pragma GCC visibility push(default)
#include <CL/cl.h>
#pragma GCC visibility pop

#include <dlfcn.h>

#include <atomic>
#include <map>

namespace {

/// An offset and a size, in bytes.
using Region = std::pair<std::size_t, std::size_t>;

/// While this is set, it gets the region of each argument, all of which must be buffers.
std::atomic<std::map<cl_uint, Region> *> recorded = nullptr;

} // namespace

// The plugin calls this in place of the loader's.
cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
  if (auto *const regions = recorded.load()) {
    auto &[offset, bytes] = (*regions)[index] = {};
    if (cl_mem buffer = *static_cast<const cl_mem *>(value)) {
      clGetMemObjectInfo(buffer, CL_MEM_OFFSET, sizeof offset, &offset, nullptr);
      clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof bytes, &bytes, nullptr);
    }
  }
  static const auto own = reinterpret_cast<decltype(&clSetKernelArg)>(dlsym(RTLD_NEXT, __func__));
  return own(kernel, index, size, value);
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

} // namespace
} // namespace streamexecutor::test
