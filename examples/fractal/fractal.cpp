// Draws an iterated-function fractal. Its last transform comes from the command line, and is
// compiled alone and linked with the kernel, which the cache keeps from run to run:
//
//     fractal "x * 0.7f - y * 0.4f" "x * 0.4f + y * 0.7f" picture.pgm
#include <streamexecutor/StreamExecutor.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <vector>

namespace se = streamexecutor;
using Transform = se::float2(float, float);
using Draw = se::Kernel<se::FunctionTable<Transform>, int, se::GlobalDeviceMemory<unsigned>>;

constexpr char kernelText[] = R"(
  SE_FUNCTION_TYPE(Transform, float2, float, float);
  __device__ float2 left(float x, float y) { return make_float2(x / 2 - 0.45f, y / 2 + 0.4f); }
  __device__ float2 right(float x, float y) { return make_float2(x / 2 + 0.45f, y / 2 + 0.4f); }
  __device__ float2 top(float x, float y) { return make_float2(x / 2, y / 2 - 0.4f); }

  __global__ void draw(const Transform *transforms, int count, unsigned *hits) {
    unsigned random = (blockIdx.x * blockDim.x + threadIdx.x) * 2654435761u;
    float2 p = make_float2(0.0f, 0.0f);
    for (int step = 0; step < 500; ++step) {
      random = random * 1664525u + 1013904223u;
      p = SE_CALL(Transform, transforms[(random >> 16) % count], p.x, p.y);
      if (step >= 20 && fabsf(p.x) < 0.999f && fabsf(p.y) < 0.999f)
        atomicAdd(&hits[(int)((p.y + 1) * SIDE / 2) * SIDE + (int)((p.x + 1) * SIDE / 2)], 1u);
    }
  })";

constexpr char transformText[] =
    "__device__ float2 custom(float x, float y) { return make_float2(NEW_X, NEW_Y); }";

int main(int argc, char **argv) {
  if (argc == 2 || argc > 4) {
    std::fprintf(stderr, "usage: %s [NEW_X NEW_Y [PICTURE.pgm]]\n", argv[0]);
    return 2;
  }
  const char *newX = argc > 2 ? argv[1] : "0.3f * sinf(2 * y)";
  const char *newY = argc > 2 ? argv[2] : "0.3f * x + 0.3f";
  const char *path = argc > 3 ? argv[3] : "fractal.pgm";
  const int side = 512;

  se::Source kernel = se::Source::cuda(kernelText).define("SIDE", side);
  for (const char *name : {"left", "right", "top"})
    kernel.exportFunction<Transform>(name);
  se::Source custom = se::Source::cuda(transformText, "command line");
  custom.define("NEW_X", newX).define("NEW_Y", newY).exportFunction<Transform>("custom");

  const se::Device device = se::getOrDie(se::PlatformManager::getDefaultDevice());
  const auto transform = device.compileObject(custom);
  if (!transform) {
    std::fprintf(stderr, "%s\n", transform.takeError().getMessage().c_str());
    return 1;
  }
  const se::Module module =
      se::getOrDie(device.link({se::getOrDie(device.compileObject(kernel)), *transform}));
  const Draw draw = se::getOrDie(module.getKernel<Draw>("draw"));
  const auto table =
      se::getOrDie(module.createFunctionTable<Transform>({"left", "right", "top", "custom"}));

  std::vector<unsigned> hits(side * side);
  auto memory = se::getOrDie(device.allocateDeviceMemory<unsigned>(hits.size()));
  se::Stream stream = se::getOrDie(device.createStream());
  stream.thenFill(memory, 0u)
      .thenLaunch(64, 128, draw, table, table.size(), memory)
      .thenCopyD2H(memory, hits);
  se::dieIfError(stream.blockHostUntilDone());

  const double brightest = std::log1p(std::max(std::ranges::max(hits), 1u));
  std::ofstream picture(path, std::ios::binary);
  picture << "P5 " << side << ' ' << side << " 255\n";
  for (const unsigned count : hits)
    picture.put(static_cast<char>(std::lround(255 * std::log1p(count) / brightest)));
  if (!picture.flush()) {
    std::perror(path);
    return 1;
  }
  // Only the default transform lights this stretch, which is in the triangle's hole.
  const auto middle = hits.begin() + side * 13 / 20 * side + side / 2;
  const bool usedCustom = std::count(middle - 60, middle + 60, 0u) != 120;
  std::printf("wrote %s on %s, with %td pixels lit\n", path, device.getInfo().id.c_str(),
              side * side - std::ranges::count(hits, 0u));
  return argc > 1 || usedCustom ? 0 : 1;
}
