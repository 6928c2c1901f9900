// Which compiler the host uses, and when.
#include "CompilerTest.h"

#include <filesystem>
#include <fstream>

namespace streamexecutor::test {
namespace {

namespace fs = std::filesystem;

constexpr const char *toSystem = "went to the system's compiler, since ";

class Routes : public CompilerTest {
protected:
  /// What `k(int *)` leaves in its int, which starts as 5.
  int runK(const Module &module, int threads = 1) {
    const Memory<int> x = upload(std::vector{5});
    require(run(module, "k", threads, 1, x));
    return download(x)[0];
  }

  /// A path that is removed when the program ends.
  static fs::path getScratchPath(const char *name) {
    return fs::path(std::getenv("SE_CACHE_DIR")) / name;
  }

  /// A program that runs `commands`, and then se-compile.
  static std::string wrapSeCompile(const char *name, const std::string &commands) {
    const fs::path path = getScratchPath(name);
    std::ofstream(path) << "#!/bin/sh\n"
                        << commands << "\nexec '" << fs::absolute(findSeCompile()).native()
                        << "' \"$@\"\n";
    fs::permissions(path, fs::perms::owner_all);
    return path;
  }

  const Source doubles = Source::cuda("__global__ void k(int *x) { *x *= 2; }", "mine.cu");
};

std::vector<std::string> listHost() {
  for (const std::string &name : getSelectedDevices())
    if (name.starts_with("host"))
      return {"host"};
  return {};
}
INSTANTIATE_TEST_SUITE_P(, Routes, testing::ValuesIn(listHost()), nameAfterDevice);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Routes);

TEST_P(Routes, ACrashOrALimitInTheFrontEndIsAnError) {
  const auto compileWith = [&](const std::string &text, const char *option) {
    return device.compile(Source::cuda(text, "mine.cu").addOption(option)).takeError();
  };
  // The system's compiler would take this.
  SE_EXPECT_ERROR(compileWith("#pragma clang __debug crash\n", ""), CompileFailed, "mine.cu",
                  "front end crashed");
  const char *bomb = "#define A(x) x x x x x x x x x x\nA(A(A(A(A(A(A(A(A(A(A(;)))))))))))";
  SE_EXPECT_ERROR(compileWith(bomb, "--memory-limit=128"), CompileFailed,
                  "memory limit of 128 MiB");
  const char *runaway = R"(
      template <int depth, long path>
      constexpr long tree = tree<depth - 1, 2 * path> + tree<depth - 1, 2 * path + 1>;
      template <long path> constexpr long tree<0, path> = 1;
      long leaves = tree<50, 0>;)";
  SE_EXPECT_ERROR(compileWith(runaway, "--time-limit=1"), CompileFailed, "time limit of 1 s");
}

TEST_P(Routes, TheLogSaysHowEachKernelRuns) {
  compile(Source::cuda("__global__ void plain() {}\n"
                       "__global__ void spins(volatile int *x) { while (*x) {} }",
                       "mine.cu"));
  SE_EXPECT_LOGGED(log, "'mine.cu' went to se-compile");
  SE_EXPECT_LOGGED(log, "kernel 'plain' runs a warp as a vector");
  SE_EXPECT_LOGGED(log, "kernel 'spins' runs a thread at a time, since a loop waits for another "
                        "thread, at mine.cu:2");
}

TEST_P(Routes, TheLogSaysWhyTheSystemsCompilerWasUsed) {
  const char *text = "__global__ void k(int *x) { *x = sizeof(long double) > 8; }";
  EXPECT_EQ(runK(compile(Source::cuda(text, "mine.cu"), toSystem)), 1);
  SE_EXPECT_LOGGED(log, "since se-compile gave: mine.cu:1:46: error: there is no long double");
  compile(Source(doubles).addOption("-G"), "since it has the option -g");
  const ScopedVariable chosen("SE_HOST_CXX", "c++");
  compile(doubles, "since SE_HOST_CXX is set");
}

