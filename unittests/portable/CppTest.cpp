// Each kernel of kernels/Cpp.cu against plain C++.
#include "PortableTest.h"

#include <algorithm>
#include <numeric>

namespace streamexecutor::test {
namespace {

constexpr const char *instance = "polynomial::apply<polynomial::Horner<2>>";

class CppKernels : public PortableTest {
protected:
  Source getSource() const override {
    return Source::cuda(
#include "Cpp.cu.inc"
               , "Cpp.cu")
        .exportKernel(instance)
        .exportGlobal("polynomial::coefficients");
  }
};
SE_INSTANTIATE_ON_DEVICES(CppKernels);

TEST_P(CppKernels, ShuffleReduction) {
  const int n = 1000;
  const auto in = makeRandom(n, -99, 999);
  const auto sum = upload(std::vector{0});
  launch("reduceShuffle", 256, 4, upload(in), sum, n);
  EXPECT_EQ(download(sum), std::vector{std::accumulate(in.begin(), in.end(), 0)});
}

TEST_P(CppKernels, CompactionByBallot) {
  const int n = 500;
  auto values = makeRandom(n, -999, 999);
  const auto out = allocate<int>(n), count = upload(std::vector{0});
  launch("compact", 64, countBlocks(n, 64), upload(values), out, count, n);
  std::erase_if(values, [](int value) { return value <= 0; });
  ASSERT_EQ(download(count)[0], std::ssize(values));
  EXPECT_TRUE(std::is_permutation(values.begin(), values.end(), download(out).begin()));
}

TEST_P(CppKernels, TilesOfCooperativeGroups) {
  const auto in = makeRandom(128, -999, 999);
  const auto out = allocate<int>(16);
  launch("maximumOfTiles", 64, 2, upload(in), out);
  std::vector<int> expected;
  for (auto tile = in.begin(); tile != in.end(); tile += 8)
    expected.push_back(*std::max_element(tile, tile + 8));
  EXPECT_EQ(download(out), expected);
}

TEST_P(CppKernels, CountingBarrier) {
  const auto in = makeRandom(300, -9, 9);
  const auto counts = allocate<int>(3);
  launch("countNegatives", 100, 3, upload(in), counts);
  std::vector<int> expected(3);
  for (int i = 0; i < 300; ++i)
    expected[i / 100] += in[i] < 0;
  EXPECT_EQ(download(counts), expected);
}

TEST_P(CppKernels, ThreadsThatReturnEarlyDoNotHoldUpABarrier) {
  auto values = makeRandom(70, 0, 999);
  const auto x = upload(values);
  launch("reverseSome", 128, 1, x, 70);
  std::reverse(values.begin(), values.end());
  EXPECT_EQ(download(x), values);
}

TEST_P(CppKernels, TemplateWithAFunctorAndConstantMemory) {
  SE_REQUIRE_CAPABILITY(Globals);
  const auto x = upload(std::vector{0, 1, 10});
  stream.thenCopyH2D(std::vector{3, 2, 1},
                     take(getModule().getGlobal<int>("polynomial::coefficients")));
  launch(instance, 3, 1, x);
  EXPECT_EQ(download(x), (std::vector{3, 6, 123}));
}

} // namespace
} // namespace streamexecutor::test
