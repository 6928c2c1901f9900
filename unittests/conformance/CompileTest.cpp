// Compiling source: files, logs, the cache, signatures, templates and variables.
#include "../compile/Folder.h"
#include "CompileFixture.h"

#include <algorithm>

namespace streamexecutor::test {
namespace {

class Compiling : public CompilingDeviceTest {
protected:
  Source readFile(const std::string &stem, std::string_view bytes) const {
    const auto path = folder.write(stem + (isOpenCL() ? ".CL" : ".CU"), bytes);
    return withKeywords(take(Source::fromFile(path)), isOpenCL());
  }
  int getAnswer(const Source &source) {
    return run(take(take(device.compile(source)).getKernel<Kernel<Memory<int>>>("answer")), 1)[0];
  }

  Folder folder;
};
SE_INSTANTIATE_ON_DEVICES(Compiling);

TEST_P(Compiling, FilesAsPeopleSaveThemCompileOnceUntilAHeaderChanges) {
  std::string wide = "\xff\xfe";
  for (const char c : std::string_view("#pragma once\r\n#include \"b.h\"\r\n#define A (B + 1)"))
    wide.append({c, '\0'});
  folder.write("mes entêtes/a.h", wide);
  folder.write("mes entêtes/b.h", "// caf\xe9\n#include \"a.h\"\n#define B 10");
  const Source source =
      readFile("un dossier/été", "\ufeff#include <a.h>\r\n#include <a.h>\r\n"
                                 "KERNEL answer(SE_GLOBAL int *x) { *x = A * SCALE + EXTRA; }")
          .addIncludeDirectory(folder.getPath() / "mes entêtes")
          .define("SCALE", 2)
          .addOption(info().platform, "-DEXTRA=100")
          .addOption("some other platform", "--no-such-option");

  const DeviceStats before = device.getStats();
  EXPECT_EQ(getAnswer(source), 122);
  EXPECT_EQ(getAnswer(source), 122);
  EXPECT_EQ(device.getStats().compilations, before.compilations + 1);
  EXPECT_EQ(device.getStats().cacheHits, before.cacheHits + 1);
  folder.write("mes entêtes/b.h", "#define B 20");
  EXPECT_EQ(getAnswer(source), 142);
}

/// Includes "v1.h" by a name that only a compiler can work out.
constexpr std::string_view assembledInclude = R"(
#define QUOTE(x) #x
#define EXPAND(x) QUOTE(x)
#define JOIN(a, b) a##b
#include EXPAND(JOIN(v, 1).h)
KERNEL answer(SE_GLOBAL int *x) { *x = V; })";

TEST_P(Compiling, IncludeThatOnlyTheCompilerCanFollowIsFoundInAFolderOfAnyName) {
  int value = 0;
  for (const std::filesystem::path name : {"plain", "my headers", "it's \"here\"", "a\\b\t-w"}) {
    const Source source =
        readFile("my kernels/k", assembledInclude).addIncludeDirectory(folder.getPath() / name);
    for (int edit = 0; edit < 2; ++edit) {
      folder.write(name / "v1.h", "#define V " + std::to_string(++value) + '\n');
      EXPECT_EQ(getAnswer(source), value) << name;
    }
  }
  folder.write("my kernels/v1.h", "#define V -1\n");
  EXPECT_EQ(getAnswer(readFile("my kernels/k", assembledInclude)), -1);
}

TEST_P(Compiling, ErrorInAHeaderThatOnlyTheCompilerCanFollowHasItsRealPath) {
  folder.write("my headers/v1.h", "\n#error broken\n");
  SE_EXPECT_ERROR(
      device.compile(
          readFile("k", assembledInclude).addIncludeDirectory(folder.getPath() / "my headers")),
      CompileFailed, "my headers/v1.h", "broken");
}

TEST_P(Compiling, CopiesOfASourceAreIndependent) {
  Source first = readFile("copied", "KERNEL answer(SE_GLOBAL int *x) { *x = N; }").define("N", 1);
  Source second = first;
  second.define("N", 2);
  Source third;
  third = second;
  third.define("N", 3);
  EXPECT_EQ(getAnswer(first), 1);
  EXPECT_EQ(getAnswer(second), 2);
  EXPECT_EQ(getAnswer(third), 3);

  const Source none;
  first = none;
  SE_EXPECT_ERROR(device.compile(first).takeError(), InvalidArgument, "Source");
  SE_EXPECT_ERROR(device.compile(first.define("N", 4)).takeError(), InvalidArgument, "Source");
}

TEST_P(Compiling, LogHasTheUsersFilesAndLines) {
  folder.write("fine.h", "\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n");
  folder.write("broken.h", "\n\nDEVICE int f() { return missingInHeader; }\n");
  const Error error =
      device
          .compile(readFile("my kernel", "#ifdef NEVER\n#include \"fine.h\"\n#endif\n"
                                         "#include \"broken.h\"\n\n\n"
                                         "KERNEL k() { missingInKernel = 1; }\n"))
          .takeError();
  SE_EXPECT_ERROR(error, CompileFailed, "missingInHeader", "missingInKernel");
  // NVRTC writes "file(3)", and the others "file:3".
  std::string log = error.getMessage();
  std::ranges::replace(log, '(', ':');
  EXPECT_NE(log.find("broken.h:3"), log.npos) << log;
  EXPECT_NE(log.find(isOpenCL() ? "my kernel.CL:7" : "my kernel.CU:7"), log.npos) << log;
}

TEST_P(Compiling, SignaturesAreCheckedColdAndFromTheCache) {
  enum class Mode : int {};
  using Floats = Memory<float>;
  const std::string text = R"(
    typedef float real;
    typedef enum { FAST, EXACT } Mode;
    KERNEL scale(SE_GLOBAL float *x, float k, int n) {}
    KERNEL plain(SE_GLOBAL const real *__restrict__ x, const real k, Mode mode, SE_GLOBAL void *any,
                 unsigned n, SE_GLOBAL unsigned char *bytes) {}
    KERNEL vectors(float2 v, SE_GLOBAL int4 *p) {})";
  for (const Source &source : makeSources(text)) {
    for (int round = 0; round < 2; ++round) {
      const Module module = take(device.compile(source));
      const auto check = [&]<typename... P>(const char *name, Kernel<P...>) {
        return module.getKernel<Kernel<P...>>(name).takeError();
      };
      SE_EXPECT_OK(check("scale", Kernel<Floats, float, int>()));
      SE_EXPECT_OK(check("plain", Kernel<Floats, float, Mode, Memory<int2>, int, Memory<char>>()));
      SE_EXPECT_OK(check("vectors", Kernel<float2, Memory<uint4>>()));
      const std::pair<Error, const char *> refusals[] = {
          {check("scale", Kernel<Floats, double, int>()),
           "parameter 2: the host passes double (8 bytes); the device code takes float (4 bytes)"},
          {check("scale", Kernel<Floats, float>()), "passes 2 parameters"},
          {check("scale", Kernel<Floats, float, int, int>()), "takes 3"},
          {check("scale", Kernel<Floats, int, int>()), "parameter 2"},
          {check("scale", Kernel<Floats, float, float>()), "parameter 3"},
          {check("scale", Kernel<Floats, float, long>()), "parameter 3"},
          {check("scale", Kernel<Memory<int>, float, int>()), "memory of int"},
          {check("scale", Kernel<Memory<double>, float, int>()), "memory of double"},
          {check("scale", Kernel<long, float, int>()), "memory of float"},
          {check("scale", Kernel<SharedDeviceMemory<float>, float, int>()), "shared memory"},
          {check("plain", Kernel<Memory<int>, float, Mode, Floats, int, Memory<char>>()), "ter 1"},
          {check("plain", Kernel<Floats, double, Mode, Floats, int, Memory<char>>()), "ter 2"},
          {check("vectors", Kernel<int2, Memory<int4>>()), "int2"},
          {check("vectors", Kernel<Floats, Memory<int4>>()), "float2"}};
      for (const auto &[error, fragment] : refusals)
        SE_EXPECT_ERROR(error, SignatureMismatch, "kernel '", fragment);
      SE_EXPECT_ERROR(check("absent", Kernel<>()), NotFound, "absent");
    }
  }
}

