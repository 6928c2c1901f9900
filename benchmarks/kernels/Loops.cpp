// Data and references for Loops.cu.
#include "Case.h"
#include "Launch.h"
#include "Product.h"
#include "Random.h"

#include <streamexecutor/VectorTypes.h>

#include <cmath>

namespace streamexecutor::bench {
namespace {

constexpr int block = 256;

constexpr int countBlocks(int threads) { return (threads + block - 1) / block; }

void setUpSaxpy(Launch &launch, int n, int blocks) {
  constexpr float a = 3;
  Random random;
  const std::vector<float> x = random.makeFloats(n, 1, 2), y = random.makeFloats(n, 1, 2);
  std::vector<float> result(n);
  for (int i = 0; i < n; ++i)
    result[i] = a * x[i] + y[i];
  launch.bind(block, blocks, a, launch.input(x), launch.update(y, result), n);
}

void saxpy(Launch &launch) {
  constexpr int n = 4'000'000;
  setUpSaxpy(launch, n, countBlocks(n));
}

void gridStride(Launch &launch) { setUpSaxpy(launch, 4'000'000, 512); }

void mandelbrot(Launch &launch) {
  constexpr int width = 768, height = 512, limit = 128;
  std::vector<int> steps(width * height);
  for (int row = 0; row < height; ++row) {
    for (int column = 0; column < width; ++column) {
      const float cx = 3.0F * column / width - 2, cy = 2.0F * row / height - 1;
      int &step = steps[row * width + column];
      for (float x = 0, y = 0; step < limit && x * x + y * y <= 4; ++step)
        y = 2 * std::exchange(x, x * x - y * y + cx) * y + cy;
    }
  }
  // Near the set's edge, a fused multiply-add changes the count.
  launch.bind({16, 16}, {width / 16, height / 16}, launch.output(steps, {.outliers = 0.002F}),
              width, height, limit);
}

void setUpXorshift(Launch &launch, int count, int steps, int threads, int blocks) {
  const std::vector<int> values = Random().makeInts(count, 1, 1 << 24);
  const std::vector<unsigned> seeds(values.begin(), values.end());
  std::vector<unsigned> states = seeds;
  for (int step = 0; step < steps; ++step) {
    for (unsigned &state : states) {
      state ^= state << 13;
      state ^= state >> 17;
      state ^= state << 5;
    }
  }
  launch.bind(threads, blocks, launch.input(seeds), launch.output(states), steps);
}

void oneBusyLane(Launch &launch) {
  constexpr int warps = 2048;
  setUpXorshift(launch, warps, 2000, block, countBlocks(32 * warps));
}

void oneThreadBlocks(Launch &launch) {
  constexpr int blocks = 1 << 18;
  setUpXorshift(launch, blocks, 8, 1, blocks);
}

void naiveProduct(Launch &launch) { setUpProduct(launch, 384, 16); }

void stencil(Launch &launch) {
  constexpr int width = 2000, height = 1500;
  const std::vector<float> in = Random().makeFloats(width * height, 1, 2);
  std::vector<float> out = in;
  for (int y = 1; y < height - 1; ++y)
    for (int i = y * width + 1; i < (y + 1) * width - 1; ++i)
      out[i] = (in[i - 1] + in[i + 1] + in[i - width] + in[i + width]) / 4;
  launch.bind({32, 8}, {(width + 31) / 32, (height + 7) / 8}, launch.input(in), launch.output(out),
              width, height);
}

void rowWalk(Launch &launch) {
  constexpr int rows = 8192, columns = 512;
  const std::vector<float> matrix = Random().makeFloats(rows * columns, 1, 2);
  std::vector<float> sums(rows);
  for (int i = 0; i < rows * columns; ++i)
    sums[i / columns] += matrix[i];
  launch.bind(block, countBlocks(rows), launch.input(matrix), launch.output(sums), rows, columns);
}

void gather(Launch &launch) {
  constexpr int n = 2'000'000, tableSize = 1 << 16;
  Random random;
  const std::vector<float> table = random.makeFloats(tableSize, 1, 2);
  const std::vector<int> indices = random.makeInts(n, 0, tableSize);
  std::vector<float> out(n);
  for (int i = 0; i < n; ++i)
    out[i] = table[indices[i]];
  launch.bind(block, countBlocks(n), launch.input(table), launch.input(indices), launch.output(out),
              n);
}

template <typename Vector> void moveVectors(Launch &launch) {
  constexpr int n = 1'000'000;
  constexpr float time = 0.5F;
  Random random;
  std::vector<Vector> positions(n), velocities(n);
  for (std::vector<Vector> *vectors : {&positions, &velocities})
    std::memcpy(vectors->data(), random.makeFloats(n * sizeof(Vector) / sizeof(float), 1, 2).data(),
                n * sizeof(Vector));
  std::vector<Vector> moved = positions;
  for (int i = 0; i < n; ++i) {
    moved[i].x += time * velocities[i].x;
    moved[i].y += time * velocities[i].y;
    moved[i].z += time * velocities[i].z;
  }
  launch.bind(block, countBlocks(n), launch.update(positions, moved), launch.input(velocities),
              time, n);
}

void hash64(Launch &launch) {
  constexpr std::size_t n = 1'000'000;
  constexpr unsigned long long bucketCount = 1'000'003;
  std::vector<unsigned long long> keys(n);
  std::vector<unsigned> buckets(n);
  for (std::size_t i = 0; i < n; ++i) {
    unsigned long long hash = keys[i] = (i + 1) * 0x9e3779b97f4a7c15ULL;
    hash = (hash ^ (hash >> 30)) * 0xbf58476d1ce4e5b9ULL;
    hash = (hash ^ (hash >> 27)) * 0x94d049bb133111ebULL;
    buckets[i] = (hash ^ (hash >> 31)) % bucketCount;
  }
  launch.bind(block, countBlocks(n), launch.input(keys), launch.output(buckets), bucketCount, n);
}

void blackScholes(Launch &launch) {
  constexpr int n = 500'000;
  constexpr float rate = 0.02F, volatility = 0.3F;
  Random random;
  const std::vector<float> prices = random.makeFloats(n, 5, 30);
  const std::vector<float> strikes = random.makeFloats(n, 1, 100);
  const std::vector<float> years = random.makeFloats(n, 0.25F, 10);
  const auto normalBelow = [](float d) { return std::erfc(-d / std::sqrt(2.0F)) / 2; };
  std::vector<float> calls(n), puts(n);
  for (int i = 0; i < n; ++i) {
    const float spread = volatility * std::sqrt(years[i]);
    const float discounted = strikes[i] * std::exp(-rate * years[i]);
    const float d = std::log(prices[i] / discounted) / spread + spread / 2;
    calls[i] = prices[i] * normalBelow(d) - discounted * normalBelow(d - spread);
    puts[i] = calls[i] - prices[i] + discounted;
  }
  launch.bind(block, countBlocks(n), launch.input(prices), launch.input(strikes),
              launch.input(years), launch.output(calls), launch.output(puts), rate, volatility, n);
}

constexpr Case cases[] = {{"saxpy", saxpy},
                          {"gridStride", gridStride},
                          {"mandelbrot", mandelbrot},
                          {"oneBusyLane", oneBusyLane},
                          {"oneThreadBlocks", oneThreadBlocks},
                          {"naiveProduct", naiveProduct},
                          {"stencil", stencil},
                          {"rowWalk", rowWalk},
                          {"gather", gather},
                          {"moveFloat3", moveVectors<float3>},
                          {"moveFloat4", moveVectors<float4>},
                          {"hash64", hash64},
                          {"blackScholes", blackScholes}};

constexpr std::string_view cudaText =
#include "Loops.cu.inc"
    ;

} // namespace

constinit const Family loops{cudaText, {}, cases};

} // namespace streamexecutor::bench
