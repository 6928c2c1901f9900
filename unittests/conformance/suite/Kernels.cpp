#include "conformance/suite/Kernels.h"

#include "Kernels.cl.h"
#include "Kernels.cu.h"

#include <streamexecutor/MultiKernelLoaderSpec.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <sstream>

namespace streamexecutor::test {
namespace {

constexpr std::string_view cudaSource =
#include "Kernels.cu.inc"
    ;

constexpr auto affine = [](const HostThread &thread, Word *out, const Word *in, Word factor,
                           Word addend, std::uint64_t count) {
  if (const std::uint64_t i = thread.globalX(); i < count)
    out[i] = in[i] * factor + addend;
};

constexpr auto locate = [](const HostThread &t, Word *out) {
  const std::uint64_t row = t.globalZ() * t.gridDim.y * t.blockDim.y + t.globalY();
  out += 12 * (row * t.gridDim.x * t.blockDim.x + t.globalX());
  for (const HostThread::Index &index : {t.threadIdx, t.blockIdx, t.blockDim, t.gridDim}) {
    for (const std::uint64_t value : {index.x, index.y, index.z})
      *out++ = static_cast<Word>(value);
  }
};

constexpr auto lastThread = [](const HostThread &t, std::uint64_t *out) {
  if (t.blockIdx.x == t.gridDim.x - 1 && t.threadIdx.x == t.blockDim.x - 1)
    *out = t.globalX();
};

constexpr auto echoValues = [](const HostThread &, std::int8_t a, std::int64_t *out, std::int64_t b,
                               std::int16_t c, Odd odd, Padded padded, float d) {
  std::ranges::copy(
      std::initializer_list<std::int64_t>{
          a, b, c, odd.bytes[0] | odd.bytes[1] << 8 | odd.bytes[2] << 16, padded.tag,
          static_cast<std::int64_t>(padded.wide), padded.narrow, static_cast<std::int64_t>(d * 4)},
      out);
};

template <std::size_t total>
constexpr auto echo = [](const HostThread &, Word *out, const WordBlock<total> &block) {
  std::ranges::copy(block.words, out);
};

constexpr auto sumShared = [](const HostThread &thread, Word *out, Word *scratch, Word words) {
  for (Word i = 0; i < words; ++i)
    scratch[i] = i + static_cast<Word>(thread.blockIdx.x);
  Word sum = 0;
  for (Word i = 0; i < words; ++i)
    sum += static_cast<volatile Word *>(scratch)[i];
  out[thread.blockIdx.x] = sum;
};

constexpr auto reverseBlocks = [](const HostThread &thread, Word *scratch, Word *data) {
  scratch[thread.threadIdx.x] = data[thread.globalX()];
  thread.barrier();
  data[thread.globalX()] = scratch[thread.blockDim.x - 1 - thread.threadIdx.x];
};

constexpr auto gather = [](const HostThread &thread, Word *out, Reference from) {
  if (const std::uint64_t i = thread.globalX(); i < from.count)
    out[i] = reinterpret_cast<const Word *>(from.address)[i];
};

void addHostCode(MultiKernelLoaderSpec &spec, const std::string &name) {
  const auto offer = [&](std::string_view candidate, auto kernel) {
    if (candidate == name)
      spec.addHostKernel(name, kernel);
  };
  offer("affine", affine);
  offer("locate", locate);
  offer("lastThread", lastThread);
  offer("echoValues", echoValues);
  offer("echo1024", echo<1024>);
  offer("echo4096", echo<4096>);
  offer("echo32764", echo<32764>);
  offer("sumShared", sumShared);
  offer("reverseBlocks", reverseBlocks);
  offer("gather", gather);
}

/// Adds the first file named se-conformance.<format> in the folders of SE_PLUGIN_PATH.
void addSuppliedCode(MultiKernelLoaderSpec &spec, const std::string &name,
                     const std::string &format) {
  const char *path = std::getenv("SE_PLUGIN_PATH");
  std::istringstream folders(path ? path : "");
  for (std::string file; std::getline(folders, file, ':');) {
    if (file.empty())
      continue;
    if (std::ifstream in(file.append("/se-conformance.").append(format), std::ios::binary); in) {
      spec.addImage(name, format, std::string(std::istreambuf_iterator<char>(in), {}));
      return;
    }
  }
}

} // namespace

MultiKernelLoaderSpec getSuiteSpec(const Device &device, const std::string &name) {
  MultiKernelLoaderSpec spec;
  addHostCode(spec, name);
  spec.addOpenCLTextInMemory(name, "#define MAX_PARAMETER_BYTES " +
                                       std::to_string(device.getInfo().maxParameterBytes) + "\n" +
                                       std::string(kernels::Kernels_cl));
  if (!kernels::Kernels_cu.empty())
    spec.addCUDAFatbinInMemory(name, kernels::Kernels_cu);
  spec.addImage(name, "cuda-c++", cudaSource);
  for (const std::string &format : device.getInfo().formats)
    addSuppliedCode(spec, name, format);
  return spec;
}

} // namespace streamexecutor::test
