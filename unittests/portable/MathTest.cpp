// The math functions that the device library computes for itself, against the host's long doubles.
// The bounds are those that CUDA documents.
#include "PortableTest.h"

#include <fmt/format.h>

#include <cfenv>
#include <numbers>

namespace streamexecutor::test {
namespace {

using Exact = long double;

/// For a function that falls as x rises.
Exact solve(Exact (*function)(Exact), Exact value) {
  Exact low = -30, high = 30;
  for (int step = 0; step < 120; ++step)
    (function((low + high) / 2) > value ? low : high) = (low + high) / 2;
  return low;
}

Exact sinOfHalfTurns(Exact x) {
  const Exact whole = std::rint(x);
  return std::sin(std::numbers::pi_v<Exact> * (x - whole)) * (std::fmod(whole, 2) == 0 ? 1 : -1);
}

struct Accuracy {
  const char *call; ///< Of x, with $ where a float function's name has an f.
  Exact (*reference)(Exact);
  double low, high;
  int floatUlps, doubleUlps;
  bool isBessel = false; ///< Its bound is absolute, but for large values.
};

const Accuracy accuracies[] = {
    {"rsqrt$(x)", [](Exact x) { return 1 / std::sqrt(x); }, 0, 1e30, 2, 1},
    {"rcbrt$(x)", [](Exact x) { return 1 / std::cbrt(x); }, -1e9, 1e9, 1, 1},
    {"sinpi$(x)", sinOfHalfTurns, -99, 99, 1, 2},
    {"cospi$(x)", [](Exact x) { return sinOfHalfTurns(x + 0.5L); }, -99, 99, 1, 2},
    {"rhypot$(x, 3)", [](Exact x) { return 1 / std::hypot(x, 3); }, -9, 9, 2, 1},
    {"norm3d$(x, x, x)", [](Exact x) { return x * std::sqrt(3.L); }, 0, 1e38, 3, 2},
    {"rnorm4d$(x, x, x, x)", [](Exact x) { return 0.5L / x; }, 0, 1e-28, 2, 1},
    {"erfcx$(x)", [](Exact x) { return std::exp(x * x) * std::erfc(x); }, -9, 40, 4, 4},
    {"erfinv$(x)", [](Exact x) { return solve([](Exact y) { return -std::erf(y); }, -x); }, -1, 1,
     2, 5},
    {"erfcinv$(x)", [](Exact x) { return solve(erfcl, x); }, 0, 0.9, 4, 6},
    {"normcdf$(x)", [](Exact x) { return std::erfc(-x / std::sqrt(2.L)) / 2; }, -12, 6, 5, 5},
    {"normcdfinv$(x)", [](Exact x) { return -std::sqrt(2.L) * solve(erfcl, 2 * x); }, 0, 1e-20, 5,
     8},
    {"cyl_bessel_i0$(x)", [](Exact x) { return std::cyl_bessel_i(0.L, x); }, 0, 50, 6, 6},
    {"cyl_bessel_i1$(x)", [](Exact x) { return std::cyl_bessel_i(1.L, x); }, 0, 50, 6, 6},
    {"j1$(x)", j1l, -50, 50, 9, 7, true},
    {"y0$(x)", y0l, 0, 50, 9, 7, true},
    {"jn$(12, x)", [](Exact x) { return jnl(12, x); }, 1, 50, 9, 7, true},
    {"yn$(3, x)", [](Exact x) { return ynl(3, x); }, 5, 50, 9, 7, true}};

class DeviceMath : public PortableTest {
protected:
  void SetUp() override {
    PortableTest::SetUp();
    if (!IsSkipped() && !HasFatalFailure() && isSimulator())
      GTEST_SKIP() << "this is slow to simulate, and has no accesses worth checking";
  }

  /// Gives the values of each call, whose operands are the rows x, y and z of `operands`.
  template <typename T>
  std::vector<T> evaluate(const std::vector<std::string> &calls, const std::vector<T> &operands) {
    const char *type = sizeof(T) == 4 ? "float" : "double";
    std::string text = fmt::format("__global__ void k(const {0} *in, {0} *out) {{\n"
                                   "  in += threadIdx.x, out += threadIdx.x;\n"
                                   "  {0} x, y, z;\n",
                                   type);
    const std::size_t rows = operands.size() / count;
    for (std::size_t i = 0; i < calls.size(); ++i)
      text += fmt::format("  x = in[{}], y = in[{}], z = in[{}], out[{}] = {};\n", i % rows * count,
                          (i + 1) % rows * count, (i + 2) % rows * count, i * count, calls[i]);
    const Module module = take(device.compile(Source::cuda(text + "}\n")));
    using Memory = GlobalDeviceMemory<T>;
    const Memory out = allocate<T>(calls.size() * count);
    stream.thenLaunch(count, 1, take(module.getKernel<Kernel<Memory, Memory>>("k")),
                      upload(operands), out);
    return download(out);
  }

  bool lacksDoubles() const {
    Expected<Module> module =
        device.compile(Source::cuda("__global__ void k(double *x) { *x *= *x; }"));
    return !module && module.takeError().getCode() == ErrorCode::Unsupported;
  }

