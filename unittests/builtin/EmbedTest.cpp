// se-compile --embed as a command, and what the host's compiler makes of its files.
#include "compile/Folder.h"
#include "support/Assertions.h"

#include <streamexecutor/kit/Process.h>

#include <sstream>

namespace streamexecutor::test {
namespace {

using Words = std::vector<std::string>;

constexpr const char *withNvcc = "--nvcc=" NVCC, *withHeaders = "-I" ROOT "/streamexecutor/include";

testing::AssertionResult has(const std::string &text, const Words &fragments) {
  for (const std::string &fragment : fragments)
    if (text.find(fragment) == std::string::npos)
      return testing::AssertionFailure() << "there is no '" << fragment << "' in:\n" << text;
  return testing::AssertionSuccess();
}

class Embed : public testing::Test {
protected:
  static kit::Outcome run(Words words, const Words &more = {}) {
    words.insert(words.end(), more.begin(), more.end());
    return take(kit::runProgram(words, kit::copyEnvironment(), ""));
  }

  /// For OpenCL alone, which is the quickest, unless the options say otherwise.
  kit::Outcome embed(std::string_view text, const Words &options = {}) const {
    return run({COMPILER, "--embed", folder.write("my kernels.cu", text), "-o", at("out/k.cpp"),
                "--platforms=opencl"},
               options);
  }
  void expectRefusal(std::string_view text, const Words &options, const Words &fragments) const {
    const kit::Outcome outcome = embed(text, options);
    EXPECT_NE(outcome.status, 0);
    EXPECT_TRUE(has(outcome.log, fragments));
    EXPECT_FALSE(std::filesystem::exists(at("out")));
  }
  std::string embedAndRead(std::string_view text, const Words &options = {},
                           const char *file = "out/k.h") const {
    const kit::Outcome outcome = embed(text, options);
    EXPECT_EQ(outcome.status, 0) << outcome.log;
    return (std::ostringstream() << std::ifstream(at(file)).rdbuf()).str();
  }
  static kit::Outcome checkSyntax(const std::string &file, const Words &options = {}) {
    return run({CXX, "-std=c++20", "-fsyntax-only", withHeaders, "-xc++", file}, options);
  }

  std::string at(const char *name) const { return folder.getPath() / name; }

