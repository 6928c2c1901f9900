// One CUDA source against hand-written OpenCL C: translated on each OpenCL device, and, for the
// kernels with barriers, on the host beside an OpenCL CPU driver.
#include "support/Comparison.h"

#include <streamexecutor/StreamExecutor.h>

#include <algorithm>
#include <cmath>
#include <random>

namespace streamexecutor::bench {
namespace {

constexpr std::string_view cudaText =
#include "Kernels.cu.inc"
    ;
constexpr std::string_view openCLText =
#include "Kernels.cl.inc"
    ;

struct Case {
  const char *name;
  int cpuSize;
  int gpuSize;
  bool isSquare; ///< The size is the side of a matrix.
  int floatsPerThread;
  bool hasBarriers;
  const char *twin = name; ///< The kernel in OpenCL C.
};

constexpr Case cases[] = {{"scale", 1 << 22, 1 << 26, false, 1, false},
                          {"stencil", 2048, 8192, true, 1, false},
                          {"transpose", 1024, 8192, true, 1, true},
                          {"square", 256, 2048, true, 1, true},
                          {"reduce", 1 << 19, 1 << 26, false, 1, true},
                          {"nbody", 1024, 1 << 16, false, 4, true},
                          {"nbody", 1024, 1 << 16, false, 4, true, "nbodyScalar"}};

/// One kernel with its data on one device.
class Run {
public:
  Run(const Device &device, const Source &source, const char *name, const Case &c)
      : size_(device.getInfo().kind == DeviceKind::GPU ? c.gpuSize : c.cpuSize),
        isSquare_(c.isSquare), stream_(getOrDie(device.createStream())),
        kernel_(getOrDie(getOrDie(device.compile(source)).getKernel<KernelType>(name))) {
    std::vector<float> values(std::size_t(size_) * (c.isSquare ? size_ : c.floatsPerThread));
    std::minstd_rand random;
    std::ranges::generate(values, [&] { return 1 + float(random() % 1024) / 256; });
    in_ = getOrDie(device.allocateDeviceMemory<float>(values.size()));
    out_ = getOrDie(device.allocateDeviceMemory<float>(values.size()));
    stream_.thenCopyH2D(values, in_).thenFill(out_, 0.f);
  }

  void operator()() {
    if (isSquare_)
      stream_.thenLaunch({16, 16}, {size_ / 16, size_ / 16}, kernel_, in_, out_, size_);
    else
      stream_.thenLaunch(256, size_ / 256, kernel_, in_, out_, size_);
    dieIfError(stream_.blockHostUntilDone());
  }

  /// The start of the result.
  std::vector<float> read() {
    std::vector<float> values(std::min<std::size_t>(out_.getElementCount(), 1 << 20));
    dieIfError(stream_.thenCopyD2H(out_, values, values.size()).blockHostUntilDone());
    return values;
  }

private:
  using KernelType = Kernel<GlobalDeviceMemory<const float>, GlobalDeviceMemory<float>, int>;
  int size_;
  bool isSquare_;
  Stream stream_;
  KernelType kernel_;
  GlobalDeviceMemory<float> in_, out_;
};

Expected<Device> findOpenCL(DeviceKind kind) {
  for (int index = 0;; ++index) {
    Expected<Device> device = PlatformManager::getDevice("opencl:" + std::to_string(index));
    if (!device || device->getInfo().kind == kind)
      return device;
  }
}

void compare(Comparison &comparison, const Case &c, DeviceKind kind, bool onHost) {
  const Expected<Device> openCL = findOpenCL(kind);
  if (!openCL)
    return comparison.skip("no such OpenCL device");
  Run ours(onHost ? getOrDie(PlatformManager::getDevice("host")) : *openCL, Source::cuda(cudaText),
           c.name, c);
  Run theirs(*openCL, Source::openCL(openCLText), c.twin, c);
  ours();
  theirs();
  comparison.ours(std::ref(ours));
  comparison.baseline("OpenCL C", std::ref(theirs), onHost ? Target{} : speedAtLeast(0.95));
  comparison.check([&] {
    const std::vector<float> expected = theirs.read();
    const float largest = std::ranges::max(expected);
    return largest > 0 && std::ranges::equal(ours.read(), expected, [&](float a, float b) {
             return std::abs(a - b) <= 1e-4f * largest;
           });
  });
  comparison.run();
}

[[maybe_unused]] const bool added = [] {
  const auto add = [](const std::string &where, const Case &c, DeviceKind kind, bool onHost) {
    addComparison("portable/" + where + "/" + c.twin,
                  [=](Comparison &comparison) { compare(comparison, c, kind, onHost); });
  };
  for (const Case &c : cases) {
    add("opencl-cpu", c, DeviceKind::CPU, false);
    add("opencl-gpu", c, DeviceKind::GPU, false);
    if (c.hasBarriers)
      add("host", c, DeviceKind::CPU, true);
  }
  return true;
}();

} // namespace
} // namespace streamexecutor::bench
