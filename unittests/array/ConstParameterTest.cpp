// Which launches count as reads when the host's parameter is GlobalDeviceMemory<const T>.
#include "ArrayTest.h"

#include <streamexecutor/MultiKernelLoaderSpec.h>

namespace streamexecutor::test {
namespace {

/// An argument that notes what its hook is told.
struct Watched {
  GlobalDeviceMemorySlice<int> memory;
  std::optional<bool> &readOnly;
};

} // namespace
} // namespace streamexecutor::test

template <> struct se::KernelArgumentTraits<se::test::Watched> {
  static Expected<GlobalDeviceMemorySlice<int>> beforeLaunch(const ArgumentUse &use,
                                                             const test::Watched &watched) {
    watched.readOnly = use.readOnly;
    return watched.memory;
  }
};

namespace streamexecutor::test {
namespace {

using ConstInts = GlobalDeviceMemory<const int>;
/// Each of these adds its second argument to its first.
using Add = Kernel<ConstInts, ConstInts>;

constexpr const char *cudaText = R"(
  typedef const int Fixed;
  typedef const int *Input;
  #define INPUT const int *
  __global__ void plain(int *y, const int *x) { *y += *x; }
  __global__ void qualified(int *const y, int const *__restrict__ x) { *y += *x; }
  __global__ void element(volatile int *y, Fixed *x) { *y += *x; }
  __global__ void pointer(int *__restrict__ y, Input x) { *y += *x; }
  __global__ void macro(int y[], INPUT x) { *y += *x; })";

constexpr const char *openclText = R"(
  typedef const int Fixed;
  typedef global const int *Input;
  #define INPUT global const int *
  kernel void plain(global int *y, global const int *x) { *y += *x; }
  kernel void qualified(global int *const y, constant int *x) { *y += *x; }
  kernel void element(global volatile int *y, global Fixed *x) { *y += *x; }
  kernel void pointer(global int *restrict y, Input x) { *y += *x; }
  kernel void macro(global int y[], INPUT x) { *y += *x; })";

class ConstParameters : public ArrayTest {
protected:
  /// Checks what the hooks are told, and then the order of a read on another stream.
  template <typename Launch> void expectOnlyFirstIsWritten(Launch launch) {
    const auto first = upload(std::vector{0}), second = upload(std::vector{0});
    std::optional<bool> firstIsRead, secondIsRead;
    launch(Watched{first.asSlice(), firstIsRead}, Watched{second.asSlice(), secondIsRead});
    EXPECT_EQ(firstIsRead, false);
    ASSERT_EQ(secondIsRead, true);

    Stream other = take(device.createStream());
    const Ints y = ints({1}), x = ints({2});
    const auto seenX = allocate<int>(1), seenY = allocate<int>(1);
    // A stream's first use of an array waits for all that the array's own stream has queued.
    SE_ASSERT_OK(other.thenCopyD2D(x, seenX).thenCopyD2D(y, seenY).blockHostUntilDone());

    Gate gate(stream);
    launch(y, x);
    // Readers overlap, so this ends while the launch is held.
    SE_ASSERT_OK(other.thenCopyD2D(x, seenX).blockHostUntilDone());
    other.thenCopyD2D(y, seenY);
    EXPECT_FALSE(take(other.query()));
    gate.open();
    SE_ASSERT_OK(other.blockHostUntilDone());
    EXPECT_EQ(download(seenY), std::vector{3});
  }

  void expectOnlyFirstIsWritten(const Add &add) {
    expectOnlyFirstIsWritten(
        [&](const auto &y, const auto &x) { stream.thenLaunch(1, 1, add, y, x); });
  }

  void expectOnlyFirstIsWritten(const Module &module) {
    for (const char *name : {"plain", "qualified", "element", "pointer", "macro"}) {
      SCOPED_TRACE(name);
      expectOnlyFirstIsWritten(take(module.getKernel<Add>(name)));
    }
  }
};
SE_INSTANTIATE_ON_DEVICES(ConstParameters);

TEST_P(ConstParameters, AreWritesWhereAHostKernelTakesAPlainPointer) {
  if (!takes("host-function"))
    GTEST_SKIP() << "no host kernels";
  MultiKernelLoaderSpec spec;
  spec.addHostKernel("add", [](const HostThread &, int *const y, const int *x) { *y += *x; });
  expectOnlyFirstIsWritten(take(device.createKernel<Add>(spec)));
}

TEST_P(ConstParameters, AreWritesWhereCudaSourceTakesAPlainPointer) {
  expectOnlyFirstIsWritten(take(device.compile(Source::cuda(cudaText))));
}

TEST_P(ConstParameters, AreWritesWhereOpenClSourceTakesAPlainPointer) {
  if (!takes("opencl-c"))
    GTEST_SKIP() << "no OpenCL C";
  expectOnlyFirstIsWritten(take(device.compile(Source::openCL(openclText))));
}

TEST_P(ConstParameters, AreWritesWhereALinkedKernelTakesAPlainPointer) {
  SE_REQUIRE_CAPABILITY(Link);
  const auto object = take(device.compileObject(Source::cuda(cudaText)));
  expectOnlyFirstIsWritten(take(device.link({object})));
}

TEST_P(ConstParameters, AreWritesWhereASnippetTakesAPlainPointer) {
  const auto add = take(ElementwiseKernel<const int *, const int *>::create(
      device, "int *y, const int *x", "y[i] += x[i]"));
  expectOnlyFirstIsWritten([&](const auto &y, const auto &x) { add(stream, y, x); });
}

TEST_P(ConstParameters, ThatASnippetWritesDoNotSpoilWhatItReads) {
  const auto add = take(ElementwiseKernel<const int *, const int *>::create(
      device, "int *y, const int *x", "y[i] += x[i]"));
  const Ints values = ints({1, 2, 3, 4});
  add(stream, values.slice(1, 3), values.slice(0, 3));
  EXPECT_EQ(valuesOf(values), (std::vector{1, 3, 5, 7}));
}

TEST_P(ConstParameters, AreMatchedPastSharedMemoryThatTheCodeDoesNotList) {
  const Module module = take(device.compile(Source::cuda(R"(
    __global__ void add(int *y, const int *x) {
      extern __shared__ int room[];
      room[0] = *x;
      *y += room[0];
    })")));
  using Shared = SharedDeviceMemory<int>;
  const auto add = take(module.getKernel<Kernel<Shared, ConstInts, ConstInts>>("add"));
  expectOnlyFirstIsWritten([&](const auto &y, const auto &x) {
    stream.thenLaunch(1, 1, add, Shared::makeFromElementCount(1), y, x);
  });
}

TEST_P(ConstParameters, AreReadsWhereTheCodeRevealsNothing) {
  if (!takes("host-function"))
    GTEST_SKIP() << "no host functions";
  MultiKernelLoaderSpec spec;
  spec.addHostFunction("add", [](const void *const *arguments) {
    **static_cast<int *const *>(arguments[0]) += **static_cast<const int *const *>(arguments[1]);
  });
  const auto add = take(device.createKernel<Kernel<Ints, ConstInts>>(spec));
  expectOnlyFirstIsWritten(
      [&](const auto &y, const auto &x) { stream.thenLaunch(1, 1, add, y, x); });
}

} // namespace
} // namespace streamexecutor::test
