#include "HostTest.h"

#include <sys/resource.h>

#include <csignal>
#include <filesystem>

namespace streamexecutor::test {
namespace {

SE_HOST_SUITE(HostCompiler);

const Source empty = Source::cuda("__global__ void k() {}");

Expected<Module> compileUnderLimit(const Device &device, const Source &source, rlim_t fileBytes) {
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{fileBytes, usual.rlim_max};
  setrlimit(RLIMIT_FSIZE, &small);
  Expected<Module> module = device.compile(source);
  setrlimit(RLIMIT_FSIZE, &usual);
  return module;
}

TEST_P(HostCompiler, ALimitOnFileSizeIsAnErrorThatSpoilsNothing) {
  const Source source = Source::cuda("__device__ int table[1 << 20] = {42};\n"
                                     "__global__ void k(int *x) { *x = table[0]; }");
  // The first limit stops the platform's own files, and the second the compiler's output.
  SE_EXPECT_ERROR(compileUnderLimit(device, source, 100), Unavailable, "File too large");
  SE_EXPECT_ERROR(compileUnderLimit(device, source, 1 << 20), CompileFailed, "File too large");
  const auto x = allocate<int>(1);
  stream.thenLaunch(1, 1, take(take(device.compile(source)).getKernel<Kernel<Memory<int>>>("k")),
                    x);
  EXPECT_EQ(download(x), std::vector{42});
  // Now it is in the cache, and is loaded through a file in memory.
  SE_EXPECT_ERROR(compileUnderLimit(device, source, 1 << 20), CompileFailed, "File too large");

  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
  EXPECT_EQ(sigismember(&blocked, SIGXFSZ), 0);
}

TEST_P(HostCompiler, NamesWhatACpuCannotRunAndItsLine) {
  const std::pair<const char *, const char *> cases[] = {
      {"__global__ void k(int x) { asm volatile(\"wgmma.fence;\"); }", "wgmma.fence"},
      {"__global__ void k(float *x) { *x = tex2D<float>(0, 0, 0); }", "tex2D"},
      {"__global__ void k() { k<<<1, 1>>>(); }", "<<<"},
      {"__global__ void k() { nvcuda::wmma::mma_sync(); }", "tensor-core"},
      {"__global__ void __cluster_dims__(2) k() {}", "clusters"}};
  for (const auto &[text, construct] : cases)
    SE_EXPECT_ERROR(device.compile(Source::cuda(std::string("\n\n") + text + "\n", "mine.cu")),
                    Unsupported, "mine.cu:3", construct);
  SE_EXPECT_ERROR(
      device.compile(Source::cuda("#include <cooperative_groups.h>\n"
                                  "__global__ void k() { cooperative_groups::this_grid().sync(); }",
                                  "mine.cu")),
      Unsupported, "mine.cu:2", "across the grid");
}

TEST_P(HostCompiler, TheSystemsRefusesCodeThatNeedsLockstep) {
  const ScopedVariable chosen("SE_HOST_CXX", "c++");
  for (const std::string body :
       {"s[t] += s[t + 2]; s[t] += s[t + 1];", "s[t] += s[t + 32]; s[t] += s[t + 16];",
        "for (int i = 16; i; i /= 2) if (t < i) s[t] += s[t + i]; __syncthreads();",
        "int i = 16; do { i /= 2; s[t] += s[t + i]; } while (i); __syncthreads();"})
    SE_EXPECT_ERROR(device.compile(Source::cuda(
                        "\n\n__device__ void f(volatile int *s, int t) {" + body + "}", "mine.cu")),
                    Unsupported, "mine.cu:3", "__syncwarp", "se-compile");
}

TEST_P(HostCompiler, TheSystemsRefusesInlinePtx) {
  const ScopedVariable chosen("SE_HOST_CXX", "c++");
  SE_EXPECT_ERROR(
      device.compile(Source::cuda("\n__global__ void k() { asm(\"trap;\"); }", "mine.cu")),
      Unsupported, "mine.cu:2", "inline PTX", "se-compile");
}

TEST_P(HostCompiler, AcceptsWhatOnlyLooksUnsupported) {
  const ScopedVariable chosen("SE_HOST_CXX", "c++");
  SE_EXPECT_OK(device.compile(Source::cuda(R"cuda(
      #ifndef __SE_HOST__
      __device__ void f() { asm("trap;"); }
      #endif
      __global__ void k(volatile int *s, int texture, int t) { // asm("trap;")
        asm volatile("" ::: "memory");
        s[t] = s[t] + (texture < 2) + sizeof("tex2D(");
        s[t] += s[t + 1];
        __syncwarp();
        s[t] += s[t + 32];
        for (int i = 1; i < t; ++i)
          s[0] += s[i];
        for (int i = 16; i; i /= 2) {
          __syncwarp();
          s[t] += s[t + i];
        }
        __syncwarp();
      })cuda")));
}

TEST_P(HostCompiler, TakesNvccsOptions) {
  Source source = Source::cuda(R"(
      __global__ void k(float *x) { x[0] = x[0] * x[0] - x[1]; x[1] = PASSED; })");
  source.addOption("-std=c++11 --use_fast_math -arch sm_90 --maxrregcount=32 -lineinfo")
      .addOption("-Xptxas -v --fmad=false -Xcompiler -O2,-DPASSED=7");
  const auto kernel = take(take(device.compile(source)).getKernel<Kernel<Memory<float>>>("k"));
  // A fused multiply-add would leave 2^-46.
  auto values = upload(std::vector{1 + 0x1p-23F, 1 + 0x1p-22F});
  stream.thenLaunch(1, 1, kernel, values);
  EXPECT_EQ(download(values), (std::vector{0.0F, 7.0F}));
  SE_EXPECT_ERROR(device.compile(Source(empty).addOption("--nonsense")), CompileFailed, "nonsense");
}

TEST_P(HostCompiler, GivesEachLoadOfOneSourceItsOwnVariables) {
  const Source source = Source::cuda("__device__ int value = 1;");
  const auto first = take(take(device.compile(source)).getGlobal<int>("value"));
  stream.thenFill(first, 2);
  const auto second = take(take(device.compile(source)).getGlobal<int>("value"));
  EXPECT_EQ(download(first), std::vector{2});
  EXPECT_EQ(download(second), std::vector{1});
}

TEST_P(HostCompiler, IsNotNeededForHostKernels) {
  const ScopedVariable chosen("SE_HOST_CXX", ""), own("SE_COMPILER", "/nonexistent");
  SE_EXPECT_ERROR(device.compile(empty), Unavailable, "SE_COMPILER", "/nonexistent");
  auto memory = allocate<int>(1);
  stream.thenLaunch(1, 1, createKernel<Memory<int>>([](const HostThread &, int *x) { *x = 3; }),
                    memory);
  EXPECT_EQ(download(memory), std::vector{3});
}

TEST_P(HostCompiler, IsOneProgramAndNoShellCommand) {
  {
    const ScopedVariable chosen("SE_HOST_CXX", "c++ -O2");
    SE_EXPECT_ERROR(device.compile(empty), Unavailable, "'c++ -O2'");
  }
  const ScopedVariable chosen("SE_HOST_CXX", "true");
  SE_EXPECT_ERROR(device.compile(empty), CompileFailed, "made nothing");
}

TEST_P(HostCompiler, IsNotALinkToCcache) {
  const std::filesystem::path folder = testing::TempDir() + "se-ccache" + std::to_string(getpid());
  std::filesystem::create_directory(folder);
  std::filesystem::copy_file("/bin/sh", folder / "ccache");
  std::filesystem::create_symlink("ccache", folder / "c++");
  const ScopedVariable path("PATH", folder), chosen("SE_HOST_CXX", "");
  SE_EXPECT_ERROR(device.compile(Source(empty).addOption("-fsanitize=undefined")), Unavailable,
                  "C++ compiler");
  std::filesystem::remove_all(folder);
}

TEST_P(HostCompiler, LeavesNothingInATemporaryFolderOfAnyName) {
  const std::filesystem::path folder = testing::TempDir() + "se höst $" + std::to_string(getpid());
  const ScopedVariable temporary("TMPDIR", folder), chosen("SE_HOST_CXX", "c++");
  const Source source = Source::cuda("__global__ void tidy() {}");
  SE_EXPECT_ERROR(device.compile(source), Unavailable, folder.native());
  std::filesystem::create_directory(folder);
  SE_EXPECT_OK(device.compile(source));
  SE_EXPECT_ERROR(device.compile(Source::cuda("\nnonsense", "mine.cu")), CompileFailed,
                  "mine.cu:2");
  EXPECT_TRUE(std::filesystem::remove(folder));
}

#ifndef SE_SANITIZED
TEST_P(HostCompiler, RefusesASanitizerThatTheProgramLacks) {
  SE_EXPECT_ERROR(device.compile(Source(empty).addOption("-fsanitize=undefined,address")),
                  InvalidArgument, "-fsanitize=address");
}
#endif

} // namespace
} // namespace streamexecutor::test
