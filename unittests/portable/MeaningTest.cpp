// kernels/Meaning.cu has its CUDA meaning on every platform.
#include "PortableTest.h"

namespace streamexecutor::test {
namespace {

class Meaning : public PortableTest {
protected:
  Source getSource() const override {
    return Source::cuda(
#include "Meaning.cu.inc"
        , "Meaning.cu");
  }
};
SE_INSTANTIATE_ON_DEVICES(Meaning);

TEST_P(Meaning, ExpressionsHaveTheirCppTypes) {
  const std::vector expected = {1, 1, 2, 4, 3, 4, 4, 14, 4, 4, 12, 1, 1, 7, 8, 1};
  const auto out = allocate<int>(expected.size());
  launch("findTypes", 1, 1, 1, out);
  EXPECT_EQ(download(out), expected);
}

TEST_P(Meaning, StaticConstantsOutliveTheirBlocks) {
  const auto out = allocate<int>(2);
  launch("readStatics", 1, 1, 1, out);
  EXPECT_EQ(download(out), (std::vector{11, 9}));
}

TEST_P(Meaning, MemoryMayBeReadAsAnotherType) {
  const auto out = allocate<float>(4);
  launch("pun", 1, 1, allocate<float>(1), allocate<unsigned>(2), 0, out,
         SharedDeviceMemory<float>::makeFromElementCount(1));
  EXPECT_EQ(download(out), (std::vector<float>{2, 0, 5, 3}));
  using Wrong =
      Kernel<GlobalDeviceMemory<int>, GlobalDeviceMemory<unsigned>, int, GlobalDeviceMemory<float>>;
  SE_EXPECT_ERROR(getModule().getKernel<Wrong>("pun"), SignatureMismatch, "parameter 1", "float");
}

TEST_P(Meaning, AnAtomicIsChosenByItsPointer) {
  using Word = unsigned long long;
  constexpr Word big = Word{1} << 40;
  const auto words = upload(std::vector<Word>{big, big, big + 7, 0, big});
  const auto numbers = upload(std::vector{-(1LL << 40), 1LL << 40});
  const auto largest = upload(std::vector{2.5f});
  launch("applyWideAtomics", 8, 1, words, numbers, largest);
  EXPECT_EQ(download(words), (std::vector<Word>{big, 2, 6, ~Word{0}, ~big}));
  EXPECT_EQ(download(numbers), (std::vector{7LL, -7LL}));
  EXPECT_EQ(download(largest), std::vector{7.f});
}

TEST_P(Meaning, APointerOfTheWrongTypeIsAnError) {
  SE_EXPECT_ERROR(device.compile(Source::cuda("__device__ void set(float *x) { *x = 1; }\n"
                                              "__global__ void k(double *x) { set(x); }")),
                  CompileFailed, "double", "float");
  SE_EXPECT_ERROR(device.compile(Source::cuda("__global__ void k(float *x) { atomicMax(x, 1); }")),
                  CompileFailed, "float");
}

TEST_P(Meaning, FastMathKeepsTheOrderOfSums) {
  const Module module = take(device.compile(getSource().addOption("--use_fast_math")));
  using Floats = GlobalDeviceMemory<float>;
  std::vector<float> terms(1025, 1);
  terms[0] = 0x1p24f;
  const auto out = allocate<float>(2);
  stream.thenLaunch(1, 1, take(module.getKernel<Kernel<Floats, int, Floats>>("sumCarefully")),
                    upload(terms), 1025, out);
  const std::vector<float> found = download(out);
  EXPECT_EQ(found[0], 0x1p24f + 1024);
  EXPECT_NEAR(found[1], std::exp(1.f), 1e-4);
}

} // namespace
} // namespace streamexecutor::test
