// kernels/Intrinsics.cu and kernels/Groups.cu, which check themselves, and the names that a source
// may take for its own.
#include "SelfChecking.h"

#include <numeric>

namespace streamexecutor::test {
namespace {

class LibraryChecks : public SelfChecking {
protected:
  /// In blocks of four whole warps.
  void expectChecksHoldInWarps(const char *kernel) {
    std::vector<int> numbers(128);
    std::iota(numbers.begin(), numbers.end(), 1);
    const auto out = upload(std::vector(256, 0));
    launch(kernel, 128, 2, out, upload(numbers));
    EXPECT_EQ(download(out), std::vector(256, 1));
  }

  /// What the kernel k leaves in its one int.
  int run(const std::string &text) {
    const Module module = take(device.compile(Source::cuda(text)));
    const auto out = upload(std::vector{1});
    stream.thenLaunch(1, 1, take(module.getKernel<Kernel<GlobalDeviceMemory<int>>>("k")), out);
    return download(out)[0];
  }

  bool usesSystemsCompiler() {
    return run("__global__ void k(int *x) {\n#if defined(__SE_HOST__) && !defined(__SE_COMPILER)\n"
               "*x = 0;\n#endif\n}") == 0;
  }
};

class Intrinsics : public LibraryChecks {
  Source getSource() const override {
    return addChecks(
#include "Intrinsics.cu.inc"
        , "Intrinsics.cu");
  }
};
SE_INSTANTIATE_ON_DEVICES(Intrinsics);

TEST_P(Intrinsics, PackedIntegersGiveTheGpusResults) { expectChecksHoldInWarps("packedIntegers"); }
TEST_P(Intrinsics, SpecialValuesGiveTheGpusResults) { expectChecksHoldInWarps("specialValues"); }
TEST_P(Intrinsics, MathTakesIntegersAndMixedTypes) { expectChecksHoldInWarps("overloads"); }
TEST_P(Intrinsics, AtomicsTakeAnOrderAndAScope) { expectChecksHoldInWarps("orderedAtomics"); }
TEST_P(Intrinsics, APointerKnowsItsAddressSpace) { expectChecksHoldInWarps("addressSpaces"); }
TEST_P(Intrinsics, OldShufflesUseTheActiveLanes) {
  if (info().platform == "cuda")
    GTEST_SKIP() << "CUDA has dropped them";
  expectChecksHoldInWarps("shufflesWithNoMask");
}

TEST_P(Intrinsics, TheClockAdvancesOrIsRefusedByLine) {
  const std::string text = "__global__ void k(int *x) {\n"
                           "  for (long long start = clock64(); clock64() - start < 999;) *x = 2;\n"
                           "  *x = 3;\n"
                           "}";
  if (Expected<Module> module = device.compile(Source::cuda(text, "mine.cu")); !module) {
    EXPECT_EQ(info().platform, "opencl");
    SE_EXPECT_ERROR(module, CompileFailed, "mine.cu:2: this device has no clock");
  } else {
    EXPECT_EQ(run(text), 3);
  }
}

TEST_P(Intrinsics, WhatOnlyAGpuCanDoIsRefusedWhereItIsReached) {
  if (info().platform == "cuda")
    GTEST_SKIP() << "this is a GPU";
  for (const auto &[call, what] :
       {std::pair("cooperative_groups::this_grid().sync()", "across the grid"),
        {"**x = __isShared(*x)", "__isShared"}}) {
    Expected<Module> module = device.compile(Source::cuda(
        std::string("#include <cooperative_groups.h>\n__global__ void k(int **x) {") + call + ";}",
        "mine.cu"));
    ASSERT_FALSE(module);
    const std::string message = module.takeError().getMessage();
    EXPECT_TRUE(message.find("mine.cu:2") != message.npos && message.find(what) != message.npos)
        << message;
  }
}

TEST_P(Intrinsics, ASourceMayDeclareTheConstantsAndTypesThatNvrtcLacks) {
  EXPECT_EQ(run(R"(
      #if 0
      const float M_E = 3;
      #endif
      constexpr float M_PI = 3, INFINITY = 4;
      enum { INT_MAX = 5 };
      typedef char int8_t;
      typedef unsigned long long uint64_t;
      typedef long int64_t;
      using uint = unsigned long;
      struct ushort { char x[3]; };
      namespace inner { typedef short int32_t; }
      static_assert(__LINE__ == 13 && M_E < 3 && sizeof(int32_t) == 4, "");
      __global__ void k(int *x) { *x = M_PI + INFINITY + INT_MAX + sizeof(uint) + sizeof(ushort); })"),
            23);
}

TEST_P(Intrinsics, TheLibraryIsWholeBesideTheSystemsHeaders) {
  if (info().platform == "cuda")
    GTEST_SKIP() << "there the library is the toolkit's";
  EXPECT_EQ(run(R"(
      #include <cmath>
      #include <ctime>
      #include <limits>
      __global__ void k(int *x) {
        const float zero = *x - 1;
        *x = j0f(zero) + 2 * cospi(zero) + 4 * normf(1, &zero) + 8 * __isnanf(zero / zero) +
             std::exp2(4.f) + __fadd_ru(zero, 32) + sizeof(clock());
      })"),
            67);
}

TEST_P(Intrinsics, ASourcesOwnFunctionsAreTheOnesCalled) {
  EXPECT_EQ(run(R"(
      __device__ int max(int, int) { return 1; }
      __device__ float rsqrt(float) { return 2; }
      __device__ unsigned long long atomicSub(unsigned long long *, unsigned long long) { return 4; }
      template <class T> __device__ T __shfl_down(T, int) { return 8; }
      template <class T> __device__ T sqrt(T) { return 16; }
      template <class T> __device__ T __ldg(const T *) { return {32}; }
      __global__ void k(int *x) {
        *x = max(7, 9) + rsqrt(1.f) + atomicSub((unsigned long long *)x, 1ULL) + __shfl_down(0, 1) +
             sqrt(4) + __ldg((const int3 *)x).x;
      })"),
            63);
  if (!usesSystemsCompiler()) {
    EXPECT_EQ(run(R"(
        extern "C" __device__ int printf(const char *, ...);
        __device__ float fminf(float, float) { return 1; }
        __device__ float rsqrtf(float) { return 2; }
        __global__ void k(int *x) { *x = fminf(*x, 0) + rsqrtf(*x) + (*x ? 0 : printf("")); })"),
              3);
  }
}

class Groups : public LibraryChecks {
  Source getSource() const override {
    return addChecks(
#include "Groups.cu.inc"
        , "Groups.cu");
  }
};
SE_INSTANTIATE_ON_DEVICES(Groups);

TEST_P(Groups, TilesAndPartitionsScanAndReduce) {
  if (GetParam().starts_with("example"))
    GTEST_SKIP() << "this needs the host platform's fibers";
  expectChecksHoldInWarps("partitions");
}
TEST_P(Groups, ACopyIsCompleteAfterTheWait) { expectChecksHoldInWarps("copies"); }
TEST_P(Groups, TilesOfSeveralWarpsGoTheirOwnWays) {
  if (usesSystemsCompiler())
    GTEST_SKIP() << "this needs se-compile";
  if (GetParam().starts_with("example"))
    GTEST_SKIP() << "this needs the host platform's fibers";
  expectChecksHoldInWarps("largeTiles");
}

} // namespace
} // namespace streamexecutor::test
