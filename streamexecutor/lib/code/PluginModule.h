#pragma once

#include "code/ModuleCode.h"
#include "driver/DriverDevice.h"

namespace streamexecutor::detail {

/// What a plugin's loadModule gave.
class PluginModule final : public ModuleCode {
public:
  /// A zero byte must follow `code`.
  static Result load(const DriverDevice &device, const char *format, std::string_view code);
  /// The caller keeps `context` alive while launches are queued.
  static Result load(const DriverDevice &device, decltype(SeHostFunction::invoke) invoke,
                     void *context);

  explicit PluginModule(const DriverDevice &device) noexcept : device_(device) {}
  ~PluginModule() override;

  Expected<KernelEntry> findKernel(const std::string &name) override;
  Expected<FunctionEntry> findFunction(const std::string &name) override;
  Expected<plugin::Global> findGlobal(const std::string &name) override;

private:
  const DriverDevice &device_;
  std::optional<SeModule *> handle_;
};

} // namespace streamexecutor::detail
