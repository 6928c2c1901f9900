// Snippets, and arrays and host ranges as the arguments of a kernel.
#include "ArrayTest.h"

#include <streamexecutor/MultiKernelLoaderSpec.h>
#include <streamexecutor/VectorTypes.h>

namespace streamexecutor::test {
namespace {

using Scale = ElementwiseKernel<GlobalDeviceMemory<int>, const int *, int>;
using Twice = Kernel<Ints, GlobalDeviceMemory<const int>, std::uint32_t>;

class Kernels : public ArrayTest {
protected:
  Scale makeScale() const {
    return take(Scale::create(device, "int *c, const int *a /* read, only */, int k",
                              "c[i] = times(k, a[i % n]) // No semicolon.",
                              "__device__ int times(int a, int b) { return a * b; }"));
  }

  Twice makeTwice() const {
    MultiKernelLoaderSpec spec;
    spec.addHostKernel("twice", [](const HostThread &t, int *y, const int *x, std::uint32_t n) {
      if (t.globalX() < n)
        y[t.globalX()] = 2 * x[t.globalX()];
    });
    spec.addSource("twice", Source::cuda(R"(
      extern "C" __global__ void twice(int *y, const int *x, unsigned n) {
        const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < n) y[i] = 2 * x[i];
      })"));
    return take(device.createKernel<Twice>(spec));
  }
};
SE_INSTANTIATE_ON_DEVICES(Kernels);

TEST_P(Kernels, TakeArraysOfOtherStreamsInOrder) {
  const Twice twice = makeTwice();
  const Ints x = ints({1, 2}), y = ints({0, 0});
  Stream second = take(device.createStream());
  Gate gate(stream);
  x += x;
  second.thenLaunchFor(2, twice, y, x, 2);
  const Ints result = y + x;
  gate.open();
  EXPECT_EQ(valuesOf(result), (std::vector{6, 12}));
}

TEST_P(Kernels, CopyHostRangesOnlyTheWayTheyAreMarked) {
  const Twice twice = makeTwice();
  std::vector<int> y(3), both{5, 6, 7};
  const DeviceStats before = device.getStats();
  stream.thenLaunchFor(3, twice, out(y), in(std::vector{1, 2, 3}), 3);
  EXPECT_EQ(device.getStats().bytesH2D - before.bytesH2D, 12U);
  EXPECT_EQ(device.getStats().bytesD2H - before.bytesD2H, 12U);
  // `y` is still on its way back, so this reads it in stream order.
  stream.thenLaunchFor(2, twice, inOut(both), in(y), 2);
  SE_ASSERT_OK(stream.blockHostUntilDone());
  EXPECT_EQ(y, (std::vector{2, 4, 6}));
  EXPECT_EQ(both, (std::vector{4, 8, 7}));
  EXPECT_EQ(device.getStats().bytesInUse, before.bytesInUse);
}

TEST_P(Kernels, LeaveOutUntouchedWhenTheyAreRefused) {
  std::vector<int> y{9};
  stream.thenLaunchFor(1, makeTwice(), out(y), in(y), -1);
  SE_EXPECT_ERROR(stream.reset(), InvalidArgument, "-1");
  stream.thenLaunchFor(1, makeTwice(), inOut(y), out(y), 1);
  SE_EXPECT_ERROR(stream.reset(), InvalidArgument, "only read");
  makeScale()(stream, out(y), ints({1, 2}), 1);
  SE_EXPECT_ERROR(stream.reset(), InvalidArgument, "argument 1 has 1", "argument 2 has 2");
  EXPECT_EQ(y, std::vector{9});
}

TEST_P(Kernels, CopyRegisteredMemoryAtEachReplay) {
  const Twice twice = makeTwice();
  const auto host = take(device.allocateHostMemory<int>(2));
  const Graph graph = take(device.createGraph(
      [&](Stream &s) { s.thenLaunchFor(1, twice, out(host.asSlice().slice(1)), in(host), 1); }));
  for (const int value : {3, 4}) {
    host.getPointer()[0] = value;
    SE_ASSERT_OK(stream.thenLaunchGraph(graph).blockHostUntilDone());
    EXPECT_EQ(host.getPointer()[1], 2 * value);
  }
}

TEST_P(Kernels, SeeANullPointerForNullptr) {
  const Scale orDefault =
      take(Scale::create(device, "int *c, const int *a, int k", "c[i] = a ? a[i] : k"));
  const Ints c = ints({0, 0});
  orDefault(stream, c.slice(0, 1), nullptr, 7);
  orDefault(stream, c.slice(1, 1), ints({3}), 7);
  EXPECT_EQ(valuesOf(c), (std::vector{7, 3}));
}

TEST_P(Kernels, SnippetsRefuseVoidMemory) {
  SE_EXPECT_ERROR(Scale::create(device, "int *c, const void *a, int k", "c[i] = k"),
                  InvalidArgument, "parameter 2 ('a')", "void *");
  SE_EXPECT_ERROR(
      (ReductionKernel<int, const int *>::create(device, "void const* x", "1", "a + b", 0)),
      InvalidArgument, "parameter 1 ('x')", "void *");
  // The compiler may refuse first.
  EXPECT_FALSE(
      Scale::create(device, "int *c, const Raw *a, int k", "c[i] = k", "typedef void Raw;"));
  SE_EXPECT_OK(Scale::create(device, "int *c, const int /* not void */ *a, int k", "c[i] = k"));
}

TEST_P(Kernels, ElementwiseRunsOnUnalignedSlicesMemoryAndHostRanges) {
  const Scale scale = makeScale();
  const Ints c = take(Ints::zeros(stream, 1003));
  scale(stream, c.slice(1, 1001), array(countFrom(-3, 1004)).slice(3), 2);
  EXPECT_EQ(valuesOf(c), tabulate(1003, [](int i) { return i % 1002 == 0 ? 0 : 2 * (i - 1); }));

  std::vector<int> result(2);
  SE_ASSERT_OK(scale(stream, out(result), upload(std::vector{4, 5}), 3).blockHostUntilDone());
  EXPECT_EQ(result, (std::vector{12, 15}));

  scale(stream, ints({}), ints({}), 1);
  scale.launchFor(stream, 1, c, ints({8, 9}), 10);
  EXPECT_EQ(valuesOf(c.slice(0, 3)), (std::vector{80, 0, 2}));
}

TEST_P(Kernels, ElementwiseReadsOverlappingInputAsItWas) {
  const Ints a = array(countFrom(0, 3001));
  makeScale()(stream, a.slice(1), a.slice(0, 3000), 2);
  EXPECT_EQ(valuesOf(a.slice(1)), tabulate(3000, [](int i) { return 2 * i; }));
}

TEST_P(Kernels, ElementwiseNamesWhatIsWrongWithItsText) {
  SE_EXPECT_ERROR(Scale::create(device, "int *c, int k", ""), SignatureMismatch, "3", "2");
  SE_EXPECT_ERROR(Scale::create(device, "int *c, int *a, int i", ""), InvalidArgument, "'i'");
  SE_EXPECT_ERROR(Scale::create(device, "int *c, const int *a, float k", "c[i] = k"),
                  SignatureMismatch, "parameter 3", "float");
  SE_EXPECT_ERROR(Scale::create(device, "int *c, const int *a, int k", "c[i] = misspelt"),
                  CompileFailed, "misspelt");
  Scale()(stream, ints({1}), ints({1}), 1);
  SE_EXPECT_ERROR(stream.reset(), InvalidArgument, "Kernel");
}

TEST_P(Kernels, ReductionCombinesItsOwnValues) {
  using Mix = ReductionKernel<std::int64_t, const int *, int>;
  const Mix mix = take(Mix::create(device, "const int *x, int k", "x[i] * k + i", "a ^ b", 0));
  const Ints x = array(countFrom(0, 17'001));
  for (const int count : {0, 1, 300, 17'000}) {
    std::int64_t expected = 0;
    for (int i = 0; i < count; ++i)
      expected ^= (i + 1) * 5 + i;
    EXPECT_EQ(take(mix(stream, x.slice(1, count), 5)), expected) << count;
  }

  DeviceScalar<std::int64_t> result;
  stream.thenLaunchGraph(
      take(device.createGraph([&](Stream &s) { result = mix.async(s, x.slice(3, 1), 7); })));
  EXPECT_EQ(take(take(result.to(stream)).toHost()), 21);
  SE_EXPECT_ERROR(mix(stream, Ints(), 1), InvalidArgument, "empty handle");
  consumeError(stream.reset());
}

TEST_P(Kernels, ContinuePassesOverAnElement) {
  const Scale skip = take(Scale::create(device, "int *c, const int *a, int k",
                                        "if (i == 1) continue; c[i] = k * a[i]"));
  const Ints c = ints({0, 0, 0});
  skip(stream, c, ints({9, 1, 2, 3}).slice(1), 2);
  EXPECT_EQ(valuesOf(c), (std::vector{2, 0, 6}));
}

struct Summary {
  int low = INT32_MAX;
  int high = INT32_MIN;
  std::int64_t total = 0;
  char padding[200]{}; ///< Too large for a whole block's shared memory.
};

TEST_P(Kernels, AReductionGivesAStruct) {
  const auto summarise = take(ReductionKernel<Summary, const int *>::create(
      device, "const int *x", "{x[i], x[i], x[i]}",
      "Summary{min(a.low, b.low), max(a.high, b.high), a.total + b.total}", Summary(),
      "struct Summary { int low = 0, high = 0; long long total = 0; char padding[200] = {}; };"));
  const int count = isSimulator() ? 300 : 20'000;
  const Summary found = take(summarise(stream, ints(countFrom(-7, count))));
  EXPECT_EQ(std::tuple(found.low, found.high, found.total),
            std::tuple(-7, count - 8, std::int64_t{count} * (count - 15) / 2));
  EXPECT_EQ(take(summarise.async(stream, ints({})).toHost()).low, INT32_MAX);

  const auto mismatched = ReductionKernel<int2, const int *>::create(
      device, "const int *x", "{x[i]}", "a", {}, "#define int2 int1");
  SE_EXPECT_ERROR(mismatched, SignatureMismatch, "int2");
}

} // namespace
} // namespace streamexecutor::test
