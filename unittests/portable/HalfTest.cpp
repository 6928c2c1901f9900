// The kernels of kernels/Half.cu against rounding by its definition, and how se::half and
// se::bfloat16 meet the device's types.
#include "PortableTest.h"
#include "support/ScopedVariable.h"

#include <algorithm>
#include <bit>
#include <numeric>

struct HalfFields {
  se::half scale;
  se::bfloat16 values[3];
};
SE_STRUCT(HalfFields, scale, values);

namespace streamexecutor::test {
namespace {

enum class Toward { Nearest, Zero, Down, Up };

template <typename T> T roundExactly(long double x, Toward mode = Toward::Nearest) {
  using Limits = std::numeric_limits<T>;
  if (x == 0 || !std::isfinite(x))
    return x;
  const int last = std::max(std::ilogb(x) + 1, Limits::min_exponent) - Limits::digits;
  const long double steps = std::ldexp(x, -last);
  const bool goesInward = mode == Toward::Zero || mode == (x < 0 ? Toward::Up : Toward::Down);
  const long double whole = mode == Toward::Nearest ? std::rint(steps)
                            : goesInward            ? std::trunc(steps)
                                         : (x < 0 ? std::floor(steps) : std::ceil(steps));
  const long double most = goesInward ? float{Limits::max()} : HUGE_VALF;
  return std::clamp(std::ldexp(whole, last), -most, most);
}

/// `a * b + c`, or a neighbour on the side that was lost.
long double multiplyAdd(long double a, long double b, long double c) {
  const long double sum = a * b + c;
  const long double lost = std::abs(c) > std::abs(a * b) ? a * b - (sum - c) : c - (sum - a * b);
  return lost > 0 || lost < 0 ? std::nextafter(sum, lost * HUGE_VALL) : sum;
}

/// Fields of 16 bits, many of them at an edge of a format or at a tie.
std::vector<std::uint64_t> makeHalfInputs(std::size_t count) {
  constexpr std::uint16_t edges[] = {0,      1,      0x7f,   0x80,   0x3ff,  0x400,
                                     0x1000, 0x3300, 0x3800, 0x3c00, 0x3f80, 0x477f,
                                     0x7bff, 0x7c00, 0x7f7f, 0x7f80};
  std::mt19937_64 random(5);
  std::vector<std::uint64_t> inputs(count);
  for (std::uint64_t &input : inputs)
    for (int field = 0; field < 4; ++field) {
      const std::uint64_t bits = random();
      const std::uint64_t kinds[] = {edges[bits >> 20 & 15] | (bits & 0x8000), bits, bits & 0xfff0,
                                     (bits & 0x8fff) | 0x3000};
      input = input << 16 | (kinds[bits >> 62] & 0xffff);
    }
  // Sums that a float would round to a tie, for half and then for bfloat16.
  inputs[0] = 0x0001'5e00'5003;
  inputs[1] = 0x0080'3fc0'3f83;
  return inputs;
}

class HalfPrecision : public PortableTest {
protected:
  Source getSource() const override {
    return Source::cuda(
#include "Check.cuh.inc"
        "#line 1\n"
#include "Half.cu.inc"
        ,
        "Half.cu");
  }

  template <typename T> void expectExactRounding(const Module &module, const char *name) {
    const std::vector<std::uint64_t> inputs = makeHalfInputs(1024);
    const auto out = allocate<T>(16 * inputs.size());
    const auto wholes = allocate<int>(4 * inputs.size());
    using Round =
        Kernel<GlobalDeviceMemory<T>, GlobalDeviceMemory<int>, GlobalDeviceMemory<std::uint64_t>>;
    stream.thenLaunch(64, inputs.size() / 64, take(module.getKernel<Round>(name)), out, wholes,
                      upload(inputs));
    const std::vector<T> values = download(out);
    const std::vector<int> numbers = download(wholes);

    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const auto field = [&](int k) -> long double { return T::fromBits(inputs[i] >> 16 * k); };
      const long double a = field(0), b = field(1), c = field(2);
      const long double f = std::bit_cast<float>(static_cast<std::uint32_t>(inputs[i] >> 32));
      const long double n = static_cast<std::int64_t>(inputs[i]) >> (i % 64);
      std::vector<T> expected;
      for (const long double x : {f, n})
        for (const Toward mode : {Toward::Nearest, Toward::Zero, Toward::Down, Toward::Up})
          expected.push_back(roundExactly<T>(x, mode));
      for (const long double x :
           {a + b, a * b, multiplyAdd(a, b, c), a - b > 0 ? std::min(a - b, 1.0L) : 0,
            a == b ? (std::signbit(a) ? a : b) : std::fmin(a, b), std::rint(a), -a, a})
        expected.push_back(roundExactly<T>(x));
      for (std::size_t k = 0; k < expected.size(); ++k)
        ASSERT_EQ(values[16 * i + k].bits, expected[k].bits)
            << "result " << k << " of " << std::hex << inputs[i];

      const auto clamp = [](long double x, int lowest, int highest) {
        return std::isnan(x) ? 0 : static_cast<int>(std::clamp<long double>(x, lowest, highest));
      };
      ASSERT_EQ(std::vector(&numbers[4 * i], &numbers[4 * i] + 4),
                (std::vector{clamp(std::rint(a), INT32_MIN, INT32_MAX),
                             clamp(std::floor(a), INT16_MIN, INT16_MAX), clamp(a, 0, 255),
                             a < b    ? 1
                             : a == b ? 6
                                      : 4}))
          << std::hex << inputs[i];
    }
  }

