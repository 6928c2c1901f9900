// CUDA C++ on the host, with each compiler: plain loops against OpenMP, and the cost of a barrier.
#include "Host.h"

#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>

namespace streamexecutor::bench {
namespace {

constexpr const char *saxpyText = R"(
  __global__ void saxpy(float a, const float *x, float *y, INDEX n) {
    const INDEX i = (INDEX)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
      y[i] += a * x[i];
  })";

constexpr const char *barrierText = R"(
  __global__ void pass(int *out, int turns) {
    __shared__ int room[2][1024];
    int value = threadIdx.x;
    for (int turn = 0; turn < turns; ++turn) {
      room[turn & 1][threadIdx.x] = value + 1;
      __syncthreads();
      value = room[turn & 1][threadIdx.x ^ 1];
    }
    out[threadIdx.x] = value;
  })";

/// Gives nothing, and skips the comparison, if this machine lacks the compiler.
template <typename KernelT>
Expected<KernelT> build(Comparison &comparison, const Device &device, const std::string &compiler,
                        const Source &source, const char *name) {
  setenv("SE_HOST_CXX", compiler.c_str(), 1);
  const Expected<Module> module = device.compile(source);
  if (module.takeError().getCode() != ErrorCode::Unavailable)
    return getOrDie(module).getKernel<KernelT>(name);
  comparison.skip("there is no " + compiler);
  return module.takeError();
}

template <typename Index>
void compareLoops(Comparison &comparison, const std::string &compiler, int log2Count,
                  int log2Work = 26) {
  const std::string library = std::filesystem::read_symlink("/proc/self/exe").parent_path() /
                              ("../lib/libse_openmp_" + compiler + ".so");
  // LLVM's idle threads would otherwise spin for 200 ms, through all of the other side's sample.
  setenv("KMP_BLOCKTIME", "5", 0);
  void *handle = dlopen(library.c_str(), RTLD_NOW | RTLD_DEEPBIND);
  if (!handle)
    return comparison.skip("there is no OpenMP for " + compiler);
  auto *loop = reinterpret_cast<void (*)(float, const float *, float *, std::size_t)>(
      dlsym(handle, "runOpenMpSaxpy"));

  const int steps = std::max(3, 1 << (log2Work - log2Count));
  Saxpy data(std::size_t{1} << log2Count);
  const auto kernel = build<Kernel<float, Floats, Floats, Index>>(
      comparison, data.device, compiler,
      Source::cuda(saxpyText).define("INDEX", sizeof(Index) == 4 ? "int" : "size_t"), "saxpy");
  if (!kernel)
    return;
  data.describe(comparison, steps);
  comparison.setBytes(12.0 * data.count);
  comparison.ours([&] { data.run(*kernel, steps); });
  comparison.baseline(
      "OpenMP",
      [&, x = data.getX(), y = data.getY()] {
        for (int step = 0; step < steps; ++step)
          loop(Saxpy::a, x, y, data.count);
      },
      speedAtLeast(0.9));
  comparison.run();
}

/// One block runs on one core.
void timeBarriers(Comparison &comparison, const std::string &compiler, int threads) {
  constexpr int turns = 400;
  const Device device = getOrDie(PlatformManager::getDevice("host"));
  const auto kernel = build<Kernel<GlobalDeviceMemory<int>, int>>(
      comparison, device, compiler, Source::cuda(barrierText), "pass");
  if (!kernel)
    return;
  Stream stream = getOrDie(device.createStream());
  auto out = getOrDie(device.allocateDeviceMemory<int>(threads));
  comparison.setOperations(turns * threads);
  comparison.setTimeLimit(std::chrono::nanoseconds(25));
  comparison.prepare([&] { dieIfError(stream.thenFill(out, 0).blockHostUntilDone()); });
  comparison.ours(
      [&] { dieIfError(stream.thenLaunch(threads, 1, *kernel, out, turns).blockHostUntilDone()); });
  comparison.check([&] {
    const int *values = getOrDie(out.getDevicePointer());
    return std::all_of(values, values + threads,
                       [&](const int &v) { return v == &v - values + turns; });
  });
  comparison.run();
}

[[maybe_unused]] const bool added = [] {
  for (const std::string compiler : {"g++", "clang++"}) {
    for (const int size : {12, 16, 20, 25}) {
      const std::string name = "host/cuda-loop/" + compiler + "/2^" + std::to_string(size);
      addComparison(name + "/int", [=](Comparison &c) { compareLoops<int>(c, compiler, size); });
      addComparison(name + "/size_t",
                    [=](Comparison &c) { compareLoops<std::size_t>(c, compiler, size); });
    }
    // Samples long enough that waking the cores counts for little.
    addComparison("host/cuda-loop/" + compiler + "/2^20/sustained",
                  [=](Comparison &c) { compareLoops<int>(c, compiler, 20, 30); });
    for (const int threads : {64, 256, 1024})
      addComparison("host/barrier/" + compiler + "/" + std::to_string(threads),
                    [=](Comparison &c) { timeBarriers(c, compiler, threads); });
  }
  return true;
}();

} // namespace
} // namespace streamexecutor::bench