  template <typename T> void expectAccuracy() {
    constexpr bool isFloat = sizeof(T) == 4;
    std::vector<std::string> calls;
    std::vector<T> xs;
    for (const Accuracy &one : accuracies) {
      std::string &call = calls.emplace_back(one.call);
      call.replace(call.find('$'), 1, isFloat ? "f" : "");
      std::ranges::copy(makeRandom<T>(count, one.low, one.high), std::back_inserter(xs));
    }
    const std::vector<T> found = evaluate(calls, xs);
    for (std::size_t i = 0; i < xs.size(); ++i) {
      const Accuracy &one = accuracies[i / count];
      const auto nearest = static_cast<T>(one.reference(xs[i]));
      const T ulp = std::nextafter(std::abs(nearest), T(INFINITY)) - std::abs(nearest);
      const double absolute = !one.isBessel ? 0 : isFloat ? 2.2e-6 : 5e-12;
      EXPECT_NEAR(found[i], nearest,
                  std::max<double>(ulp * (isFloat ? one.floatUlps : one.doubleUlps), absolute))
          << fmt::format("{} at {}", calls[i / count], xs[i]);
    }
  }

  /// Numbers of every size, whose results also overflow, underflow and cancel.
  template <typename T> std::vector<T> makeOperands(bool hasSubnormals) {
    using Limits = std::numeric_limits<T>;
    const T tiny = std::sqrt(Limits::min());
    const T sizes[] = {
        0, 1, 1, 1, 3, 1e9, Limits::max(), INFINITY, tiny, Limits::min(), Limits::denorm_min()};
    const std::vector<T> factors = makeRandom<T>(3 * count, -1, 1);
    std::vector<T> operands;
    for (const int pick : makeRandom<int>(3 * count, 0, hasSubnormals ? 22 : 12)) {
      const T factor = factors[operands.size()];
      operands.push_back(sizes[pick / 2] * (pick % 2 ? factor : std::copysign(T(1), factor)));
    }
    return operands;
  }

  template <typename T> void expectDirectedRounding() {
    constexpr bool isFloat = sizeof(T) == 4;
    const std::pair<std::string, T (*)(T, T, T)> operations[] = {
        {"add_r$(x, y)", [](T x, T y, T) { return x + y; }},
        {"sub_r$(x, y)", [](T x, T y, T) { return x - y; }},
        {"mul_r$(x, y)", [](T x, T y, T) { return x * y; }},
        {"div_r$(x, y)", [](T x, T y, T) { return x / y; }},
        {"sqrt_r$(x)", [](T x, T, T) { return std::sqrt(x); }},
        {isFloat ? "maf_r$(x, y, z)" : "ma_r$(x, y, z)",
         [](T x, T y, T z) { return std::fma(x, y, z); }}};
    constexpr int modes[] = {FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
    std::vector<std::string> calls;
    for (const auto &[name, compute] : operations)
      for (const char *way : {"z", "u", "d"}) {
        std::string &call =
            calls.emplace_back((isFloat || name.starts_with("ma") ? "__f" : "__d") + name);
        call.replace(call.find('$'), 1, way);
      }
    const std::vector<T> least(count, std::numeric_limits<T>::min());
    const std::vector<T> in = makeOperands<T>(evaluate({"fma(x, 0.25f, -y)"}, least)[0] != 0);
    const std::vector<T> found = evaluate(calls, in);
    for (std::size_t i = 0; i < found.size(); ++i) {
      const auto operand = [&](std::size_t k) { return in[(i + k * count) % in.size()]; };
      // Volatile, so that the compiler cannot move the operation away from its mode.
      T (*volatile compute)(T, T, T) = operations[i / count / 3].second;
      std::fesetround(modes[i / count % 3]);
      const volatile T result = compute(operand(0), operand(1), operand(2));
      std::fesetround(FE_TONEAREST);
      const auto spell = [](T x) { return std::isnan(x) ? "nan" : fmt::format("{:a}", x); };
      EXPECT_EQ(spell(found[i]), spell(result)) << fmt::format(
          "{} at {:a}, {:a}, {:a}", calls[i / count], operand(0), operand(1), operand(2));
    }
  }

private:
  Source getSource() const override { return Source::cuda(""); }

  static constexpr unsigned count = 256;
};
SE_INSTANTIATE_ON_DEVICES(DeviceMath);

TEST_P(DeviceMath, FloatFunctionsAreWithinCudasBounds) { expectAccuracy<float>(); }
TEST_P(DeviceMath, FloatsAreRoundedInTheNamedDirection) { expectDirectedRounding<float>(); }

TEST_P(DeviceMath, DoubleFunctionsAreWithinCudasBounds) {
  if (lacksDoubles())
    GTEST_SKIP() << "the device has no doubles";
  expectAccuracy<double>();
}

TEST_P(DeviceMath, DoublesAreRoundedInTheNamedDirection) {
  if (lacksDoubles())
    GTEST_SKIP() << "the device has no doubles";
  expectDirectedRounding<double>();
}

} // namespace
} // namespace streamexecutor::test
