// A kernel that applies a table of functions in turn. Another table needs no compile.
#include <streamexecutor/StreamExecutor.h>

#include <cstdio>
#include <string>
#include <vector>

namespace se = streamexecutor;
using Step = float(float);
using Apply = se::Kernel<se::FunctionTable<Step>, int, float, se::GlobalDeviceMemory<float>>;

constexpr char text[] = R"(
  SE_FUNCTION_TYPE(Step, float, float);
  __device__ float increment(float x) { return x + 1; }
  __device__ float twice(float x) { return x * 2; }

  __global__ void apply(const Step *steps, int count, float x, float *trail) {
    for (int i = 0; i < count; ++i)
      trail[i] = x = SE_CALL(Step, steps[i], x);
  })";

int main() {
  const se::Device device = se::getOrDie(se::PlatformManager::getDefaultDevice());
  const se::Module module = se::getOrDie(device.compile(
      se::Source::cuda(text).exportFunction<Step>("increment").exportFunction<Step>("twice")));
  const Apply apply = se::getOrDie(module.getKernel<Apply>("apply"));
  se::Stream stream = se::getOrDie(device.createStream());
  auto memory = se::getOrDie(device.allocateDeviceMemory<float>(2));

  const auto run = [&](const char *first, const char *second) {
    const auto table = se::getOrDie(module.createFunctionTable<Step>({first, second}));
    std::vector<float> trail(table.size());
    stream.thenLaunch(1, 1, apply, table, table.size(), 1, memory).thenCopyD2H(memory, trail);
    se::dieIfError(stream.blockHostUntilDone());
    std::printf("%s, then %s: 1 -> %g -> %g\n", first, second, trail[0], trail[1]);
    return trail;
  };
  const bool right = run("increment", "twice") == std::vector<float>{2, 4} &&
                     run("twice", "increment") == std::vector<float>{2, 3};
  return right ? 0 : 1;
}
