// What kernels compute. On a GPU these tests show that the expected values are the GPU's.
#include "CompilerTest.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <map>
#include <random>
#include <set>

namespace streamexecutor::test {
namespace {

/// The selected devices of the `others` platforms, and the host once for each kind of code that
/// se-compile makes.
std::vector<std::string> listTargets(const std::set<std::string> &others) {
  std::vector<std::string> targets;
  for (const std::string &name : getSelectedDevices()) {
    if (others.contains(name.substr(0, name.find(':'))))
      targets.push_back(name);
    if (!name.starts_with("host"))
      continue;
    targets.insert(targets.end(), {"host any shape", "host one shape"});
#ifdef __x86_64__
    targets.emplace_back("host any shape -march=x86-64");
    // Without AVX-512 it would differ little from the machine's own code.
    targets.emplace_back(__builtin_cpu_supports("avx512f") ? "host one shape -march=x86-64-v3"
                                                           : "host one shape -march=x86-64");
#endif
  }
  return targets;
}

class Kernels : public CompilerTest {
protected:
  Module compileForTarget(const std::string &text) {
    Source source = Source::cuda(text, "tested.cu");
    if (const std::size_t option = GetParam().find("-march"); option != std::string::npos)
      source.addOption(GetParam().substr(option));
    return compile(source);
  }

  /// Compiles each text once for each target.
  const Module &getModule(const std::string &text) {
    static std::map<std::string, std::pair<Module, std::string>> modules;
    const std::string key = GetParam() + text;
    if (!modules.contains(key)) {
      Module module = compileForTarget(text);
      modules.try_emplace(key, std::move(module), log);
    }
    log = modules[key].second;
    return modules[key].first;
  }

  void expectVector(const std::string &kernel) const {
    if (isHost()) {
      SE_EXPECT_LOGGED(log, "kernel '" + kernel + "' runs a warp as a vector");
    }
  }

  template <typename T>
  std::vector<T> combine(const char *kernel, const std::vector<T> &x, const std::vector<T> &y) {
    const Memory<T> values = upload(x);
    require(run(getModule(arithmetic), kernel, x.size(), 1, values, upload(y)));
    expectVector(kernel);
    return download(values);
  }

  /// Expects all threads of a kernel in Waiting.cu to give `result`.
  void expectAllGive(const char *kernel, int result) {
    constexpr int blocks = 8;
    const Memory<int> out = allocate<int>(64 * blocks);
    require(run(getModule(waiting), kernel, 64, blocks, out));
    EXPECT_EQ(download(out), std::vector(64 * blocks, result)) << kernel;
  }

