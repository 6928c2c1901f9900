#pragma once

#include "code/Signature.h"
#include "timeline/StreamSet.h"

#include <streamexecutor/detail/HostCode.h>

#include <map>
#include <memory>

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
  std::vector<DeviceParameter> signature; ///< The result, then the parameters.
};

/// Code that is loaded on a device. It is unloaded once the streams that launched it have passed
/// its drop.
class LoadedModule {
public:
  using Result = Expected<std::shared_ptr<LoadedModule>>;
  using Units = std::vector<std::shared_ptr<const TranslationUnit>>;
  static Result load(TimelineDevice &device, const std::string &format, const std::string &code,
                     Units units);
  static Result load(TimelineDevice &device, const HostCode &code);

  explicit LoadedModule(TimelineDevice &device) noexcept : device(device) {}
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

  TimelineDevice &device;
  StreamSet users{device};

private:
  Error loadCode(const char *format, const void *code, std::size_t bytes);

  SeModule *handle_ = nullptr;
  /// These are made at load time, so that dropping allocates nothing.
  std::function<void()> unload_;
  std::function<void()> dropContext_;
  std::optional<HostCode> hostCode_;
  Units units_;
  Mutex mutex_;
  std::map<std::string, KernelEntry> kernels_ SE_GUARDED_BY(mutex_);
  std::map<std::string, FunctionEntry> functions_ SE_GUARDED_BY(mutex_);
};

} // namespace streamexecutor::detail
