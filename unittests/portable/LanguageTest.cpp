// kernels/Language.cu, and what a platform says of source that it cannot run.
#include "PortableTest.h"

#include <algorithm>

namespace portable {
struct Inner {
  bool flag;
  se::float3 position;
};
struct Record {
  char tag;
  Inner inner;
  long long big;
  std::size_t length;
  alignas(16) short local[3];
  se::float4 wide;
};
struct Span {
  int *data;
  int count;
};
} // namespace portable
SE_STRUCT(portable::Inner, flag, position);
SE_STRUCT(portable::Record, tag, inner, big, length, local, wide);

namespace streamexecutor::test {
namespace {

using portable::Record;

// Calls that the C library and CUDA's share. `x` is a double and `xf` a float.
// clang-format off
#define BOTH(F, name) F(name(x)) F(name##f(xf))
#define BOTH2(F, name, second) F(name(x, second)) F(name##f(xf, second))
#define MATH(F) \
  BOTH(F, acos) BOTH(F, asin) BOTH(F, asinh) BOTH(F, atan) BOTH(F, atanh) BOTH(F, cbrt) \
  BOTH(F, ceil) BOTH(F, cos) BOTH(F, cosh) BOTH(F, erf) BOTH(F, exp2) BOTH(F, exp10) \
  BOTH(F, expm1) BOTH(F, floor) BOTH(F, log2) BOTH(F, log10) BOTH(F, log1p) BOTH(F, ilogb) \
  BOTH(F, lround) BOTH(F, nearbyint) BOTH(F, sin) BOTH(F, sinh) BOTH(F, tan) BOTH(F, tanh) \
  BOTH(F, trunc) BOTH2(F, atan2, 2) BOTH2(F, copysign, -1.0) BOTH2(F, fmod, 0.25) \
  BOTH2(F, hypot, 3) BOTH2(F, ldexp, 4) BOTH2(F, pow, 1.5) BOTH2(F, remainder, 0.5)
// clang-format on
#define SPELL(call) " F(" #call ")"

class Language : public PortableTest {
  Source getSource() const override {
    return Source::cuda(
#include "Language.cu.inc"
               , "Language.cu")
        .define("MATH(F)", MATH(SPELL));
  }
};
SE_INSTANTIATE_ON_DEVICES(Language);

std::vector<double> listFields(const Record &r) {
  return {double(r.tag), double(r.inner.flag), r.inner.position.x, r.inner.position.z,
          double(r.big), double(r.length),     double(r.local[2]), r.wide.w};
}

TEST_P(Language, SizesAndAlignmentsAreCudas) {
  const auto out = allocate<int>(12);
  launch("measureTypes", 1, 1, out);
  EXPECT_EQ(download(out), (std::vector{12, 4, 3, 8, 16, 24, 8, 8, 1, 8, 80, 48}));
}

TEST_P(Language, BoolsVectorsAndStructsArriveByValue) {
  const Record record{'r', {true, {1, 2, 3}}, -(1LL << 40), 1ULL << 41, {4, 5, 6}, {7, 8, 9, 10}};
  const auto out = allocate<Record>(2);
  launch("passValues", 1, 1, true, record, false, float3{11, 12, 13}, std::size_t{1} << 42,
         -(1LL << 43), out);
  const std::vector<Record> found = download(out);
  EXPECT_EQ(listFields(found[0]), listFields(record));
  EXPECT_EQ(listFields(found[1]), (std::vector<double>{1, 1, 11, 13, -0x1p43, 0x1p42, 0, 0}));
}

TEST_P(Language, AStructCarriesAPointer) {
  const auto memory = upload(std::vector{0, 0, 0, 0});
  const Expected<int *> pointer = memory.getDevicePointer();
  if (pointer.takeError().getCode() == ErrorCode::Unsupported)
    GTEST_SKIP() << info().id << " has no addresses";
  launch("fillSpan", 4, 1, portable::Span{take(pointer), 3}, 5);
  EXPECT_EQ(download(memory), (std::vector{5, 5, 5, 0}));
}

TEST_P(Language, ExpressionsHaveTheirCppMeaning) {
  const std::vector<double> expected = {-1, -1,         1,   1,    1.5, 0, 4.5,   2,
                                        12, 'l',        1,   4000, 2,   4, 39,    0x1e6a2c48,
                                        1,  0x3f800000, -12, 0,    6,   3, 0x101, 2};
  const auto out = allocate<double>(expected.size());
  launch("evaluate", 1, 1, 1, out);
  EXPECT_TRUE(areClose(download(out), expected, 0));
}

TEST_P(Language, MathAgreesWithTheCLibrary) {
  const double x = 0.625;
  const float xf = 0.625f;
#define LIST(call) double(call),
  const std::vector<double> expected = {MATH(LIST)};
  const auto out = allocate<double>(expected.size());
  launch("applyMath", 1, 1, x, out);
  EXPECT_TRUE(areClose(download(out), expected, 1e-6));
}

TEST_P(Language, FusedMultiplyAddCanBeTurnedOff) {
  const Source source = Source::cuda("__global__ void k(float *x) { x[0] = x[0] * x[1] - x[2]; }")
                            .addOption("--fmad=false");
  const auto kernel =
      take(take(device.compile(source)).getKernel<Kernel<GlobalDeviceMemory<float>>>("k"));
  const auto x = upload(std::vector{4097.f, 4097.f, 16785408.f});
  stream.thenLaunch(1, 1, kernel, x);
  EXPECT_EQ(download(x)[0], 0); // Fused, it is 1.
}

TEST_P(Language, KernelsFromMacrosRunAndAreChecked) {
  const auto x = upload(std::vector{1.5f, 2.f});
  launch("scale_float", 2, 1, x, 3.f);
  EXPECT_EQ(download(x), (std::vector{4.5f, 6.f}));
  SE_EXPECT_ERROR((getModule().getKernel<Kernel<GlobalDeviceMemory<int>, float>>("scale_int")),
                  SignatureMismatch, "scale_int", "float", "int");
}

TEST_P(Language, AtomicsLoseNoUpdate) {
  const auto ints = upload(std::vector<int>(7));
  const auto counters = upload(std::vector<unsigned>(2));
  const auto sum = upload(std::vector{0.f});
  launch("applyAtomics", 64, 4, ints, counters, sum);
  EXPECT_EQ(download(ints), (std::vector{-512, -255, 255, 0xfffff, 256, 7, 1}));
  EXPECT_EQ(download(counters), (std::vector{256u % 10, 10 - 256u % 10}));
  EXPECT_EQ(download(sum), std::vector{128.f});
}

TEST_P(Language, DynamicSharedMemoryCanBeCutInParts) {
  const auto vectors = upload(std::vector<float4>{{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 10, 11, 12}});
  const auto numbers = upload(std::vector{1, 2, 3});
  launch("reverseTwice", 3, 1, SharedDeviceMemory<char>::makeFromElementCount(3 * 20), vectors,
         numbers);
  EXPECT_EQ(download(vectors)[0].w, 12);
  EXPECT_EQ(download(vectors)[2].x, 1);
  EXPECT_EQ(download(numbers), (std::vector{3, 2, 1}));
}

TEST_P(Language, IndicesHaveThreeDimensions) {
  const auto threads = allocate<uint3>(24 * 12), blocks = allocate<uint3>(24 * 12);
  launch("listIndices", {4, 3, 2}, {2, 2, 3}, threads, blocks);
  const std::vector<uint3> t = download(threads), b = download(blocks);
  for (unsigned i = 0; i < t.size(); ++i)
    ASSERT_EQ((std::vector{t[i].x, t[i].y, t[i].z, b[i].x, b[i].y, b[i].z}),
              (std::vector{i % 4, i / 4 % 3, i / 12 % 2, i / 24 % 2, i / 48 % 2, i / 96}));
}

TEST_P(Language, AnErrorGivesTheUsersLineAndNames) {
  const Source source = Source::cuda("#define ONE \\\n 1\n__global__ void k(float3 *p) {\n"
                                     "  p->length = ONE;\n}",
                                     "mine.cu");
  const Error error = device.compile(source).takeError();
  SE_EXPECT_ERROR(error, CompileFailed, "length", "float3");
  const std::string message = error.getMessage();
  EXPECT_TRUE(message.find("mine.cu:4") != message.npos ||
              message.find("mine.cu(4)") != message.npos)
      << message;
}

TEST_P(Language, TensorCoresAndTexturesAreRefusedOutsideCuda) {
  if (takes("ptx"))
    GTEST_SKIP() << info().id << " runs them";
  const std::string head = "__global__ void k(float *x, unsigned long long t) {\n\n";
  SE_EXPECT_ERROR(device.compile(Source::cuda(head + "asm volatile(\"wgmma.fence;\"); }", "k.cu")),
                  Unsupported, "k.cu:3", "PTX");
  SE_EXPECT_ERROR(device.compile(Source::cuda(head + "*x = tex1Dfetch<float>(t, 0); }", "k.cu")),
                  Unsupported, "k.cu:3", "texture");
}

} // namespace
} // namespace streamexecutor::test