  static constexpr const char *arithmetic =
#include "Arithmetic.cu.inc"
      ;
  static constexpr const char *waiting =
#include "Waiting.cu.inc"
      ;

private:
  const ScopedVariable shapes_{"SE_HOST_SHAPES",
                               GetParam().find("one shape") != std::string::npos ? "wait" : "0"};
};
INSTANTIATE_TEST_SUITE_P(, Kernels, testing::ValuesIn(listTargets({"cuda", "opencl"})),
                         nameAfterDevice);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Kernels);

class CpuKernels : public Kernels {};
INSTANTIATE_TEST_SUITE_P(, CpuKernels, testing::ValuesIn(listTargets({})), nameAfterDevice);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(CpuKernels);

using Ints = std::vector<int>;
using Longs = std::vector<long long>;

TEST_P(Kernels, DivisionByZeroGivesAllOnes) {
  EXPECT_EQ(combine("quotient", Ints{7, -7, 0, 7}, {0, 0, 0, 2}), (Ints{-1, -1, -1, 3}));
  EXPECT_EQ(combine("modulo", Ints{7, -7, 0, 7}, {0, 0, 0, 2}), (Ints{-1, -1, -1, 1}));
  EXPECT_EQ(combine<unsigned>("unsignedQuotient", {7, 0, ~0U}, {0, 0, ~0U}),
            (std::vector{~0U, ~0U, 1U}));
}

// A GPU's own result depends on the size of the dividend.
TEST_P(Kernels, DivisionOf64BitsByZeroLeavesTheOtherLanesRight) {
  EXPECT_EQ(combine("longQuotient", Longs{7, 1LL << 40}, {0, 2})[1], 1LL << 39);
  EXPECT_EQ(combine("longModulo", Longs{7, 1LL << 40}, {0, 3})[1], 1);
}

TEST_P(Kernels, TheLowestIntegerOverMinusOneWraps) {
  EXPECT_EQ(combine("quotient", Ints{INT_MIN, 5, -7, 1}, {-1, -1, 2, 1}),
            (Ints{INT_MIN, -5, -3, 1}));
  EXPECT_EQ(combine("modulo", Ints{INT_MIN, 5, -7, 1}, {-1, -1, 2, 1}), (Ints{0, 0, -1, 0}));
  EXPECT_EQ(combine("longQuotient", Longs{LLONG_MIN, 5}, {-1, -1}), (Longs{LLONG_MIN, -5}));
  EXPECT_EQ(combine("longModulo", Longs{LLONG_MIN, 5}, {-1, -1}), (Longs{0, 0}));
}

TEST_P(Kernels, ADivisionThatAllLanesShareDoesNotTrapEither) {
  const Memory<int> x = upload(Ints{7, INT_MIN, 7});
  SE_ASSERT_OK(run(getModule(arithmetic), "uniformQuotient", 1, 3, x, upload(Ints{0, -1, 2})));
  EXPECT_EQ(download(x), (Ints{-1, INT_MIN, 3}));
}

TEST_P(Kernels, AWideShiftMovesEveryBitOut) {
  const Ints counts{31, 32, 33, 256, -1};
  EXPECT_EQ(combine("left", Ints(5, 1), counts), (Ints{INT_MIN, 0, 0, 0, 0}));
  EXPECT_EQ(combine("right", Ints{-8, -8, 8, -8, 8}, counts), (Ints{-1, -1, 0, -1, 0}));
  EXPECT_EQ(combine<unsigned>("unsignedRight", {~0U, ~0U, ~0U}, {31, 32, 256}),
            (std::vector{1U, 0U, 0U}));
  EXPECT_EQ(combine("longLeft", Longs(4, 1), {32, 63, 64, 65}),
            (Longs{1LL << 32, LLONG_MIN, 0, 0}));
  EXPECT_EQ(combine("longRight", Longs{-8, 8, -8}, {64, 64, 1}), (Longs{-1, 0, -4}));
}

TEST_P(Kernels, AConversionOutOfRangeClamps) {
  // The columns are those of the kernel.
  const std::pair<double, Longs> cases[] = {
      {-1.5, {-1, 0, -1, -1, 0, -1, -1}},
      {0x1p31, {INT_MAX, 1LL << 31, 1LL << 31, INT_MAX, 1LL << 31, INT_MAX, INT_MAX}},
      {0x1p63, {INT_MAX, UINT_MAX, LLONG_MAX, INT_MAX, LLONG_MIN, INT_MAX, INT_MAX}},
      {HUGE_VAL, {INT_MAX, UINT_MAX, LLONG_MAX, INT_MAX, -1, INT_MAX, INT_MAX}},
      {-1e30, {INT_MIN, 0, LLONG_MIN, INT_MIN, 0, INT_MIN, INT_MIN}},
      {NAN, {0, 0, LLONG_MIN, INT_MIN, LLONG_MIN, 0, INT_MIN}}};
  std::vector<double> in;
  for (const auto &entry : cases)
    in.push_back(entry.first);
  const Memory<long long> out = allocate<long long>(7 * in.size());
  SE_ASSERT_OK(run(getModule(arithmetic), "convert", in.size(), 1, out, upload(in)));
  expectVector("convert");
  const Longs results = download(out);
  for (std::size_t i = 0; i < in.size(); ++i)
    EXPECT_EQ(Longs(&results[7 * i], &results[7 * i] + 7), cases[i].second) << in[i];
}

struct MathFunction {
  std::string call; ///< Of x and y.
  long double (*exact)(long double x, long double y);
  double lowest, highest;
  int floatUlps, doubleUlps; ///< How far it may be from the correctly rounded result.
};

#define SE_MATH(call, ...)                                                                         \
  {                                                                                                \
#call, [](long double x, [[maybe_unused]] long double y) { return std::call; }, __VA_ARGS__    \
  }
/// The bounds are those of CUDA's programming guide.
const MathFunction mathFunctions[] = {
    SE_MATH(sin(x), -1e6, 1e6, 2, 2),
    SE_MATH(cos(x), -1e6, 1e6, 2, 2),
    SE_MATH(tan(x), -1e6, 1e6, 4, 2),
    SE_MATH(asin(x), -1, 1, 2, 2),
    SE_MATH(acos(x), -1, 1, 2, 2),
    SE_MATH(atan(x), -50, 50, 2, 2),
    SE_MATH(atan2(x, y), -9, 9, 3, 2),
    SE_MATH(exp(x), -110, 90, 2, 1),
    SE_MATH(exp2(x), -160, 130, 2, 1),
    SE_MATH(expm1(x), -20, 90, 1, 1),
    SE_MATH(log(x), 0, 1e4, 1, 1),
    SE_MATH(log2(x), 0, 1e4, 1, 1),
    SE_MATH(log10(x), 0, 1e4, 2, 1),
    SE_MATH(log1p(x), -1, 1e4, 1, 1),
    SE_MATH(pow(x, y), -3, 30, 4, 2),
    SE_MATH(sinh(x), -90, 90, 3, 2),
    SE_MATH(cosh(x), -90, 90, 2, 1),
    SE_MATH(tanh(x), -20, 20, 2, 1),
    SE_MATH(atanh(x), -1, 1, 3, 2),
    SE_MATH(cbrt(x), -1e9, 1e9, 1, 1),
    SE_MATH(erf(x), -6, 6, 2, 2),
    SE_MATH(erfc(x), -6, 12, 4, 5),
    SE_MATH(hypot(x, y), -1e9, 1e9, 3, 2),
    SE_MATH(sqrt(x), 0, 1e9, 0, 1), // For doubles, the expected value is rounded twice.
    SE_MATH(fmod(x, y), -99, 99, 0, 0),
    SE_MATH(round(x), -99, 99, 0, 0),
    {"exp10(x)", [](long double x, long double) { return std::pow(10.0L, x); }, -46, 39, 2, 1},
    {"rsqrt(x)", [](long double x, long double) { return 1 / std::sqrt(x); }, 0, 1e9, 2, 1}};

template <typename T> bool isWithin(T value, T exact, int ulps) {
  for (; ulps != 0; --ulps)
    value = std::nextafter(value, exact);
  return value == exact || (std::isnan(value) && std::isnan(exact));
}

class Math : public Kernels {
protected:
  template <typename T> void expectWithinBounds(const std::string &type) {
    std::string text = "__global__ void math(" + type + " *xs, const " + type + " *ys) {\n" +
                       "const int i = (blockIdx.y * gridDim.x + blockIdx.x) * 64 + threadIdx.x;\n" +
                       "const auto x = xs[i], y = ys[i];\nswitch (blockIdx.y) {\n";
    constexpr int count = 1024;
    using Limits = std::numeric_limits<T>;
    const T corners[] = {0,
                         -T(0),
                         1,
                         -1,
                         Limits::denorm_min(),
                         Limits::max(),
                         -Limits::max(),
                         Limits::infinity(),
                         -Limits::infinity(),
                         Limits::quiet_NaN()};
    std::mt19937 random(18);
    std::vector<T> x, y;
    for (const MathFunction &function : mathFunctions) {
      text +=
          "case " + std::to_string(x.size() / count) + ": xs[i] = " + function.call + "; break;\n";
      for (const T a : corners)
        for (const T b : corners)
          x.push_back(a), y.push_back(b);
      std::uniform_real_distribution<double> range(function.lowest, function.highest);
      const auto draw = [&] { return T(std::ldexp(range(random), -int(random() % 3 * 6))); };
      while (x.size() % count != 0)
        x.push_back(draw()), y.push_back(draw());
    }
    const Memory<T> out = upload(x);
    SE_ASSERT_OK(run(compileForTarget(text + "}}"), "math", 64,
                     {count / 64, std::size(mathFunctions)}, out, upload(y)));
    expectVector("math");
    const std::vector<T> results = download(out);
    for (std::size_t i = 0; i < x.size(); ++i) {
      const MathFunction &function = mathFunctions[i / count];
      const T exact = T(function.exact(x[i], y[i]));
      EXPECT_TRUE(
          isWithin(results[i], exact, sizeof(T) == 4 ? function.floatUlps : function.doubleUlps))
          << std::hexfloat << function.call << " of " << x[i] << " and " << y[i] << " gave "
          << results[i] << ", not " << exact;
    }
  }
};
INSTANTIATE_TEST_SUITE_P(, Math, testing::ValuesIn(listTargets({"cuda"})), nameAfterDevice);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Math);

