#include "Runner.h"

#include <streamexecutor/StreamExecutor.h>

#include <cstdlib>

namespace streamexecutor::random {
namespace {

using Bytes = GlobalDeviceMemory<std::uint8_t>;
using Words = GlobalDeviceMemory<std::uint32_t>;
using DynamicShared = SharedDeviceMemory<std::uint8_t>;
using Generated = Kernel<Bytes, Bytes, Words, Parameters, uint4, std::int32_t, DynamicShared>;

/// Applies settings until it is destroyed.
class ScopedSettings {
public:
  explicit ScopedSettings(std::span<const Route::Setting> settings) {
    for (const Route::Setting &setting : settings) {
      const char *old = std::getenv(setting.name.c_str());
      old_.push_back({setting.name, old ? std::optional<std::string>(old) : std::nullopt});
      apply(setting);
    }
  }
  ScopedSettings(const ScopedSettings &) = delete;
  ScopedSettings &operator=(const ScopedSettings &) = delete;
  ~ScopedSettings() {
    for (const Route::Setting &setting : old_)
      apply(setting);
  }

private:
  static void apply(const Route::Setting &setting) {
    if (setting.value)
      setenv(setting.name.c_str(), setting.value->c_str(), 1);
    else
      unsetenv(setting.name.c_str());
  }

  std::vector<Route::Setting> old_;
};

Expected<Outputs> launch(const Device &device, const Module &module, const RandomKernel &kernel) {
  const Expected<Generated> code = module.getKernel<Generated>(kernel.name);
  if (!code)
    return code.takeError();
  Expected<Stream> stream = device.createStream();
  if (!stream)
    return stream.takeError();
  Outputs outputs{std::vector<std::uint32_t>(kernel.getThreadCount()), kernel.data};
  auto in = stream->allocate<std::uint8_t>(kernel.in.size());
  auto data = stream->allocate<std::uint8_t>(outputs.data.size());
  auto hashes = stream->allocate<std::uint32_t>(outputs.hashes.size());
  for (const Error &error : {in.takeError(), data.takeError(), hashes.takeError()})
    if (error)
      return error;

  const Shape block = kernel.block, grid = kernel.grid;
  stream->thenCopyH2D(kernel.in, *in)
      .thenCopyH2D(outputs.data, *data)
      .thenCopyH2D(outputs.hashes, *hashes)
      .thenLaunch({block.x, block.y, block.z}, {grid.x, grid.y, grid.z}, *code, *in, *data, *hashes,
                  kernel.p, uint4{kernel.q[0], kernel.q[1], kernel.q[2], kernel.q[3]}, kernel.r,
                  DynamicShared::makeFromElementCount(kernel.dynamicSharedBytes))
      .thenCopyD2H(*data, outputs.data)
      .thenCopyD2H(*hashes, outputs.hashes);
  if (Error error = stream->blockHostUntilDone())
    return error;
  return outputs;
}

} // namespace

Route getSystemRoute(const std::string &options) {
  return {"the system's compiler", "host", options, {{"SE_HOST_CXX", "c++"}}};
}

std::vector<Route> getTestedRoutes(const std::string &device, const std::string &options) {
  if (device != "host" && !device.starts_with("host:"))
    return {{device, device, options, {}}};
  return {{"host with SE_HOST_SHAPES=0", device, options, {{"SE_HOST_SHAPES", "0"}}},
          {"host with SE_HOST_SHAPES=wait", device, options, {{"SE_HOST_SHAPES", "wait"}}}};
}

std::vector<Expected<Outputs>> runKernels(const Route &route,
                                          std::span<const RandomKernel> kernels) {
  const ScopedSettings settings(route.settings);
  const Expected<Device> device = PlatformManager::getDevice(route.device);
  if (!device)
    return {kernels.size(), device.takeError()};
  const Expected<Module> module = device->compile(
      Source::cuda(getSource(kernels), "random.cu").addOption("--fmad=false " + route.options));

  std::vector<Expected<Outputs>> results;
  for (const RandomKernel &kernel : kernels) {
    if (module)
      results.push_back(launch(*device, *module, kernel));
    else if (kernels.size() > 1)
      results.push_back(runKernels(route, {&kernel, 1}).front());
    else
      results.emplace_back(module.takeError());
  }
  return results;
}

} // namespace streamexecutor::random
