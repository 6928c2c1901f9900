// Each kernel of kernels/Algorithms.cu against plain C++.
#include "PortableTest.h"

#include <algorithm>
#include <numeric>

namespace streamexecutor::test {
namespace {

constexpr int block = 128;

class Algorithms : public PortableTest {
  Source getSource() const override {
    return Source::cuda(
#include "Algorithms.cu.inc"
        , "Algorithms.cu");
  }
};
SE_INSTANTIATE_ON_DEVICES(Algorithms);

TEST_P(Algorithms, VectorAddStopsAtTheEnd) {
  const int n = 1000;
  const auto a = makeRandom(n, -1.f, 1.f), b = makeRandom(n, -1.f, 1.f);
  std::vector<float> expected(n + 24, 9.f);
  const auto c = upload(expected);
  launch("vectorAdd", block, countBlocks(n, block), upload(a), upload(b), c, n);
  std::transform(a.begin(), a.end(), b.begin(), expected.begin(), std::plus());
  EXPECT_EQ(download(c), expected);
}

TEST_P(Algorithms, TiledMatrixProduct) {
  const int m = 20, k = 37, n = 33;
  const auto a = makeRandom(m * k, -1.f, 1.f), b = makeRandom(k * n, -1.f, 1.f);
  const auto c = allocate<float>(m * n);
  launch("multiplyTiled", {16, 16}, {3, 2}, upload(a), upload(b), c, m, k, n);
  std::vector<double> expected(m * n);
  for (int i = 0; i < m * n; ++i)
    for (int j = 0; j < k; ++j)
      expected[i] += double{a[i / n * k + j]} * b[j * n + i % n];
  EXPECT_TRUE(areClose(download(c), expected, 1e-5));
}

TEST_P(Algorithms, Transpose) {
  const unsigned width = 45, height = 19;
  const auto in = makeRandom(width * height, 0, 1 << 30);
  const auto out = allocate<int>(in.size());
  launch("transpose", {16, 16}, {3, 2}, upload(in), out, width, height);
  std::vector<int> expected(in.size());
  for (unsigned i = 0; i < in.size(); ++i)
    expected[i % width * height + i / width] = in[i];
  EXPECT_EQ(download(out), expected);
}

TEST_P(Algorithms, TreeReductionInDynamicSharedMemory) {
  const auto in = makeRandom(3001, 0, 1 << 30);
  const auto sums = allocate<long long>(3);
  launch("reduceTree", block, 3, upload(in), sums, in.size(),
         SharedDeviceMemory<long long>::makeFromElementCount(block));
  std::vector<long long> expected(3);
  for (std::size_t i = 0; i < in.size(); ++i)
    expected[i / block % 3] += in[i];
  EXPECT_EQ(download(sums), expected);
}

TEST_P(Algorithms, Scan) {
  auto values = makeRandom(4 * block, -99, 99);
  const auto out = allocate<int>(values.size());
  launch("scan", block, 2, upload(values), out);
  for (auto run = values.begin(); run != values.end(); run += 2 * block)
    std::exclusive_scan(run, run + 2 * block, run, 0);
  EXPECT_EQ(download(out), values);
}

TEST_P(Algorithms, Histogram) {
  const int n = 5000;
  const auto bytes = makeRandom<unsigned char>(n, 0, 255);
  std::vector<unsigned> expected(256);
  const auto bins = upload(expected);
  launch("histogram", 96, 4, upload(bytes), bins, n);
  for (const unsigned char byte : bytes)
    ++expected[byte];
  EXPECT_EQ(download(bins), expected);
}

TEST_P(Algorithms, StencilWithConstantWeights) {
  const int width = 21, height = 13;
  const auto in = makeRandom(width * height, 0.f, 1.f);
  const auto out = allocate<float>(in.size());
  launch("stencil", {8, 4}, {3, 4}, upload(in), out, width, height);
  std::vector<double> expected(in.size());
  for (int i = 0; i < width * height; ++i)
    for (const int dy : {-1, 0, 0, 1})
      for (const int dx : {-1, 0, 0, 1})
        expected[i] += in[std::clamp(i / width + dy, 0, height - 1) * width +
                          std::clamp(i % width + dx, 0, width - 1)] /
                       16.0;
  EXPECT_TRUE(areClose(download(out), expected, 1e-6));
}

TEST_P(Algorithms, NBody) {
  const int n = 96;
  const auto numbers = makeRandom(4 * n, 0.f, 4.f);
  std::vector<float4> bodies;
  for (int i = 0; i < 4 * n; i += 4)
    bodies.push_back({numbers[i], numbers[i + 1], numbers[i + 2], numbers[i + 3]});
  const auto pulls = allocate<float3>(n);
  launch("accelerate", 32, n / 32, upload(bodies), pulls, n,
         SharedDeviceMemory<float4>::makeFromElementCount(32));

  std::vector<double> expected(3 * n);
  for (int i = 0; i < n; ++i)
    for (const float4 &other : bodies) {
      const double r[] = {other.x - bodies[i].x, other.y - bodies[i].y, other.z - bodies[i].z};
      const double scale = other.w * std::pow(r[0] * r[0] + r[1] * r[1] + r[2] * r[2] + 0.01, -1.5);
      for (int axis = 0; axis < 3; ++axis)
        expected[3 * i + axis] += r[axis] * scale;
    }
  std::vector<float> found;
  for (const float3 &pull : download(pulls))
    found.insert(found.end(), {pull.x, pull.y, pull.z});
  EXPECT_TRUE(areClose(found, expected, 1e-4));
}

TEST_P(Algorithms, BitonicSort) {
  auto values = makeRandom(2 * block, 0u, ~0u);
  const auto keys = upload(values);
  launch("sortBitonic", block, 2, keys);
  std::sort(values.begin(), values.begin() + block);
  std::sort(values.begin() + block, values.end());
  EXPECT_EQ(download(keys), values);
}

TEST_P(Algorithms, DotProductWithAFloatAtomic) {
  const int n = 900;
  const auto a = makeRandom(n, 0.f, 1.f), b = makeRandom(n, 0.f, 1.f);
  const auto result = upload(std::vector{0.f});
  launch("dot", block, countBlocks(n, block), upload(a), upload(b), result, n);
  EXPECT_TRUE(
      areClose(download(result), {std::inner_product(a.begin(), a.end(), b.begin(), 0.0)}, 1e-5));
}

TEST_P(Algorithms, Softmax) {
  const int rows = 2, length = 150;
  const auto in = makeRandom(rows * length, 90.f, 100.f);
  const auto out = allocate<float>(in.size());
  launch("softmax", block, rows + 1, upload(in), out, rows, length);
  std::vector<double> expected(in.size()), sums(rows);
  for (int i = 0; i < rows * length; ++i)
    sums[i / length] += expected[i] = std::exp(double{in[i]});
  for (int i = 0; i < rows * length; ++i)
    expected[i] /= sums[i / length];
  EXPECT_TRUE(areClose(download(out), expected, 1e-6));
}

TEST_P(Algorithms, SparseMatrixTimesVector) {
  const int rows = 200;
  std::vector<int> starts = makeRandom(rows + 1, 0, 9);
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0);
  const auto columns = makeRandom(starts.back(), 0, rows - 1);
  const auto values = makeRandom(starts.back(), -1.0, 1.0), x = makeRandom(rows, -1.0, 1.0);
  const auto y = allocate<double>(rows);
  launch("multiplySparse", block, 2, upload(starts), upload(columns), upload(values), upload(x), y,
         rows);
  std::vector<double> expected(rows);
  for (int row = 0; row < rows; ++row)
    for (int i = starts[row]; i < starts[row + 1]; ++i)
      expected[row] += values[i] * x[columns[i]];
  EXPECT_TRUE(areClose(download(y), expected, 1e-14));
}

TEST_P(Algorithms, BlackScholesInDoublePrecision) {
  const int n = 100;
  const double strike = 100, rate = 0.03, volatility = 0.2;
  std::vector<double> values = makeRandom(n, 70.0, 140.0);
  const auto prices = allocate<double>(n);
  launch("priceCalls", block, 1, upload(values), prices, strike, rate, volatility, n);
  const auto cdf = [](double x) { return (1 + std::erf(x / std::sqrt(2.0))) / 2; };
  for (double &spot : values) {
    const double d = (std::log(spot / strike) + rate) / volatility + volatility / 2;
    spot = spot * cdf(d) - strike * std::exp(-rate) * cdf(d - volatility);
  }
  EXPECT_TRUE(areClose(download(prices), values, 1e-12));
}

TEST_P(Algorithms, PixelsToGray) {
  const int n = 300;
  const auto bytes = makeRandom<unsigned char>(3 * n, 0, 255);
  std::vector<uchar4> pixels;
  std::vector<std::uint8_t> expected;
  for (int i = 0; i < 3 * n; i += 3) {
    pixels.push_back({bytes[i], bytes[i + 1], bytes[i + 2], 255});
    expected.push_back((77 * bytes[i] + 150 * bytes[i + 1] + 29 * bytes[i + 2]) / 256);
  }
  const auto gray = allocate<std::uint8_t>(n);
  launch("toGray", block, 3, upload(pixels), gray, n);
  EXPECT_EQ(download(gray), expected);
}

TEST_P(Algorithms, MonteCarloWith64BitHashes) {
  const unsigned long long seed = 0xfedcba9876543210;
  const int samples = 20;
  const auto hits = upload(std::vector{0});
  launch("countHits", block, 2, seed, samples, hits);
  int expected = 0;
  for (int i = 0; i < 2 * block * samples; ++i) {
    std::uint64_t z = seed + i / samples + (i % samples + 1) * 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    z ^= z >> 31;
    expected += std::hypot(z >> 40, z & 0xffffff) < 0x1p24;
  }
  EXPECT_EQ(download(hits), std::vector{expected});
}

} // namespace
} // namespace streamexecutor::test