TEST_P(Math, OfFloatsIsWithinCudasBounds) { expectWithinBounds<float>("float"); }
TEST_P(Math, OfDoublesIsWithinCudasBounds) { expectWithinBounds<double>("double"); }

TEST_P(Kernels, AWarpMovesInStepOnVolatileMemory) {
  for (const auto &[kernel, result] :
       {std::pair("stepsInALoop", 32), {"stepsInARow", 64}, {"ownElements", 3}}) {
    expectAllGive(kernel, result);
    expectVector(kernel);
  }
}

TEST_P(Kernels, AShuffleMayTakeAVariableThatOneLaneSet) { expectAllGive("setByOneLane", 12); }

TEST_P(Kernels, ALocalTableMayPointToSharedMemory) { expectAllGive("tableOfTiles", 7); }

TEST_P(Kernels, AWarpMovesInStepInAKernelThatHasALock) { expectAllGive("stepsAndALock", 32 * 64); }

TEST_P(Kernels, LanesAndWarpsTakeALockInTurn) {
  expectAllGive("spinLock", 64);
  expectAllGive("ticketLock", 64);
  expectAllGive("lockFromMemory", 32);
}

TEST_P(Kernels, AFunctionThatLacksItsReturnStillRuns) { expectAllGive("lacksAReturn", 3); }

