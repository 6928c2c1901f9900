// Kernels that se_add_kernels has built into this program.
#include "support/DeviceTest.h"
#include "support/ScopedVariable.h"

#include "library.kernels.h"
#include "shapes.kernels.h"
#include "ways.kernels.h"

#include <cmath>
#include <numeric>

namespace streamexecutor::test {
namespace {

using Ways = kernels::ways::Kernels;
template <typename T> using Memory = GlobalDeviceMemory<T>;

static_assert(std::is_same_v<decltype(Ways::plain), Kernel<Memory<const int>, Memory<int>>>);
static_assert(std::is_same_v<decltype(Ways::fill_float3), Kernel<Memory<float3>, float3>>);
static_assert(
    std::is_same_v<decltype(Ways::reverse), Kernel<Memory<short>, SharedDeviceMemory<short>>>);
static_assert(std::is_same_v<decltype(Ways::lift),
                             Kernel<Memory<ways::Body>, ways::Row<float, 2>, ways::Kind>>);

class BuiltIn : public DeviceTest {
protected:
  void SetUp() override {
    DeviceTest::SetUp();
    k = take(kernels::ways::load(device));
  }

  /// What a kernel with one parameter writes to it.
  template <typename T> T run(const Kernel<Memory<T>> &kernel) {
    const auto out = allocate<T>(1);
    stream.thenLaunch(1, 1, kernel, out);
    return download(out)[0];
  }

  Ways k;
};
SE_INSTANTIATE_ON_DEVICES(BuiltIn);

TEST_P(BuiltIn, KernelsSeeTheTargetsDefinitionsAsTheyWereWritten) {
  const auto out = allocate<int>(2);
  const auto text = allocate<char>(7);
  stream.thenLaunch(2, 1, k.plain, upload<int>({4, 5}), out).thenLaunch(7, 1, k.greet, text);
  EXPECT_EQ(download(out), (std::vector{12, 15}));
  EXPECT_EQ(std::string(download(text).data(), 7), "a, b $c");
}

TEST_P(BuiltIn, TemplateInstancesHaveTheirGivenNamesOrTheirOwn) {
  const auto numbers = allocate<int>(3);
  const auto vectors = allocate<float3>(2);
  stream.thenLaunch(3, 1, k.fillInt, numbers, 5)
      .thenLaunch(2, 1, k.fill_float3, vectors, float3{1, 2, 3});
  EXPECT_EQ(download(numbers), std::vector(3, 5));
  EXPECT_EQ(download(vectors), std::vector(2, float3{1, 2, 3}));
  EXPECT_EQ(k.fillInt.getName(), "fillInt");
}

// These are the toolkit's types if its headers can be included.
TEST_P(BuiltIn, VectorsOfTheGlobalNamespaceAreArguments) {
  const auto vectors = allocate<::float3>(1);
  stream.thenLaunch(1, 1, k.fill_float3, vectors, make_float3(1, 2, 3));
  std::vector<float3> ours(1);
  SE_EXPECT_OK(stream.thenCopyD2H(vectors, ours).blockHostUntilDone());
  EXPECT_EQ(ours[0].z, 3);
}

TEST_P(BuiltIn, EachOverloadIsAKernelOfItsOwn) {
  const auto reals = upload<float>({2});
  const auto integers = upload<int>({2});
  const auto bytes = upload<unsigned char>({2});
  stream.thenLaunch(1, 1, k.scale_float_float, reals, 1.5F)
      .thenLaunch(1, 1, k.scale_int_int, integers, 1)
      .thenLaunch(1, 1, k.scaleBytes, bytes, 1);
  EXPECT_EQ(download(reals)[0], 3);
  EXPECT_EQ(download(integers)[0], 22);
  EXPECT_EQ(download(bytes)[0], 42);
}

TEST_P(BuiltIn, NamespacesShowOnlyWhereTheyAreNeeded) {
  EXPECT_EQ(run(k.first_mark), 1);
  EXPECT_EQ(run(k.second_mark), 2);
  EXPECT_EQ(run(k.alone), 3);
  EXPECT_EQ(run(k.unnamed), 4);
}

TEST_P(BuiltIn, EachLoadHasVariablesOfItsOwn) {
  SE_REQUIRE_CAPABILITY(Globals);
  const Ways other = take(kernels::ways::load(device));
  stream.thenCopyH2D(std::vector<float>{1, 2, 3, 4}, k.weights)
      .thenCopyH2D(std::vector<ways::Body>{{{}, ways::Kind::Rock, 10}}, k.heaviest);
  EXPECT_EQ(run(k.weigh), 37);
  EXPECT_EQ(download(k.secret)[0], 8);
  EXPECT_EQ(download(other.secret)[0], 7);
  EXPECT_EQ(run(other.weigh), 7);
}

TEST_P(BuiltIn, DynamicSharedMemoryIsTheLastParameter) {
  const auto values = upload<short>({1, 2, 3});
  stream.thenLaunch(3, 1, k.reverse, values, SharedDeviceMemory<short>::makeFromElementCount(3));
  EXPECT_EQ(download(values), (std::vector<short>{3, 2, 1}));
}

TEST_P(BuiltIn, StructsAreTheUsersOwn) {
  const auto bodies = upload<ways::Body>({{{0, 0, -5}, {}, 1}, {{0, 0, 5}, {}, 2}});
  stream.thenLaunch(2, 1, k.lift, bodies, ways::Row<float, 2>{{10, 20}}, ways::Kind::Rock);
  const std::vector<ways::Body> lifted = download(bodies);
  EXPECT_EQ(lifted[0].getHeight(), 10);
  EXPECT_EQ(lifted[1].getHeight(), 25);
  EXPECT_EQ(lifted[1].kind, ways::Kind::Rock);
  EXPECT_EQ(lifted[1].mass, 2);
  EXPECT_EQ((ways::Body{{0, 0, -0.75F}, {}, 0}.getDepth()), 0.75F);
}

TEST_P(BuiltIn, CudasOwnTypesHaveTwinsOnTheHost) {
  const auto out = allocate<float>(1);
  stream.thenLaunch(1, 1, k.widen, out, upload<half>({1}), std::array<half, 2>{1, 20}, -1,
                    dim3(1, 300), upload<std::array<int, 2>>({{1, 2}, {4000, 4}}));
  EXPECT_NEAR(download(out)[0], 4320 - std::exp(1.0), 1e-3);
}

TEST_P(BuiltIn, KernelOutlivesTheRestOfItsFile) {
  const auto kernel = std::exchange(k, {}).unnamed;
  EXPECT_EQ(run(kernel), 4);
}

TEST_P(BuiltIn, NoCompilerOfOursIsNeeded) {
  const ScopedVariable compiler("SE_COMPILER", "/nonexistent"),
      system("SE_HOST_CXX", "/nonexistent");
  EXPECT_EQ(run(take(kernels::ways::load(device)).alone), 3);
}

TEST_P(BuiltIn, PlatformThatWasLeftOutIsAnErrorThatNamesIt) {
  if (info().platform == "host")
    SE_EXPECT_OK(kernels::shapes::load(device));
  else
    SE_EXPECT_ERROR(kernels::shapes::load(device), Unsupported, "shapes.cu", "PLATFORMS",
                    "add " + info().platform);
  SE_EXPECT_ERROR(kernels::ways::load(Device()), InvalidArgument, "empty");
}

TEST_P(BuiltIn, PtxThatWasMadeWithNoToolkitHasMathAndAddressSpaces) {
  if (!takes("ptx"))
    GTEST_SKIP() << info().id << " takes no PTX";
  const auto own = take(kernels::library::load(device));
  const std::vector<double> expected{std::sin(0.5),
                                     std::cos(0.5),
                                     0.125,
                                     std::exp(0.5),
                                     std::log(3.0),
                                     1 / std::sqrt(3.0),
                                     2,
                                     0.5,
                                     std::tgamma(4.5),
                                     0.5625,
                                     3,
                                     5};
  const auto reals = allocate<double>(expected.size());
  const auto integers = allocate<int>(64);
  stream
      .thenLaunch(1, 1, own.compute, upload<float>({0.5F, 3, 0x1p61F}), upload<double>({4.5}),
                  reals)
      .thenLaunch(64, 1, own.useSpaces, integers);
  for (std::size_t i = 0; const double result : download(reals))
    EXPECT_NEAR(result, expected[i++], 1e-6);
  for (int thread = 0; const int result : download(integers))
    EXPECT_EQ(result, thread++ % 2 == 0 ? 163 : 1063);
  EXPECT_EQ(own.useSpaces.getAttributes().maxThreadsPerBlock, 64);
}

class BuiltInOnHost : public DeviceTest {
protected:
  void SetUp() override {
    DeviceTest::SetUp();
    if (info().platform != "host")
      GTEST_SKIP() << "only the host has code for each CPU and shape";
  }

