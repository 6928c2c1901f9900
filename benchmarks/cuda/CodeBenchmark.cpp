// Code compiled at run time: what its checks cost to compile, and how fast its calls run.
#include "Gpu.h"
#include "Runtime.h"
#include "cuda/compiler/Compiler.h"

#include <nvrtc.h>

namespace streamexecutor::bench {
namespace {

constexpr std::string_view tableSource =
#include "Table.cuh.inc"
    ;

void compareTableCalls(Comparison &c, const Gpu &gpu) {
  using Transform = unsigned(unsigned);
  using Results = GlobalDeviceMemory<unsigned>;
  using Apply = Kernel<GlobalDeviceMemory<const FunctionPointer<Transform>>, Results, unsigned>;
  constexpr unsigned blocks = 1024, threads = 256, rounds = 3000;
  const Module module = getOrDie(gpu.device.compile(Source::cuda(tableSource)
                                                        .exportFunction<Transform>("addSeven")
                                                        .exportFunction<Transform>("triple")
                                                        .exportFunction<Transform>("mix")));
  const auto apply = getOrDie(module.getKernel<Apply>("applyAll"));
  const auto table = getOrDie(module.createFunctionTable<Transform>({"addSeven", "triple", "mix"}));
  const Results results = getOrDie(gpu.device.allocateDeviceMemory<unsigned>(blocks * threads));
  unsigned *const address = getOrDie(results.getDevicePointer());
  Lane lane(gpu);

  unsigned expected = blocks * threads - 1;
  for (unsigned round = 0; round < rounds; round += 3) {
    expected = (expected + 7) * 3;
    expected ^= expected >> 5;
  }
  c.prepare([&] { dieIfError(lane.stream.thenFill(results, 0).blockHostUntilDone()); });
  c.check([&] {
    std::vector<unsigned> values(blocks * threads);
    return !gpu.device.synchronousCopyD2H(results, values) && values.back() == expected;
  });
  c.ours([&] {
    lane.stream.thenLaunch(threads, blocks, apply, table, results, rounds);
    lane.wait();
  });
  const auto nvcc = [&] {
    launchTableWithChevrons(lane.rawStream, blocks, threads, address, rounds);
    lane.waitRaw();
  };
  c.baseline("nvcc", nvcc, timeAtMost(1.05));
  c.run();
}

[[maybe_unused]] const bool added = addOnGpu("functions/table-call", compareTableCalls);

// Needs no GPU. NVRTC's own cache is off on both sides.
SE_COMPARISON("cuda/compile/with-signatures", c) {
  const cuda::Toolkit toolkit = cuda::Toolkit::find(SE_CUDA_MAJOR);
  auto library = cuda::ToolkitLibrary::open(toolkit.nvrtc, "NVRTC");
  if (!library)
    return c.skip(library.takeError().getMessage());
  decltype(&nvrtcCreateProgram) create = nullptr;
  decltype(&nvrtcCompileProgram) compile = nullptr;
  decltype(&nvrtcDestroyProgram) destroy = nullptr;
  library->bind(create, "nvrtcCreateProgram");
  library->bind(compile, "nvrtcCompileProgram");
  library->bind(destroy, "nvrtcDestroyProgram");

  constexpr std::string_view text = R"(
    extern "C" __global__ void saxpy(float a, const float *x, float *y, unsigned count) {
      const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i < count)
        y[i] += a * x[i];
    })";
  SeSource source{};
  source.text = text.data();
  source.textBytes = text.size();
  const cuda::Compiler compiler(toolkit, 90);
  bool compiled = false;
  c.check([&] { return std::exchange(compiled, false); });
  c.ours([&] { compiled = static_cast<bool>(compiler.compile(source)); });
  const auto bare = [&] {
    const char *const options[] = {"-arch=sm_90", "--no-cache"};
    nvrtcProgram program = nullptr;
    create(&program, text.data(), "saxpy.cu", 0, nullptr, nullptr);
    compiled = compile(program, CUDA_VERSION >= 12090 ? 2 : 1, options) == NVRTC_SUCCESS;
    destroy(&program);
  };
  c.baseline("NVRTC", bare, timeAtMost(1.3));
  c.run();
}

} // namespace
} // namespace streamexecutor::bench