  const Folder folder;
};

TEST_F(Embed, HeaderNamesEachParameterInAComment) {
  EXPECT_TRUE(
      has(embedAndRead("__global__ void blur(float *out, int radius) {}", {"--namespace=a::b"}),
          {"namespace a::b::my_kernels", "<float>, // out", "// radius", "my kernels.cu:1"}));
}

TEST_F(Embed, RuleForMakeHasEveryHeader) {
  folder.write("a $b/inner.h", "constexpr int one = 1;");
  folder.write("a $b/outer.h", "#include \"inner.h\"");
  EXPECT_TRUE(has(embedAndRead("#include <outer.h>\n__global__ void k(int *p) { *p = one; }",
                               {"-I", at("a $b"), "-MF", at("k.d"), "-MP"}, "k.d"),
                  {"out/k.cpp: ", "my\\ kernels.cu", "a\\ $$b/outer.h", "a\\ $$b/inner.h:\n"}));
}

TEST_F(Embed, CodeThatNvccAllowsIsMendedInHeadersToo) {
  folder.write("a.h", "template <class T> __device__ int f() { T::Type x = 1; return x; }");
  EXPECT_TRUE(has(embedAndRead("#include \"a.h\"\nstruct S { typedef int Type; };\n"
                               "__global__ void k(int *p) { *p = f<S>(); }"),
                  {"all.k"}));
}

TEST_F(Embed, ErrorInASharedHeaderIsShownWhereItHidesAName) {
  folder.write("a.h", "template <Concept T> struct V { T a; };\nusing P = V<float>;");
  expectRefusal("#include \"a.h\"\n__global__ void k(P *) {}", {}, {"'P'", "a.h:1", "'Concept'"});
}

TEST_F(Embed, InstancesThatTheSourceAsksForNeedNoListing) {
  EXPECT_TRUE(has(embedAndRead("template <class T> __global__ void f(T *) {}\n"
                               "template __global__ void f<int>(int *);\n"
                               "template <> __global__ void f(char *) {}",
                               {"-Xcompiler", "-fPIC"}),
                  {"all.f_int", "all.f_char"}));
}

TEST_F(Embed, HeaderKeepsTheLinkageThatTheSourceGaveIt) {
  folder.write("a.h", "typedef struct { int x; } P;");
  EXPECT_TRUE(has(embedAndRead("extern \"C\" {\n#include \"a.h\"\n}\n__global__ void k(P) {}"),
                  {"extern \"C\" {\n#include", "Kernel<::P>"}));
}

TEST_F(Embed, LayoutThatDiffersFailsTheBuildAndNamesTheField) {
  folder.write("types.h", R"(
    #include <array>
    #ifdef __CUDACC__
    using Real = float; using Word = float; using Vector = float3; enum Order { Up, Down };
    #else
    using Real = double; using Word = int; using Vector = int3; enum Order { Down, Up };
    #endif
    struct Inside { Vector vector; Order order; Word *target; };
    struct Base { Real inBase; };
    struct Far { Word behindPointer; };
    struct Sized { int same; Real wider; };
    typedef struct : Base { Far *far; } Derived;
    struct Typed { union { struct { Word nested; } items[2]; char raw; }; Real *pointer; };
    class Fine { int hidden; public: std::array<int, 2> pair; unsigned bits : 3; };)");
  embedAndRead(
      "#include \"types.h\"\n__global__ void k(Sized, const Derived *, Typed *, Fine, Inside) {}");
  const std::string log = checkSyntax(at("out/k.h")).log;
  EXPECT_TRUE(has(log, {"field wider of Sized", "float at offset 4", "field inBase of Base",
                        "field behindPointer of Far", "field items[0].nested of Typed",
                        "field pointer of Typed", "field vector of Inside", "value Up of Order",
                        "field target of Inside"}));
  EXPECT_FALSE(has(log, {"field same"}));
  EXPECT_FALSE(has(log, {"Fine"}));
}

TEST_F(Embed, ParameterThatTheHostCannotHaveIsRefusedWithItsLine) {
  folder.write("a.h", "struct Owner { __device__ ~Owner() {} };");
  expectRefusal("#include \"a.h\"\nstruct Own { int x; };\n__global__ void a(int, Own *) {}\n"
                "__global__ void b(float (*f)(float)) {}\n__global__ void c(Owner *) {}",
                {},
                {"cu:3: error: parameter 2 of the kernel 'a'", "'Own'", "move it to a header",
                 "cu:4: error", "function value", "cu:5: error", "not trivially copyable"});
}

constexpr const char *recursive = R"(
  __device__ int tree(int n) { return n < 2 ? n : tree(n - 1) ^ tree(n - 2) * 3; }
  __global__ void deep(int *p) { *p = tree(*p); }
  __global__ void flat(int *p) { *p = 1; })";

TEST_F(Embed, KernelThatAPlatformCannotRunFailsTheBuild) {
  expectRefusal(recursive, {"--platforms=host,opencl"},
                {"cu:2", "OpenCL cannot run", "PLATFORMS host"});
}

TEST_F(Embed, ThatPlatformOrThatKernelCanBeLeftOut) {
  EXPECT_TRUE(has(embedAndRead(recursive, {"--platforms=host"}), {"all.deep"}));
  const std::string header = embedAndRead(recursive, {"--kernel=flat", "--only-exports"});
  EXPECT_TRUE(has(header, {"all.flat"}));
  EXPECT_FALSE(has(header, {"deep"}));
}

TEST_F(Embed, KernelsMustBeTheSameOnEveryPlatform) {
  const Words both{"--platforms=host,opencl"};
  expectRefusal("#ifdef __SE_HOST__\n__global__ void a() {}\n#endif\n__global__ void b() {}", both,
                {"cu:2", "'a' is there for host, but not for opencl"});
  expectRefusal("#ifdef __SE_HOST__\n#define T int\n#else\n#define T float\n#endif\n"
                "__global__ void a(T *) {}",
                both, {"(int *) for host", "(float *) for opencl"});
  EXPECT_TRUE(has(embedAndRead("__global__ void a(int *p) {\n#ifndef __SE_HOST__\n"
                               "extern __shared__ int s[]; s[0] = *p; *p = s[1];\n#endif\n}",
                               both),
                  {"SharedDeviceMemory<int>"}));
}

TEST_F(Embed, NamesThatCannotServeAreRefused) {
  const char *overloads = "__global__ void f(int *) {}\n__global__ void f(const int *) {}";
  expectRefusal(overloads, {}, {"f_int", "other=f(int *)"});
  expectRefusal(overloads, {"--kernel=g=f"}, {"overloads", "f(float *, int)"});
  expectRefusal(overloads, {"--kernel=new=f(int *)"}, {"must be a C++ name"});
  expectRefusal(overloads, {"--kernel=g=missing<1>"}, {"missing"});
  expectRefusal("template <class T> __global__ void f(T) {}", {}, {"no kernel", "KERNELS"});
  EXPECT_TRUE(has(embedAndRead(overloads, {"--kernel=g=f(const int*)"}), {"all.f,", "all.g,"}));
}

TEST_F(Embed, BadOptionsAreRefused) {
  const char *text = "__global__ void k() {}";
  expectRefusal(text, {"--platforms=host,metal"}, {"host, opencl and cuda", "metal"});
  expectRefusal(text, {"--block=64,32"}, {"1024"});
  expectRefusal(text, {"--namespace=a b"}, {"'a b'"});
  expectRefusal(text, {"--nvcc=/nonexistent"}, {"/nonexistent"});
  expectRefusal(text, {"--no-such-option"}, {"--no-such-option"});
  expectRefusal(text, {"-o", "k.h"}, {".cpp"});
  expectRefusal(text, {"second.cu"}, {"one"});
}

TEST_F(Embed, MakesPtxWithMathWhereThereIsNoToolkit) {
  const Words options{"--platforms=cuda", "--no-toolkit"};
  expectRefusal("__global__ void k() {\n cudaGridDependencySynchronize(); }", options,
                {"cu:2", "no CUDA toolkit", "cudaGridDependencySynchronize"});
  std::string code =
      embedAndRead("__global__ void k(double *p) { *p = tgamma(*p); __threadfence(); "
                   "printf(\"%g\", *p); }",
                   options, "out/k.cpp");
  for (std::size_t at = 0; (at = code.find("\"\n\"")) != std::string::npos;)
    code.erase(at, 3);
  EXPECT_TRUE(has(code, {".target sm_75", "fma.rn.f64", "membar.sys", "vprintf"}));
}

TEST_F(Embed, NvccMustFindTheSameLayouts) {
  if (std::string_view(NVCC).empty())
    GTEST_SKIP() << "there is no nvcc";
  folder.write("a.h", "struct S {\n#ifndef __clang__\nint added;\n#endif\nint moved; };");
  expectRefusal("#include \"a.h\"\n__global__ void k(S) {}", {"--platforms=cuda", withNvcc},
                {"field moved of S"});
}

TEST_F(Embed, HeaderServesEveryArchitectureThatNvccBuilds) {
  if (std::string_view(NVCC).empty())
    GTEST_SKIP() << "there is no nvcc";
  EXPECT_TRUE(
      has(embedAndRead("__global__ void k(int *p) {\n#if __CUDA_ARCH__ >= 800\n"
                       "extern __shared__ int s[]; *p = s[1];\n#endif\n}",
                       {"--platforms=cuda", withNvcc, "-gencode=arch=compute_75,code=compute_75",
                        "-gencode=arch=compute_80,code=compute_80"}),
          {"SharedDeviceMemory<int>"}));
}

TEST_F(Embed, EditorsAndPlainNvccReadKernelFilesWithTheHeader) {
  std::string all = "#include <streamexecutor/DeviceCode.h>\n";
  for (const char *name : {"Integers", "Loops", "Reductions", "Tiles"})
    all += "namespace " + std::string(name) + " {\n#include \"" ROOT "/benchmarks/kernels/" + name +
           ".cu\"\n}\n";
  all += "#if __has_include(<curand_kernel.h>)\n#include <curand_kernel.h>\n#endif\n";
  all += "#include <algorithm>\nusing namespace std;\n"
         "__global__ void k(SE_GLOBAL float2 *p) { *p = make_float2(min(1, 2), max(1, 2.0F)); }";
  for (const Words &options : {Words{}, Words{PLAIN_HEADERS}}) {
    const kit::Outcome outcome = checkSyntax(folder.write("all.cu", all), options);
    EXPECT_EQ(outcome.status, 0) << outcome.log;
  }
  if (std::string_view(NVCC).empty())
    return;
  const kit::Outcome nvcc =
      run({NVCC, "-ptx", "-o", at("k.ptx"), withHeaders,
           folder.write("k.cu", "#include <streamexecutor/DeviceCode.h>\n"
                                "__global__ void k(SE_GLOBAL int *p) { *p = threadIdx.x; }")});
  EXPECT_EQ(nvcc.status, 0) << nvcc.log;
}

TEST_F(Embed, WrongArgumentShowsItsPositionAndBothTypesFirst) {
  const std::string log = checkSyntax(folder.write("main.cpp", R"(#include <streamexecutor/Stream.h>
        struct Wanted {}; struct Given {};
        void f(streamexecutor::Stream &s, streamexecutor::Kernel<int, int, Wanted> k) {
          s.thenLaunch(1, 1, k, 1, 2, Given());
        })"))
                              .log;
  std::istringstream lines(log);
  std::string first;
  while (std::getline(lines, first) && first.find(" from ") != std::string::npos) {
  }
  EXPECT_TRUE(has(first, {"Wanted", "Given"})) << log;
  EXPECT_TRUE(has(first, {"position = 3"}) || has(first, {"<3, "})) << log;
}

} // namespace
} // namespace streamexecutor::test
