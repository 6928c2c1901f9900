#pragma once

#include "code/Signature.h"

#include <streamexecutor/plugin/PlatformDevice.h>

#include <memory>

namespace streamexecutor::detail {

struct HiddenArguments;

struct KernelEntry {
  SeKernel *handle = nullptr;
  SeKernelInfo info{};
  std::optional<std::vector<DeviceParameter>> parameters; ///< Absent if the code hides them.
  /// Set if the plugin's kernel is OpenCL C that the core made of CUDA source.
  std::shared_ptr<const HiddenArguments> hidden;
  std::string blockLimitReason; ///< Why `info` allows so few threads, if nobody would guess.
};

struct FunctionEntry {
  std::uint64_t value = 0;
  std::vector<DeviceParameter> signature; ///< The result, then the parameters.
};

/// Code on a device. Its destructor unloads it at once. One thread at a time may call it.
class ModuleCode {
public:
  using Result = Expected<std::unique_ptr<ModuleCode>>;

  ModuleCode() = default;
  ModuleCode(const ModuleCode &) = delete;
  virtual ~ModuleCode() = default;

  /// Not called again for a name once it has succeeded.
  virtual Expected<KernelEntry> findKernel(const std::string &name) = 0;
  virtual Expected<FunctionEntry> findFunction(const std::string &name) = 0;
  /// The module owns the memory.
  virtual Expected<plugin::Global> findGlobal(const std::string &name) = 0;
};

} // namespace streamexecutor::detail
