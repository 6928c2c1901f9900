// Ordinary CUDA kernels. Each group ends with the geometric means of those of its cases that ran.
//
//   kernels/opencl/     on the host, against hand-written OpenCL C on each CPU driver
//   kernels/system/     on the host, against the same source built by the system's compiler
//   kernels/portable/   on an OpenCL device, against hand-written OpenCL C there
//   kernels/cuda/       on NVIDIA's OpenCL, against the same source on CUDA
//   kernels/program/    on CUDA, as se-compile builds a file with host code, against NVRTC
#include "Case.h"
#include "Launch.h"
#include "support/FindDevice.h"
#include "support/ScopedHostCompiler.h"

#include <streamexecutor/PlatformManager.h>
#include <streamexecutor/Source.h>

#include <cmath>
#include <list>
#include <map>

namespace streamexecutor::bench {
namespace {

struct Baseline {
  std::string name;
  Device device;
  Target each; ///< For our speed on every kernel.
  Target mean; ///< For the geometric mean of those speeds.
};

std::vector<Baseline> findOpenCLDrivers() {
  std::vector<Baseline> drivers;
  const Expected<Platform *> platform = PlatformManager::getPlatformByName("opencl");
  for (std::size_t index = 0; platform && index < (*platform)->getDeviceCount(); ++index) {
    const Expected<Device> device = (*platform)->getDevice(index);
    if (!device)
      continue;
    const DeviceInfo &info = device->getInfo();
    const bool isSimulator = info.name.starts_with("Oclgrind");
    if (info.kind != DeviceKind::CPU || isSimulator)
      continue;
    if (info.driver.starts_with("Portable Computing Language"))
      drivers.push_back({"PoCL " + info.id, *device, speedAtLeast(1), speedAtLeast(8)});
    else if (info.driver.starts_with("Intel"))
      drivers.push_back({"Intel " + info.id, *device, anySpeed(), speedAtLeast(1.5)});
    else
      drivers.push_back({info.id, *device, anySpeed(), {}});
  }
  return drivers;
}

Device getHost() { return getOrDie(PlatformManager::getDevice("host")); }

std::vector<Baseline> findSystemCompiler() { return {{"c++", getHost(), speedAtLeast(0.91), {}}}; }

std::vector<Baseline> findHandWritten() {
  const Expected<Device> device = findDevice("opencl");
  if (!device)
    return {};
  return {{"OpenCL C", *device, speedAtLeast(0.8), speedAtLeast(0.95)}};
}

std::vector<Baseline> findCuda() {
  const Expected<Device> cuda = findDevice("cuda"), openCL = findDevice("opencl");
  if (!cuda || !openCL || openCL->getInfo().name != cuda->getInfo().name)
    return {};
  return {{"CUDA", *cuda, speedAtLeast(0.9), {}}};
}

std::vector<Baseline> findNvrtc() {
  const Expected<Device> cuda = findDevice("cuda");
  if (!cuda)
    return {};
  return {{"NVRTC", *cuda, anySpeed(), speedAtLeast(0.95)}};
}

/// Cases that have the same baselines.
class Group {
public:
  enum class Language { Cuda, OpenCL };

  /// Registers the comparisons. `language` is that of the baselines' kernels, and `platform` is
  /// ours. `hostCode` is added to our source.
  Group(const std::string &prefix, const char *platform, std::vector<Baseline> (*findBaselines)(),
        Language language, std::initializer_list<const Family *> families,
        const char *hostCode = "")
      : platform_(platform), findBaselines_(findBaselines), language_(language),
        hostCode_(hostCode) {
    for (const Family *family : families)
      for (const Case &kernel : family->cases)
        addComparison(prefix + kernel.kernel,
                      [this, family, kernel](Comparison &c) { compare(c, *family, kernel); });
    addComparison(prefix + "mean", [this](Comparison &c) { reportMeans(c); });
  }
  Group(const Group &) = delete;

private:
  void compare(Comparison &c, const Family &family, const Case &kernel) {
    const std::vector<Baseline> baselines = findBaselines_();
    if (baselines.empty())
      return c.skip("this machine has no such driver");

    std::list<Launch> launches;
    const Launch *latest = nullptr;
    const auto makeSide = [&](const Device &device, const Source &source, HostCompiler compiler) {
      const ScopedHostCompiler chosen(compiler);
      Launch &launch =
          launches.emplace_back(device, getOrDie(device.compile(source)), kernel.kernel);
      kernel.setUp(launch);
      return [&] {
        latest = &launch;
        return launch.sample();
      };
    };
    const Source cuda = Source::cuda(std::string(family.cudaText) + hostCode_);
    const Source theirs = language_ == Language::Cuda ? Source::cuda(family.cudaText)
                                                      : Source::openCL(family.openCLText);
    for (const Baseline &baseline : baselines)
      c.baseline(baseline.name, makeSide(baseline.device, theirs, HostCompiler::System),
                 baseline.each);
    c.ours(makeSide(getOrDie(findDevice(platform_)), cuda, HostCompiler::Default));
    c.check([&] { return latest->isRight(); });
    c.run();

    if (const Comparison::Result &result = c.getResult(); !result.failed)
      for (const Baseline &baseline : baselines)
        speeds_[baseline.name][kernel.kernel] =
            result.figures.at(baseline.name) / result.figures.at("ours");
  }

  void reportMeans(Comparison &c) const {
    if (speeds_.empty())
      return c.skip("no kernel was timed");
    c.report("kernels", speeds_.begin()->second.size());
    for (const Baseline &baseline : findBaselines_()) {
      const std::map<std::string, double> &speeds = speeds_.at(baseline.name);
      double sum = 0;
      for (const auto &[kernel, speed] : speeds)
        sum += std::log(speed);
      c.report("geometric mean of our speed over " + baseline.name + ":",
               std::exp(sum / speeds.size()), baseline.mean);
    }
  }

  const char *platform_;
  std::vector<Baseline> (*findBaselines_)();
  Language language_;
  const char *hostCode_;
  /// Our speed, by baseline and then by kernel.
  std::map<std::string, std::map<std::string, double>> speeds_;
};

Group againstOpenCL("kernels/opencl/", "host", findOpenCLDrivers, Group::Language::OpenCL,
                    {&tiles, &reductions, &integers});
Group againstSystemCompiler("kernels/system/", "host", findSystemCompiler, Group::Language::Cuda,
                            {&tiles, &reductions, &integers, &loops});
Group againstHandWritten("kernels/portable/", "opencl", findHandWritten, Group::Language::OpenCL,
                         {&tiles, &reductions, &integers});
Group againstCuda("kernels/cuda/", "opencl", findCuda, Group::Language::Cuda,
                  {&reductions, &integers});
Group againstNvrtc("kernels/program/", "cuda", findNvrtc, Group::Language::Cuda,
                   {&tiles, &reductions, &integers, &loops},
                   "#include <vector>\nint main() { return std::vector<int>().size(); }\n");

} // namespace
} // namespace streamexecutor::bench
