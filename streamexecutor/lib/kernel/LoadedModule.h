#pragma once

#include "kernel/Signature.h"
#include "platform/DeviceImpl.h"

#include <streamexecutor/detail/HostCode.h>

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

namespace streamexecutor::detail {

struct TranslationUnit;

/// What a plugin says of one kernel.
struct KernelEntry {
  SeKernel *handle = nullptr;
  SeKernelInfo info{};
  std::optional<std::vector<DeviceParameter>> parameters; ///< Absent if the code hides them.
};

/// What a plugin says of one exported function.
struct FunctionEntry {
  std::uint64_t value = 0;
  std::vector<DeviceParameter> signature; ///< The result, then the parameters. Empty if hidden.
};

/// Code that is loaded on a device. It is unloaded once the work queued before its drop is done.
class LoadedModule {
public:
  using Result = Expected<std::shared_ptr<LoadedModule>>;
  using Units = std::vector<std::shared_ptr<const TranslationUnit>>;
  static Result load(DeviceImpl &device, const std::string &format, const std::string &code,
                     Units units);
  static Result load(DeviceImpl &device, const HostCode &code);

  explicit LoadedModule(DeviceImpl &device) noexcept : device(device) {}
  LoadedModule(const LoadedModule &) = delete;
  ~LoadedModule();

  SeModule *getHandle() const noexcept { return handle_; }
  /// Set if the module is a C++ callable.
  const std::optional<HostCode> &getHostCode() const noexcept { return hostCode_; }
  /// What it was compiled from, if it was.
  const Units &getUnits() const noexcept { return units_; }

  /// An entry lives as long as the module.
  Expected<const KernelEntry *> findKernel(const std::string &name);
  Expected<const FunctionEntry *> findFunction(const std::string &name);

  DeviceImpl &device;

private:
  Error loadCode(const char *format, const void *code, std::size_t bytes);

  SeModule *handle_ = nullptr;
  std::function<void()> unload_; ///< Made at load time, so that dropping allocates nothing.
  std::optional<HostCode> hostCode_;
  Units units_;
  std::mutex mutex_;
  std::map<std::string, KernelEntry> kernels_;
  std::map<std::string, FunctionEntry> functions_;
};

} // namespace streamexecutor::detail