TEST_P(Routes, TheStandardLibrarysHeadersGoToSeCompile) {
  EXPECT_EQ(runK(compile(Source::cuda(R"(
      #include <algorithm>
      #include <array>
      #include <cmath>
      #include <limits>
      #include <vector>
      __global__ void k(int *x) {
        const std::array<int, 2> both{*x, std::numeric_limits<char>::digits};
        assert(!std::isnan(std::exp(1.0F * *x)));
        *x = std::max(both[0], both[1]) + std::sqrt(5.0F * *x);
      })"))),
            std::numeric_limits<char>::digits + 5);
}

TEST_P(Routes, TheUsersMacrosDoNotReachTheDeviceLibrary) {
  const Source source = Source::cuda("#include <cooperative_groups.h>\n"
                                     "__global__ void k(T *x) { *x = A; }")
                            .define("T", "int")
                            .define("A", 9);
  EXPECT_EQ(runK(compile(source)), 9);
  // With this option the library is not precompiled.
  EXPECT_EQ(runK(compile(Source(source).addOption("-std=c++20"))), 9);
}

TEST_P(Routes, AFunctionOfTheCLibraryCanBeAValue) {
  EXPECT_EQ(runK(compile(Source::cuda(R"(
      __device__ float (*roundings[])(float) = {floorf, ceilf};
      __global__ void k(int *x) { *x = roundings[*x % 2](*x / 2.0F); })"))),
            3);
}

TEST_P(Routes, ComplexFloatsReachTheCLibraryWhole) {
  const std::string start = "__global__ void k(int *x) { float _Complex z = {1.0F * *x, 12};";
  EXPECT_EQ(runK(compile(Source::cuda(start + "float _Complex i = {0, *x - 4.0F};"
                                              "*x = __imag__(z / i); }"))),
            -5);
  EXPECT_EQ(runK(compile(Source::cuda(start + "*x = __builtin_cabsf(z); }"), toSystem)), 13);
}

TEST_P(Routes, ObjectsOfBothCompilersLink) {
  const Source kernel = Source::cuda("__device__ int f(int);\n"
                                     "__global__ void k(int *x) { *x = f(*x); }");
  const Source function = Source::cuda("__device__ int f(int x) { return x + blockDim.x; }");
  const auto link = [&](const Source &second) {
    Module module;
    log = readLog([&] {
      module = take(
          device.link({take(device.compileObject(kernel)), take(device.compileObject(second))}));
    });
    return module;
  };
  EXPECT_EQ(runK(link(function)), 6);
  SE_EXPECT_LOGGED(log, "linking went to se-compile");
  SE_EXPECT_LOGGED(log, "kernel 'k' runs a warp as a vector");
  EXPECT_EQ(runK(link(Source(function).addOption("-G"))), 6);
  SE_EXPECT_LOGGED(log, "linking went to the system's compiler, since object 2 did");
}

TEST_P(Routes, SeCompileNeedsNoOtherProgram) {
  const ScopedVariable path("PATH", "/nonexistent"), shapes("SE_HOST_SHAPES", "wait");
  const Source source = Source::cuda("#include <cmath>\n"
                                     "__global__ void k(int *x) { *x = std::exp(1.0F * *x); }");
  EXPECT_EQ(runK(compile(source)), 148);
  SE_EXPECT_LOGGED(log, "built for blocks of 1x1x1");
  // Debug information is given up, but an error is still the source's own.
  EXPECT_EQ(runK(compile(Source(doubles).addOption("-G"))), 10);
  SE_EXPECT_ERROR(device.compile(Source::cuda("\nint x = typo;", "mine.cu")), CompileFailed,
                  "mine.cu:2", "typo");
}

TEST_P(Routes, WithNeitherCompilerTheErrorSaysWhatToInstall) {
  // A copy of the library has no se-compile beside it.
  const fs::path folder = getScratchPath("alone/lib"), library = SE_LIBRARY;
  fs::create_directories(folder);
  fs::copy_file(library, folder / library.filename(), fs::copy_options::skip_existing);
  const char *others = std::getenv("LD_LIBRARY_PATH");
  const ScopedVariable libraries("LD_LIBRARY_PATH", folder.string() + ':' + (others ? others : "")),
      path("PATH", "/nonexistent"),
      plugins("SE_PLUGIN_PATH", library.parent_path() / "streamexecutor");
  const auto report = [&] {
    unsetenv("SE_COMPILER");
    const Error error = device.compile(doubles).takeError();
    std::fputs(error.getMessage().c_str(), stderr);
    std::_Exit(error.getCode() == ErrorCode::Unavailable ? 0 : 1);
  };
  EXPECT_EXIT(report(), testing::ExitedWithCode(0),
              "needs a compiler.*no se-compile at.*libclang-19-dev.*SE_COMPILER.*C\\+\\+ compiler");
}

TEST_P(Routes, AVariableChoosesTheSeCompile) {
  const ScopedVariable chosen("SE_COMPILER", wrapSeCompile("defines", "set -- \"$@\" -DCHOSEN=7"));
  EXPECT_EQ(runK(compile(Source::cuda("__global__ void k(int *x) { *x = CHOSEN; }"))), 7);
}

TEST_P(Routes, AProgramThatIsNotSeCompileIsNamed) {
  const ScopedVariable chosen("SE_COMPILER", wrapSeCompile("impostor", "echo hello; exit")),
      path("PATH", "/nonexistent");
  SE_EXPECT_ERROR(device.compile(doubles), CompileFailed, "impostor", "is not the se-compile");
}

TEST_P(Routes, CodeForOneShapeIsCachedAndGivesTheSameBits) {
  const Source source = Source::cuda(R"(
      __device__ int calls;
      __global__ void k(float *out) {
        const int i = blockIdx.x * blockDim.x + threadIdx.x;
        out[i] = sinf(i * 0.37F) * i + expf(-0.01F * i) / 3;
        atomicAdd(&calls, 1);
      })");
  const auto compute = [&](const char *mode) {
    const ScopedVariable shapes("SE_HOST_SHAPES", mode);
    const Module module = compile(source);
    // There are enough blocks for the form that runs a thread at a time to be tried.
    const Memory<float> out = allocate<float>(48 * 1000);
    require(run(module, "k", 48, 1000, out));
    EXPECT_EQ(download(take(module.getGlobal<int>("calls"))), std::vector{48 * 1000});
    return download(out);
  };
  const std::vector<float> anyShape = compute("0");
  EXPECT_PRED_FORMAT2(testing::IsNotSubstring, "for blocks of", log);
  EXPECT_EQ(compute("wait"), anyShape);
  SE_EXPECT_LOGGED(log, "built for blocks of 48x1x1");
  EXPECT_EQ(compute("wait"), anyShape);
  SE_EXPECT_LOGGED(log, "taken from the cache for blocks of 48x1x1");
}

TEST_P(Routes, AnUnknownModeForShapesIsAnError) {
  const ScopedVariable shapes("SE_HOST_SHAPES", "often");
  SE_EXPECT_ERROR(device.compile(doubles), InvalidArgument, "SE_HOST_SHAPES", "often");
}

TEST_P(Routes, LaunchesGoOnWhileCodeForTheirShapeIsCompiled) {
  // The compile lasts until the test removes this file, or else for a minute.
  const fs::path held = getScratchPath("held");
  const std::string commands = "held='" + held.native() + R"('
      case "$*" in *--specialize*)
        touch "$held"
        for _ in $(seq 600); do [ -e "$held" ] && sleep 0.1; done
        rm "$held" && touch "$held.expired"
        exit 1
      esac)";
  const ScopedVariable chosen("SE_COMPILER", wrapSeCompile("slow", commands)),
      shapes("SE_HOST_SHAPES", "");
  const Module module = compile(Source::cuda("__global__ void k(int *x) { atomicAdd(x, 1); }"));
  const fs::path expired = getScratchPath("held.expired");
  for (int launches = 0; !fs::exists(held) && !fs::exists(expired); ++launches) {
    ASSERT_LT(launches, 1'000'000) << "code for the shape was never asked for";
    ASSERT_EQ(runK(module, 64), 69);
  }
  EXPECT_EQ(runK(module, 64), 69);
  EXPECT_TRUE(fs::remove(held)) << "a launch waited for the compiler";
}

} // namespace
} // namespace streamexecutor::test