TEST_P(Compiling, TemplateInstancesAndNamespacesAreFoundByName) {
  SE_REQUIRE_CUDA_CXX();
  const Source source = Source::cuda(R"(
    #include <cstdint>
    #include <float.h>
    #include <math.h>
    #include <stdio.h>
    template <typename T> __global__ void fill(T *x, T a, T b) { x[0] = a; x[1] = b; }
    namespace inner { __global__ void answer(uint32_t *x) { *x = FLT_MAX < INFINITY; } }
    extern "C" __global__ void answer(int *x) { *x = 2; })");
  using Fill = Kernel<Memory<float3>, float3, float3>;
  const Module module = take(device.compile(Source(source).exportKernel("fill<float3>")));
  const std::vector<float3> expected{{1, 2, 3}, {4, 5, 6}};
  EXPECT_EQ(run(take(module.getKernel<Fill>("fill<float3>")), 2, expected[0], expected[1]),
            expected);
  EXPECT_EQ(run(take(module.getKernel<Kernel<Memory<int>>>("inner::answer")), 1)[0], 1);
  EXPECT_EQ(run(take(module.getKernel<Kernel<Memory<int>>>("answer")), 1)[0], 2);
  SE_EXPECT_ERROR((module.getKernel<Kernel<Memory<float4>, float4, float4>>("fill<float3>")),
                  SignatureMismatch, "float4", "float3");
  SE_EXPECT_ERROR(module.getKernel<Fill>("fill<int>"), NotFound, "fill<int>");

  const std::uint64_t compilations = device.getStats().compilations;
  SE_EXPECT_OK(
      device.createKernel<Fill>(MultiKernelLoaderSpec().addSource("fill<float3>", source)));
  EXPECT_EQ(device.getStats().compilations, compilations);
}