TEST_P(Kernels, LanesTakeASemaphoreInTurn) { expectAllGive("semaphore", 2); }

TEST_P(Kernels, AThreadMayWaitForALaterOne) {
  expectAllGive("chain", 65);
  expectAllGive("flagAndFence", 7);
  expectAllGive("manyFlags", 64);
}

/// A page between two that fault.
class GuardedPage {
public:
  GuardedPage() { mprotect(begin(), bytes_, PROT_READ | PROT_WRITE); }
  GuardedPage(const GuardedPage &) = delete;
  ~GuardedPage() { munmap(mapping_, 3 * bytes_); }
  int *begin() const { return static_cast<int *>(mapping_) + bytes_ / sizeof(int); }
  int *end() const { return begin() + bytes_ / sizeof(int); }

private:
  const std::size_t bytes_ = getpagesize();
  void *const mapping_ = mmap(nullptr, 3 * bytes_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
};

TEST_P(CpuKernels, AnIdleLaneNeitherTouchesMemoryNorTraps) {
  const Module &module = getModule(
#include "IdleLanes.cu.inc"
  );
  const GuardedPage page;
  const auto expectOnlyTheIntsChange = [&](const char *kernel, BlockDimensions block, int count) {
    for (int *first : {page.begin(), page.end() - count}) {
      std::fill(page.begin(), page.end(), 4);
      Ints expected(page.begin(), page.end());
      std::fill_n(expected.begin() + (first - page.begin()), count, 5);
      require(run(module, kernel, block, 1, reinterpret_cast<unsigned long long>(first), count));
      EXPECT_TRUE(std::equal(expected.begin(), expected.end(), page.begin()))
          << kernel << " with " << count;
    }
    expectVector(kernel);
  };
  expectOnlyTheIntsChange("noThread", 37, 37);
  expectOnlyTheIntsChange("noThread", {7, 3}, 21);
  for (const char *kernel : {"pastTheEnd", "beforeTheStart", "bytes", "strided", "gathered",
                             "atomic", "divides", "wildIndex"})
    for (const int count : {1, 21, 33, 63})
      expectOnlyTheIntsChange(kernel, 64, count);
}

constexpr const char *reporting = R"(
    __global__ void prints() {
      if (threadIdx.x % 16 == 3)
        printf("%u %.1f %s %lld;", threadIdx.x, threadIdx.x / 2.0f, "text", 1LL << 40);
    }
    __global__ void asserts(int line) {
      __syncthreads();
      assert(blockIdx.y != 2 || threadIdx.x != 5 || threadIdx.y != line);
    }
    __global__ void deadlocks(int *x) {
      if (threadIdx.x < 40) {
        __syncthreads();
        x[0] = 1;
      } else {
        x[1] = 1;
        __syncthreads();
      }
    })";

TEST_P(CpuKernels, PrintfPrintsOnceForEachActiveLane) {
  const Module &module = getModule(reporting);
  testing::internal::CaptureStdout();
  const Error error = run(module, "prints", 30, 1);
  EXPECT_EQ(testing::internal::GetCapturedStdout(),
            "3 1.5 text 1099511627776;19 9.5 text 1099511627776;");
  SE_EXPECT_OK(error);
  expectVector("prints");
}

TEST_P(CpuKernels, AFailedAssertNamesItsBlockAndThread) {
  SE_EXPECT_ERROR(run(getModule(reporting), "asserts", {12, 5}, {1, 3}, 4), DeviceFault,
                  "tested.cu:8", "block (0, 2, 0), thread (5, 4, 0)", "threadIdx.y != line");
  SE_EXPECT_OK(run(getModule(reporting), "asserts", {12, 5}, {1, 3}, 5));
  expectVector("asserts");
}

TEST_P(CpuKernels, ABarrierThatCannotCompleteNamesBothLines) {
  SE_EXPECT_ERROR(run(getModule(reporting), "deadlocks", 64, 1, allocate<int>(2)), DeviceFault,
                  "can never complete", "line 12", "line 16");
  expectVector("deadlocks");
}

} // namespace
} // namespace streamexecutor::test
