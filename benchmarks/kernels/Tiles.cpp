// Data and references for Tiles.cu and Tiles.cl.
#include "Case.h"
#include "Launch.h"
#include "Product.h"
#include "Random.h"

#include <streamexecutor/VectorTypes.h>

#include <cmath>

namespace streamexecutor::bench {
namespace {

void transpose(Launch &launch) {
  const int width = 2048, height = 1024 * launch.getScale();
  const std::vector<float> in = Random().makeFloats(width * height, 1, 2);
  std::vector<float> out(in.size());
  for (int y = 0; y < height; ++y)
    for (int x = 0; x < width; ++x)
      out[x * height + y] = in[y * width + x];
  launch.bind({32, 8}, {width / 32, height / 32}, launch.input(in), launch.output(out), width,
              height);
}

void tiledProduct(Launch &launch) { setUpProduct(launch, launch.getScale() > 1 ? 1024 : 512, 16); }

void registerProduct(Launch &launch) {
  setUpProduct(launch, launch.getScale() > 1 ? 1024 : 512, 64);
}

void nbody(Launch &launch) {
  constexpr int n = 4096;
  const std::vector<float> values = Random().makeFloats(4 * n, 1, 5);
  std::vector<float4> bodies(n), pulls(n);
  for (int i = 0; i < n; ++i)
    bodies[i] = {values[4 * i], values[4 * i + 1], values[4 * i + 2], values[4 * i + 3]};
  for (int i = 0; i < n; ++i) {
    for (const float4 &other : bodies) {
      const float x = other.x - bodies[i].x, y = other.y - bodies[i].y, z = other.z - bodies[i].z;
      const float square = x * x + y * y + z * z + 0.01F;
      const float factor = other.w / (square * std::sqrt(square));
      pulls[i] = {pulls[i].x + x * factor, pulls[i].y + y * factor, pulls[i].z + z * factor, 0};
    }
  }
  launch.bind(256, n / 256, launch.input(bodies), launch.output(pulls), n);
}

void convolve(Launch &launch) {
  const int width = 1920, height = 1080 * launch.getScale(), radius = 2, taps = 2 * radius + 1;
  Random random;
  const std::vector<float> in = random.makeFloats(width * height, 0, 1);
  const std::vector<float> filter = random.makeFloats(taps * taps, -1, 1);
  std::vector<float> out(in.size());
  for (int y = 0; y < height; ++y)
    for (int j = -radius; j <= radius; ++j)
      for (int i = -radius; i <= radius; ++i)
        for (int x = 0; x < width; ++x)
          if (x + i >= 0 && x + i < width && y + j >= 0 && y + j < height)
            out[y * width + x] +=
                filter[(j + radius) * taps + i + radius] * in[(y + j) * width + x + i];
  launch.bind({16, 16}, {(width + 15) / 16, (height + 15) / 16}, launch.input(in),
              launch.input(filter), launch.output(out), width, height);
}

constexpr Case cases[] = {{"transpose", transpose},
                          {"tiledProduct", tiledProduct},
                          {"registerProduct", registerProduct},
                          {"nbody", nbody},
                          {"convolve", convolve}};

constexpr std::string_view cudaText =
#include "Tiles.cu.inc"
    ;
constexpr std::string_view openCLText =
#include "Tiles.cl.inc"
    ;

} // namespace

constinit const Family tiles{cudaText, openCLText, cases};

} // namespace streamexecutor::bench
