#pragma once

#include "code/ModuleCode.h"
#include "timeline/StreamSet.h"

#include <streamexecutor/detail/HostCode.h>

#include <map>
#include <memory>

namespace streamexecutor::detail {

struct TranslationUnit;

/// Code that is loaded on a device. It is unloaded once the streams that launched it have passed
/// its drop.
class LoadedModule {
public:
  using Result = Expected<std::shared_ptr<LoadedModule>>;
  using Units = std::vector<std::shared_ptr<const TranslationUnit>>;
  /// Passes on a failure to load.
  static Result adopt(TimelineDevice &device, ModuleCode::Result code, Units units = {});
  static Result load(TimelineDevice &device, const HostCode &code);

  LoadedModule(TimelineDevice &device, std::unique_ptr<ModuleCode> code, Units units) noexcept
      : device(device), code_(std::move(code)), units_(std::move(units)) {}
  LoadedModule(const LoadedModule &) = delete;
  ~LoadedModule();

  /// Set if the module is a C++ callable.
  const std::optional<HostCode> &getHostCode() const noexcept { return hostCode_; }
  /// What it was compiled from, if it was.
  const Units &getUnits() const noexcept { return units_; }

  /// An entry lives as long as the module.
  Expected<const KernelEntry *> findKernel(const std::string &name);
  Expected<const FunctionEntry *> findFunction(const std::string &name);
  Expected<plugin::Global> findGlobal(const std::string &name);

  TimelineDevice &device;
  StreamSet users{device};

private:
  std::unique_ptr<ModuleCode> code_;
  std::function<void()> dropContext_; ///< Made at load time, so that dropping allocates nothing.
  std::optional<HostCode> hostCode_;
  Units units_;
  Mutex mutex_;
  std::map<std::string, KernelEntry> kernels_ SE_GUARDED_BY(mutex_);
  std::map<std::string, FunctionEntry> functions_ SE_GUARDED_BY(mutex_);
};

} // namespace streamexecutor::detail
