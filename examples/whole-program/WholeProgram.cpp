// Takes a kernel from a CUDA program as it stands, with its main and its launches, and runs it on
// any platform:
//
//     whole-program histogram.cu
#include <streamexecutor/StreamExecutor.h>

#include <cstdio>
#include <vector>

namespace se = streamexecutor;

constexpr int count = 100000, bins = 64;
using Histogram =
    se::Kernel<se::GlobalDeviceMemory<const unsigned>, int, se::GlobalDeviceMemory<unsigned>>;

int main(int argc, char **argv) {
  if (argc != 2)
    return std::fputs("usage: whole-program histogram.cu\n", stderr), 2;
  const se::Device device = getOrDie(se::PlatformManager::getDefaultDevice());
  se::Source source = getOrDie(se::Source::fromFile(argv[1]));
  // The file's other kernel reads a texture, which would refuse it off CUDA.
  source.exportKernel("histogram<64>").keepOnlyExports();
  const auto histogram =
      getOrDie(getOrDie(device.compile(source)).getKernel<Histogram>("histogram<64>"));

  std::vector<unsigned> values(count), totals(bins), expected(bins);
  for (unsigned i = 0; i < count; ++i)
    ++expected[(values[i] = i * i) / 16 % bins];

  se::Stream stream = getOrDie(device.createStream());
  auto input = getOrDie(stream.allocate<unsigned>(count));
  auto output = getOrDie(stream.allocate<unsigned>(bins));
  stream.thenCopyH2D(values, input)
      .thenFill(output, 0U)
      .thenLaunch(128, 32, histogram, input, count, output)
      .thenCopyD2H(output, totals);
  dieIfError(stream.blockHostUntilDone());

  std::printf("histogram on %s: %s\n", device.getName().c_str(),
              totals == expected ? "correct" : "WRONG");
  return totals == expected ? 0 : 1;
}
