// Simple kernels in CUDA source, against their hand-written twins on the same OpenCL device.
#include "support/Comparison.h"

#include <streamexecutor/StreamExecutor.h>

#include <algorithm>
#include <cmath>
#include <memory>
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
  const char *twin = name; ///< The kernel in OpenCL C.
};

constexpr Case cases[] = {{"scale", 1 << 22, 1 << 26, false, 1},
                          {"stencil", 2048, 8192, true, 1},
                          {"transpose", 1024, 8192, true, 1},
                          {"square", 256, 2048, true, 1},
                          {"reduce", 1 << 19, 1 << 26, false, 1},
                          {"nbody", 1024, 1 << 16, false, 4},
                          {"nbody", 1024, 1 << 16, false, 4, "nbodyScalar"}};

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

using Speeds = std::map<std::string, double>;

void compare(Comparison &comparison, const Case &c, DeviceKind kind, Speeds &speeds) {
  const Expected<Device> openCL = findOpenCL(kind);
  if (!openCL)
    return comparison.skip("no such OpenCL device");
  Run ours(*openCL, Source::cuda(cudaText), c.name, c);
  Run theirs(*openCL, Source::openCL(openCLText), c.twin, c);
  ours();
  theirs();
  comparison.ours(std::ref(ours));
  comparison.baseline("OpenCL C", std::ref(theirs), speedAtLeast(0.8));
  comparison.check([&] {
    const std::vector<float> expected = theirs.read();
    const float largest = std::ranges::max(expected);
    return largest > 0 && std::ranges::equal(ours.read(), expected, [&](float a, float b) {
             return std::abs(a - b) <= 1e-4f * largest;
           });
  });
  comparison.run();
  if (const Comparison::Result &result = comparison.getResult(); !result.failed)
    speeds[c.twin] = result.figures.at("OpenCL C") / result.figures.at("ours");
}

void reportMean(Comparison &comparison, const Speeds &speeds) {
  if (speeds.empty())
    return comparison.skip("no kernel was timed");
  double sum = 0;
  for (const auto &[kernel, speed] : speeds)
    sum += std::log(speed);
  comparison.report("geometric mean of our speed:", std::exp(sum / speeds.size()),
                    speedAtLeast(0.95));
}

[[maybe_unused]] const bool added = [] {
  for (const DeviceKind kind : {DeviceKind::CPU, DeviceKind::GPU}) {
    const std::string prefix =
        kind == DeviceKind::CPU ? "portable/opencl-cpu/" : "portable/opencl-gpu/";
    const auto speeds = std::make_shared<Speeds>();
    for (const Case &c : cases)
      addComparison(prefix + c.twin,
                    [=](Comparison &comparison) { compare(comparison, c, kind, *speeds); });
    addComparison(prefix + "mean",
                  [=](Comparison &comparison) { reportMean(comparison, *speeds); });
  }
  return true;
}();

} // namespace
} // namespace streamexecutor::bench
