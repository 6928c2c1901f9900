#include "code/PluginModule.h"

#include "support/FileSizeLimit.h"

namespace streamexecutor::detail {
namespace {

/// Reads `count` parameters with `get(index, parameter)`.
template <typename Get>
Expected<std::vector<DeviceParameter>> readParameters(const DriverDevice &device,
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

ModuleCode::Result PluginModule::load(const DriverDevice &device, const char *format,
                                      std::string_view code) {
  auto module = std::make_unique<PluginModule>(device);
  SeModule *handle = nullptr;
  const NonFatalFileSizeLimit nonFatal;
  if (const SeStatus status =
          device.api.device.loadModule(device.handle, format, code.data(), code.size(), &handle))
    return getPluginError(device.api.plugin, status);
  module->handle_ = handle;
  return module;
}

ModuleCode::Result PluginModule::load(const DriverDevice &device,
                                      decltype(SeHostFunction::invoke) invoke, void *context) {
  const struct {
    SeHostFunction function;
    char terminator = 0;
  } image{{SE_HOST_FUNCTION_SIZE, invoke, context, [](void *) {}}};
  return load(device, "host-function",
              {reinterpret_cast<const char *>(&image), sizeof image.function});
}

PluginModule::~PluginModule() {
  if (handle_)
    device_.api.device.unloadModule(device_.handle, *handle_);
}

Expected<KernelEntry> PluginModule::findKernel(const std::string &name) {
  const PluginTables &api = device_.api;
  KernelEntry entry;
  entry.info.size = SE_KERNEL_INFO_SIZE;
  if (const SeStatus status =
          api.device.getKernel(device_.handle, *handle_, name.c_str(), &entry.handle, &entry.info))
    return getPluginError(api.plugin, status);
  if (!(entry.info.flags & SE_KERNEL_HAS_SIGNATURE) || !api.module.getParameter)
    return entry;
  auto parameters = readParameters(device_, entry.info.parameterCount, [&](auto index, auto *out) {
    return api.module.getParameter(device_.handle, entry.handle, index, out);
  });
  if (!parameters)
    return parameters.takeError();
  entry.parameters = std::move(*parameters);
  return entry;
}

Expected<FunctionEntry> PluginModule::findFunction(const std::string &name) {
  if (Error error = device_.requireOfPlugin(Capability::DeviceFunctions))
    return error;
  const SeModuleTable &api = device_.api.module;
  std::uint64_t value = 0;
  std::uint32_t count = 0;
  if (const SeStatus status =
          api.getFunction(device_.handle, *handle_, name.c_str(), &value, &count))
    return getPluginError(device_.api.plugin, status);
  auto signature = readParameters(device_, count + 1, [&](auto index, auto *out) {
    return api.getFunctionParameter(device_.handle, *handle_, name.c_str(), index, out);
  });
  if (!signature)
    return signature.takeError();
  return FunctionEntry{value, std::move(*signature)};
}

Expected<plugin::Global> PluginModule::findGlobal(const std::string &name) {
  if (Error error = device_.requireOfPlugin(Capability::Globals))
    return error;
  plugin::Global global;
  if (const SeStatus status = device_.api.module.getGlobal(device_.handle, *handle_, name.c_str(),
                                                           &global.memory, &global.bytes))
    return getPluginError(device_.api.plugin, status);
  return global;
}

} // namespace streamexecutor::detail