  void expectChecksHold(const Module &module, const char *name) {
    std::vector<int> numbers(33);
    std::iota(numbers.begin(), numbers.end(), 1);
    const auto out = upload(std::vector(33, 0));
    using Checked = Kernel<GlobalDeviceMemory<int>, GlobalDeviceMemory<int>>;
    stream.thenLaunch(33, 1, take(module.getKernel<Checked>(name)), out, upload(numbers));
    EXPECT_EQ(download(out), std::vector(33, 1)) << name;
  }
};
SE_INSTANTIATE_ON_DEVICES(HalfPrecision);

TEST_P(HalfPrecision, HalvesAreRoundedOnce) {
  expectExactRounding<half>(getModule(), "round_half");
}
TEST_P(HalfPrecision, Bfloat16sAreRoundedOnce) {
  const auto smallest = upload(std::vector{0x1p-126F});
  launch("halveFloat", 1, 1, smallest);
  if (download(smallest)[0] == 0)
    GTEST_SKIP() << info().id << " has no subnormal floats, and so none in bfloat16's arithmetic";
  expectExactRounding<bfloat16>(getModule(), "round_bfloat16");
}

TEST_P(HalfPrecision, OperatorsPairsShufflesAndAtomicsWork) {
  for (const char *name : {"languageOfHalf", "languageOfBfloat16", "constantsAndRawForms"})
    expectChecksHold(getModule(), name);
}

TEST_P(HalfPrecision, TheHostNeedsNeitherHalfInstructionsNorItsOwnCompiler) {
  if (info().platform != "host")
    GTEST_SKIP() << "these are the host's options";
#ifdef __x86_64__
  const Source source = getSource().addOption("-DONLY_ROUND_HALF").addOption("-march=x86-64");
  expectExactRounding<half>(take(device.compile(source)), "round_half");
#endif
  const ScopedVariable chosen("SE_HOST_CXX", "c++");
  const Module module = take(device.compile(getSource()));
  expectExactRounding<half>(module, "round_half");
  expectExactRounding<bfloat16>(module, "round_bfloat16");
  expectChecksHold(module, "constantsAndRawForms");
}

TEST_P(HalfPrecision, MacrosLeaveTheOperatorsAndConversionsToTheUser) {
  SE_EXPECT_OK(device.compile(Source::cuda(R"(
    #define __CUDA_NO_HALF_OPERATORS__
    #define __CUDA_NO_HALF_CONVERSIONS__
    #define CUDA_NO_HALF
    #include <cuda_fp16.h>
    __device__ __half operator+(const __half &a, const __half &b) { return __hadd(a, b); }
    __device__ int pick(float);
    __device__ char pick(...);
    const int half = 0;
    __global__ void k(__half *x) {
      static_assert(sizeof(pick(*x)) == 1);
      x[half] = x[1] + x[2];
    })")));
}

TEST_P(HalfPrecision, TheHostsTypesMatchTheirTwinsAndNotEachOther) {
  const Module module = take(device.compile(Source::cuda(R"(
    __global__ void scale(__half *out, __nv_bfloat16 factor, HalfFields fields) {
      *out = (float)factor * (float)fields.scale + (float)fields.values[2];
    }
    struct Swapped { __nv_bfloat16 scale, values[3]; };
    __global__ void swapped(Swapped) {}
    __global__ void bits(unsigned short *, short) {})")
                                                .declare<HalfFields>()));
  using Halves = GlobalDeviceMemory<half>;
  const auto out = allocate<half>(1);
  stream.thenLaunch(1, 1, take(module.getKernel<Kernel<Halves, bfloat16, HalfFields>>("scale")),
                    out, bfloat16(3), HalfFields{0.5F, {0, 0, 7}});
  EXPECT_EQ(download(out)[0], 8.5F);

  SE_EXPECT_OK((module.getKernel<Kernel<Halves, bfloat16>>("bits")));
  SE_EXPECT_OK(
      (module.getKernel<Kernel<GlobalDeviceMemory<std::uint16_t>, short, HalfFields>>("scale")));
  SE_EXPECT_ERROR((module.getKernel<Kernel<Halves, half, HalfFields>>("scale")), SignatureMismatch,
                  "__nv_bfloat16");
  SE_EXPECT_ERROR(
      (module.getKernel<Kernel<GlobalDeviceMemory<bfloat16>, bfloat16, HalfFields>>("scale")),
      SignatureMismatch, "__half");
  SE_EXPECT_ERROR(module.getKernel<Kernel<HalfFields>>("swapped"), SignatureMismatch, "'scale'",
                  "__nv_bfloat16");
}

} // namespace
} // namespace streamexecutor::test
