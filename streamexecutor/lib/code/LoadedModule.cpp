#include "code/LoadedModule.h"

#include "support/FileSizeLimit.h"

namespace streamexecutor::detail {
namespace {

/// Reads `count` parameters with `get(index, parameter)`.
template <typename Get>
Expected<std::vector<DeviceParameter>> readParameters(const TimelineDevice &device,
                                                      std::uint32_t count, Get get) {
  std::vector<DeviceParameter> parameters;
  for (std::uint32_t index = 0; index < count; ++index) {
    SeParameter parameter{};
    parameter.size = SE_PARAMETER_SIZE;
    if (const SeStatus status = get(index, &parameter))
      return getPluginError(device.api.plugin, status);
    parameters.push_back(readParameter(parameter));
  }
  return parameters;
}

} // namespace

LoadedModule::Result LoadedModule::load(TimelineDevice &device, const std::string &format,
                                        const std::string &code, Units units) {
  auto module = std::make_shared<LoadedModule>(device);
  module->units_ = std::move(units);
  if (Error error = module->loadCode(format.c_str(), code.c_str(), code.size()))
    return error;
  return module;
}

LoadedModule::Result LoadedModule::load(TimelineDevice &device, const HostCode &code) {
  if (!code.invoke)
    return invalid("its host function is null");
  auto module = std::make_shared<LoadedModule>(device);
  module->hostCode_ = code;
  module->dropContext_ = [context = std::move(module->hostCode_->context)] {};
  // Specs and other modules share the context, so the plugin has nothing to destroy.
  const struct {
    SeHostFunction function;
    char terminator = 0;
  } image{{SE_HOST_FUNCTION_SIZE, code.invoke, code.context.get(), [](void *) {}}};
  if (Error error = module->loadCode("host-function", &image, sizeof image.function))
    return error;
  return module;
}

Error LoadedModule::loadCode(const char *format, const void *code, std::size_t bytes) {
  const auto loaded = std::make_shared<SeModule *>();
  std::function<void()> unload = [&device = device, loaded] {
    device.holds.dispose(
        [&device, module = *loaded] { device.api.device.unloadModule(device.handle, module); });
  };
  const NonFatalFileSizeLimit nonFatal;
  if (const SeStatus status =
          device.api.device.loadModule(device.handle, format, code, bytes, loaded.get()))
    return getPluginError(device.api.plugin, status);
  handle_ = *loaded;
  unload_ = std::move(unload);
  return Error::success();
}

LoadedModule::~LoadedModule() {
  if (unload_)
    device.reaper.add(users, {std::move(unload_)});
  // The plugin never touches the context after the last launch, so it need not wait for the unload.
  if (dropContext_)
    device.reaper.add(users, {.call = std::move(dropContext_),
                              .mayWaitForDevice = false,
                              .userCode = reinterpret_cast<const void *>(hostCode_->invoke)});
}

Expected<const KernelEntry *> LoadedModule::findKernel(const std::string &name) {
  const Lock lock(mutex_);
  if (const auto found = kernels_.find(name); found != kernels_.end())
    return &found->second;

  KernelEntry entry;
  entry.info.size = SE_KERNEL_INFO_SIZE;
  if (const SeStatus status = device.api.device.getKernel(device.handle, handle_, name.c_str(),
                                                          &entry.handle, &entry.info))
    return getPluginError(device.api.plugin, status);

  if (hostCode_) {
    if (hostCode_->parameters)
      entry.parameters = describeHostKernel(*hostCode_->parameters);
  } else if ((entry.info.flags & SE_KERNEL_HAS_SIGNATURE) && device.api.module.getParameter) {
    auto parameters = readParameters(device, entry.info.parameterCount, [&](auto index, auto *out) {
      return device.api.module.getParameter(device.handle, entry.handle, index, out);
    });
    if (!parameters)
      return parameters.takeError();
    entry.parameters = std::move(*parameters);
  }
  return &kernels_.emplace(name, std::move(entry)).first->second;
}

Expected<const FunctionEntry *> LoadedModule::findFunction(const std::string &name) {
  const Lock lock(mutex_);
  if (const auto found = functions_.find(name); found != functions_.end())
    return &found->second;

  const SeModuleTable &api = device.api.module;
  FunctionEntry entry;
  std::uint32_t count = 0;
  if (const SeStatus status =
          api.getFunction(device.handle, handle_, name.c_str(), &entry.value, &count))
    return getPluginError(device.api.plugin, status);
  auto signature = readParameters(device, count + 1, [&](auto index, auto *out) {
    return api.getFunctionParameter(device.handle, handle_, name.c_str(), index, out);
  });
  if (!signature)
    return signature.takeError();
  entry.signature = std::move(*signature);
  return &functions_.emplace(name, std::move(entry)).first->second;
}

} // namespace streamexecutor::detail
