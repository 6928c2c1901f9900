// Data and references for Integers.cu and Integers.cl.
#include "Case.h"
#include "Launch.h"
#include "Random.h"

#include <algorithm>

namespace streamexecutor::bench {
namespace {

constexpr int block = 256;

void scan(Launch &launch) {
  const int n = 2'000'000 * launch.getScale();
  const std::vector<int> in = Random().makeInts(n, 1, 1000);
  std::vector<int> out = in;
  for (int i = 0; i < n; ++i)
    if (i % block != 0)
      out[i] += out[i - 1];
  launch.bind(block, (n + block - 1) / block, launch.input(in), launch.output(out), n);
}

void histogram(Launch &launch) {
  const int n = 2'000'000 * launch.getScale(), binCount = 256;
  const std::vector<int> values = Random().makeInts(n, 0, binCount);
  const std::vector<unsigned char> in(values.begin(), values.end());
  std::vector<unsigned> bins(binCount);
  for (const unsigned char value : in)
    ++bins[value];
  launch.bind(block, 128 * launch.getScale(), launch.input(in),
              launch.update(std::vector<unsigned>(binCount), bins), n);
}

void bitonicSort(Launch &launch) {
  const int run = 2 * block, runs = 512 * launch.getScale();
  const std::vector<int> in = Random().makeInts(run * runs, 1, 1 << 24);
  std::vector<int> out = in;
  for (auto first = out.begin(); first != out.end(); first += run)
    std::sort(first, first + run);
  launch.bind(block, runs, launch.input(in), launch.output(out));
}

void compact(Launch &launch) {
  const int n = 2'000'000 * launch.getScale(), blocks = (n + block - 1) / block, unwritten = -1;
  const std::vector<int> in = Random().makeInts(n, -1000, 1000);
  std::vector<int> out(n, unwritten), counts(blocks);
  for (int i = 0; i < n; ++i)
    if (in[i] > 0)
      out[i / block * block + counts[i / block]++] = in[i];
  launch.bind(block, blocks, launch.input(in), launch.output(out), launch.output(counts), n);
}

constexpr Case cases[] = {
    {"scan", scan}, {"histogram", histogram}, {"bitonicSort", bitonicSort}, {"compact", compact}};

constexpr std::string_view cudaText =
#include "Integers.cu.inc"
    ;
constexpr std::string_view openCLText =
#include "Integers.cl.inc"
    ;

} // namespace

constinit const Family integers{cudaText, openCLText, cases};

} // namespace streamexecutor::bench
