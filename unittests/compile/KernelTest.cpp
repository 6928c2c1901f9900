// Choosing a spec's image, checking typed host kernels, and the text that a Source becomes.
#include "FakeDevice.h"

#include <complex>
#include <limits>

namespace shapes {
struct Opaque {
  int a, b;
};
struct Holder {
  Opaque inner;
};
union Overlaid {
  int whole;
  float real;
};
struct Mixed {
  int count;
  float weight;
};
struct Swapped {
  float weight;
  int count;
};
} // namespace shapes
struct Mixed {
  char other;
};
SE_STRUCT(shapes::Holder, inner);
SE_STRUCT(shapes::Overlaid, whole, real);
SE_STRUCT(shapes::Mixed, count, weight);
SE_STRUCT(shapes::Swapped, weight, count);
SE_STRUCT(Mixed, other);

namespace streamexecutor::test {
namespace {

using Spec = MultiKernelLoaderSpec;
template <typename T> using Memory = GlobalDeviceMemory<T>;

template <typename... P> Expected<Kernel<P...>> create(const Spec &spec) {
  return getFakeDevice().createKernel<Kernel<P...>>(spec);
}
Spec makeSpec(const char *code) { return Spec().addImage("k", "cubin", code); }

TEST(Images, HighestArchitectureThatTheDeviceHasIsUsed) {
  Spec spec;
  spec.addCUDAPTXInMemory(
      "k",
      {{{8, 0}, "VALUE 80"}, {{9, 0}, "VALUE 90"}, {{8, 7}, "VALUE 87"}, {{7, 9}, "VALUE 79"}});
  EXPECT_EQ(getValue(take(create(spec))), 80u);
  EXPECT_EQ(getValue(take(create(spec.addCUDAPTXInMemory("k", {{{8, 6}, "VALUE 86"}})))), 86u);
  EXPECT_EQ(getValue(take(create(spec.addCUDAPTXInMemory("k", {{{8, 6}, "VALUE 1"}})))), 1u);
}

TEST(Images, FormatsAreTriedInTheDevicesOrderUntilOneIsSupported) {
  Spec spec = makeSpec("too new");
  SE_EXPECT_ERROR(create(spec), Unsupported, "'k'", "fake:0", "too new");
  EXPECT_EQ(getValue(take(create(spec.addSource("k", Source::cuda("VALUE 1"))))), 1u);
  EXPECT_EQ(getValue(take(create(spec.addCUDAPTXInMemory("k", {{{2, 0}, "VALUE 2"}})))), 2u);
  SE_EXPECT_ERROR(create(spec.addImage("k", "cubin", "damaged")), CompileFailed, "damaged");
}

TEST(Images, SpecOwnsItsCode) {
  std::string name = "k", code = "VALUE 5";
  const Spec spec = Spec().addCUDAPTXInMemory(name, {{{2, 0}, code}});
  name[0] = code[6] = '9';
  const Kernel<> kernel = take(create(spec));
  EXPECT_EQ(kernel.getName(), "k");
  EXPECT_EQ(getValue(kernel), 5u);
}

TEST(Images, BareFatbinIsSizedByItsHeader) {
  const char fatbin[] = "\x50\xed\x55\xba\1\0\x10\0\x08\0\0\0\0\0\0\0VALUE 7 VALUE 100";
  EXPECT_EQ(getValue(take(create(Spec().addCUDAFatbinInMemory("k", +fatbin)))), 7u);
  SE_EXPECT_ERROR(create(Spec().addCUDAFatbinInMemory("k", +"P")), InvalidArgument, "header");
  SE_EXPECT_ERROR(create(Spec().addCUDAFatbinInMemory("k", nullptr)), InvalidArgument, "null");
}

TEST(Images, SpecWithoutUsableCodeSaysWhatItHas) {
  SE_EXPECT_ERROR(create(Spec()), NotFound, "no code");
  SE_EXPECT_ERROR(create(Spec().addOpenCLTextInMemory("k", "x")), NotFound, "opencl-c", "cubin");
  SE_EXPECT_ERROR(create(Spec().addCUDAPTXInMemory("k", {{{9, 0}, "x"}})), NotFound, "9.0", "8.6");
  SE_EXPECT_ERROR(create(makeSpec(nullptr)), InvalidArgument, "empty");
  SE_EXPECT_ERROR(create(Spec().addImage("", "cubin", "x")), InvalidArgument, "name is empty");
  SE_EXPECT_ERROR(create(Spec().addSource("k", Source())), InvalidArgument, "Source is empty");
}

TEST(Images, DeviceWithoutACompilerLoadsTheExpandedText) {
  const Device device = getFakeDevice(1);
  const Source source = Source::cuda("").define("VALUE", 4);
  EXPECT_EQ(getValue(take(device.createKernel<Kernel<>>(Spec().addSource("k", source)))), 4u);
  SE_EXPECT_ERROR(device.compile(source), Unsupported, "fake:1");
  SE_EXPECT_ERROR(device.compileObject(source), Unsupported, "fake:1");
}

TEST(Kernels, ParameterListPastTheLimitIsRefused) {
  using Shared = SharedDeviceMemory<int>;
  const Spec spec = makeSpec("x");
  SE_EXPECT_OK(create<std::array<char, 4088>, Shared, Memory<int>>(spec));
  SE_EXPECT_ERROR((create<std::array<char, 4089>, Memory<int>>(spec)), InvalidArgument, "4104",
                  "4096");
  SE_EXPECT_ERROR((create<Shared, int, Shared>(spec)), SignatureMismatch, "2 shared");
}

TEST(Kernels, OptionsFollowCapabilities) {
  const Kernel<> kernel = take(create(makeSpec("VALUE 3")));
  EXPECT_EQ(getValue(take(kernel.withOptions({.cluster = GridDimensions(2)}))), 3u);
  SE_EXPECT_ERROR(kernel.withOptions({.cluster = GridDimensions(2, 0)}), InvalidArgument, "2x0x1");
  SE_EXPECT_ERROR(kernel.withOptions({.cluster = GridDimensions(-1)}), InvalidArgument, "-1x1x1");
  SE_EXPECT_ERROR(kernel.withOptions({.cooperative = true}), Unsupported, "'k'");
  SE_EXPECT_ERROR(kernel.withOptions({.programmaticDependent = true}), Unsupported, "'k'");
  SE_EXPECT_ERROR(kernel.getOccupancy(1), Unsupported, "'k'");
}

TEST(Handles, EmptyOnesAreErrors) {
  const Device device = getFakeDevice();
  SE_EXPECT_ERROR(Kernel<>().withOptions({}), InvalidArgument, "empty");
  SE_EXPECT_ERROR(Kernel<>().getOccupancy(1), InvalidArgument, "empty");
  SE_EXPECT_ERROR(Module().getKernel<Kernel<>>("k"), InvalidArgument, "empty");
  SE_EXPECT_ERROR(Module().getGlobal<int>("g"), InvalidArgument, "empty");
  SE_EXPECT_ERROR(Module().getFunction<void()>("f"), InvalidArgument, "empty");
  SE_EXPECT_ERROR(Module().createFunctionTable<void()>({}), InvalidArgument, "empty");
  SE_EXPECT_ERROR(Device().compile(Source::cuda("")), InvalidArgument, "empty");
  SE_EXPECT_ERROR(device.compile(Source()), InvalidArgument, "empty");
  SE_EXPECT_ERROR(device.link({Object()}), InvalidArgument, "object 1", "empty");
  SE_EXPECT_ERROR(device.link({}), InvalidArgument, "no objects");
}

/// The result of passing `Passed` to a host kernel that takes `Taken`.
template <typename Passed, typename Taken> Error pass() {
  const Device host = take(PlatformManager::getDevice("host"));
  const Spec spec = Spec().addHostKernel("k", [](const HostThread &, Taken) {});
  return host.createKernel<Kernel<Passed>>(spec).takeError();
}

TEST(HostSignatures, OrdinaryCodeIsAccepted) {
  enum class Mode : int {};
  struct Meters {
    float value;
  };
  SE_EXPECT_OK(pass<unsigned, int>());
  SE_EXPECT_OK(pass<Mode, int>());
  SE_EXPECT_OK(pass<Meters, float>());
  SE_EXPECT_OK(pass<Memory<float>, const float *>());
  SE_EXPECT_OK(pass<Memory<const float>, void *>());
  SE_EXPECT_OK(pass<Memory<std::complex<float>>, float2 *>());
  SE_EXPECT_OK(pass<SharedDeviceMemory<int>, unsigned *>());
  SE_EXPECT_OK(pass<float *, const float *>());
  SE_EXPECT_OK(pass<int (*)(int), int (*)(int)>());
}

TEST(HostSignatures, MismatchNamesBothSides) {
  EXPECT_EQ((pass<double, float>().getMessage()),
            "kernel 'k', parameter 1: the host passes double (8 bytes); the device code takes "
            "float (4 bytes)");
  SE_EXPECT_ERROR((pass<int, float>()), SignatureMismatch, "int", "float");
  SE_EXPECT_ERROR((pass<Memory<int>, float *>()), SignatureMismatch, "memory of int");
  SE_EXPECT_ERROR((pass<Memory<int>, long>()), SignatureMismatch, "memory of int", "long");
  SE_EXPECT_ERROR((pass<long, int *>()), SignatureMismatch, "memory of int", "long");
  SE_EXPECT_ERROR((pass<float2, int2>()), SignatureMismatch, "float2", "int2");
  SE_EXPECT_ERROR((pass<float2, double>()), SignatureMismatch, "float2", "double");
  SE_EXPECT_ERROR((pass<shapes::Opaque, double>()), SignatureMismatch, "Opaque", "double");
  SE_EXPECT_ERROR((pass<shapes::Mixed, shapes::Swapped>()), SignatureMismatch, "Swapped");
  SE_EXPECT_ERROR((pass<FunctionPointer<int(int)>, int (*)(float)>()), SignatureMismatch, "float");
}

/// The fake compiler's log is the text and then the options.
Error showText(const Source &source) { return getFakeDevice().compile(source).takeError(); }

TEST(Sources, NumbersBecomeExactLiterals) {
  SE_EXPECT_ERROR(showText(Source::cuda("#error")
                               .define("A", 0.1f)
                               .define("B", 2.0)
                               .define("C", 1e300)
                               .define("D", -std::numeric_limits<float>::infinity())
                               .define("E", UINT64_MAX)
                               .define("F", true)
                               .define("G(x)", "x +\r\n1")),
                  CompileFailed, "A 0.1f ", "B 2.0 ", "C 1e+300 ", "D (-1.0f / 0.0f) ",
                  "E 18446744073709551615UL ", "F 1 ", "G(x) x + \\\n1");
}

TEST(Sources, OptionsAreSplitAndMacrosAmongThemAreDefined) {
  SE_EXPECT_ERROR(showText(Source::cuda("#error").addOption(" -O1  -D A=2 -DB=\"a b\"\t-g")),
                  CompileFailed, "#define A 2 ", "#define B \"a b\" ", "\n-O1\n-g\n");
}

TEST(Sources, BadSettingsAreNamed) {
  const Source source = Source::cuda("");
  SE_EXPECT_ERROR(showText(Source(source).define("2x")), InvalidArgument, "'2x'");
  SE_EXPECT_ERROR(showText(Source(source).define("a b")), InvalidArgument, "'a b'");
  SE_EXPECT_ERROR(showText(Source(source).addOption("-D")), InvalidArgument, "-D needs");
  SE_EXPECT_ERROR(showText(Source(source).addOption("-U 'A B'")), InvalidArgument,
                  "undefine 'A B'");
  SE_EXPECT_ERROR(showText(Source(source).addOption("-include 'a\"b'")), InvalidArgument,
                  "double quote");
  SE_EXPECT_ERROR(showText(Source(source).addOption("-I'a")), InvalidArgument, "quote");
  SE_EXPECT_ERROR(showText(Source(source).exportKernel("")), InvalidArgument, "empty");
  SE_EXPECT_ERROR(showText(Source::openCL("")), Unsupported, "opencl-c", "cuda-c++");
}

TEST(Sources, StructThatCannotBeDeclaredIsExplained) {
  SE_EXPECT_ERROR(showText(Source::cuda("").declare<shapes::Holder>()), InvalidArgument, "'inner'",
                  "Opaque needs an SE_STRUCT");
  SE_EXPECT_ERROR(showText(Source::cuda("").declare<shapes::Overlaid>()), InvalidArgument,
                  "'real' overlaps");
  SE_EXPECT_ERROR(showText(Source::cuda("").declare<shapes::Mixed>().declare<::Mixed>()),
                  InvalidArgument, "both be named Mixed");
}

static_assert(sizeof(float3) == 12 && alignof(float3) == 4 && alignof(float4) == 16);
static_assert(alignof(char4) == 4 && alignof(short2) == 4 && alignof(double4) == 16);

} // namespace
} // namespace streamexecutor::test