TEST_P(Compiling, VariablesAreSlicesOfTheirOwnModule) {
  if (!info().has(Capability::Globals)) {
    SE_EXPECT_ERROR(take(device.compile(makeSource("KERNEL k() {}"))).getGlobal<int>("x"),
                    Unsupported, "'x'");
    return;
  }
  SE_REQUIRE_CUDA_CXX();
  const Source source = Source::cuda(R"(
    __constant__ float weights[3] = {1, 2, 3};
    namespace stats { __device__ int calls = 40; }
    __global__ void sum(float *x) { *x = weights[0] + weights[1] + weights[2]; ++stats::calls; })")
                            .exportGlobal("stats::calls");
  using Sum = Kernel<Memory<float>>;
  Module module = take(device.compile(source));
  const auto weights = take(module.getGlobal<float>("weights"));
  const auto calls = take(module.getGlobal<int>("stats::calls"));
  SE_EXPECT_ERROR(module.getGlobal<double>("weights"), SignatureMismatch, "12 bytes", "double");
  SE_EXPECT_ERROR(module.getGlobal<int>("absent"), NotFound, "absent");
  SE_EXPECT_ERROR(device.synchronousCopyH2D(std::vector(4, 0.0f), weights, 4), InvalidArgument,
                  "3");

  stream.thenCopyH2D(std::vector{20.0f, 30.0f}, weights.slice(1));
  EXPECT_EQ(run(take(module.getKernel<Sum>("sum")), 1)[0], 51);
  EXPECT_EQ(run(take(take(device.compile(source)).getKernel<Sum>("sum")), 1)[0], 6);
  module = {};
  EXPECT_EQ(download(calls)[0], 41);
}

} // namespace
} // namespace streamexecutor::test