  /// The code for each level that this CPU has.
  std::vector<kernels::shapes::Kernels> loadEachLevel() const {
    std::vector<kernels::shapes::Kernels> all;
    for (const char *level : {"x86-64", "x86-64-v3", "x86-64-v4"}) {
      const ScopedVariable chosen("SE_HOST_CPU", level);
      if (const auto loaded = kernels::shapes::load(device); loaded || all.empty())
        all.push_back(take(loaded));
      else
        SE_EXPECT_ERROR(loaded, InvalidArgument, "SE_HOST_CPU", "x86-64");
    }
    return all;
  }
};
SE_INSTANTIATE_ON_DEVICES(BuiltInOnHost);

TEST_P(BuiltInOnHost, RowsOfAnyLengthAreRightOnEachCpuLevel) {
  for (const auto &k : loadEachLevel())
    for (const int length : {1, 31, 32, 96, 100, 256, 1024}) {
      std::vector<int> values(2 * length);
      std::iota(values.begin(), values.end(), 1);
      const auto sums = allocate<int>(2);
      stream.thenLaunch(length, 2, k.sumRow, upload(values), sums);
      const int first = length * (length + 1) / 2;
      EXPECT_EQ(download(sums), (std::vector{first, first + length * length})) << length;
    }
}

TEST_P(BuiltInOnHost, WarpsAreRightInBlocksOfAnyShape) {
  for (const auto &k : loadEachLevel())
    for (const auto [x, y, z] : std::initializer_list<uint3>{
             {256, 1, 1}, {64, 1, 1}, {32, 8, 1}, {96, 2, 3}, {16, 16, 1}, {8, 8, 4}, {5, 7, 2}}) {
      std::vector<uint3> expected(x * y * z);
      for (unsigned rank = 0; rank < expected.size(); ++rank) {
        const unsigned leader = rank / 32 * 32;
        expected[rank] = {leader % x, leader / x % y, leader / x / y};
      }
      const auto leaders = allocate<uint3>(expected.size());
      stream.thenLaunch({x, y, z}, 1, k.findLeader, leaders);
      EXPECT_EQ(download(leaders), expected) << x << "x" << y << "x" << z;
    }
}

TEST_P(BuiltInOnHost, MathRunsOnEachCpuLevel) {
  for (const auto &k : loadEachLevel()) {
    const auto values = upload(std::vector(64, 0.5F));
    stream.thenLaunch(64, 1, k.wave, values);
    for (const float value : download(values))
      EXPECT_FLOAT_EQ(value, std::sin(0.5F));
  }
}

} // namespace
} // namespace streamexecutor::test
