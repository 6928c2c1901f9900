#include "code/opencl/OpenClModule.h"

#include "code/BundleSymbols.h"
#include "code/opencl/Variables.h"

#include <pthread.h>

#include <map>

namespace streamexecutor::detail {
namespace {

/// A CPU driver keeps the local arrays of a whole block on the stack of one of its threads, and
/// the process ends if they do not fit.
std::uint64_t getStackBytesForArrays() {
  constexpr std::size_t usualBytes = 8 << 20;
  std::size_t bytes = usualBytes;
  if (pthread_attr_t defaults; pthread_getattr_default_np(&defaults) == 0) {
    pthread_attr_getstacksize(&defaults, &bytes);
    pthread_attr_destroy(&defaults);
  }
  return std::min(bytes, usualBytes) / 4 * 3;
}

Error limitToStack(KernelEntry &entry, const DeviceInfo &device, std::uint64_t privateBytes) {
  if (device.kind != DeviceKind::CPU || privateBytes == 0)
    return Error::success();
  const std::uint64_t room = getStackBytesForArrays(), threads = room / privateBytes;
  std::uint32_t &limit = entry.info.maxThreadsPerBlock;
  if (threads >= (limit != 0 ? limit : device.maxThreadsPerBlock))
    return Error::success();
  const std::string reason = fmt::format("a thread has {} bytes of local arrays, and the driver's "
                                         "stack has room for {} in a block",
                                         privateBytes, room);
  if (threads == 0)
    return make_error(ErrorCode::Unsupported, reason);
  limit = static_cast<std::uint32_t>(threads);
  entry.blockLimitReason = ", since " + reason;
  return Error::success();
}

class OpenClModule final : public ModuleCode {
public:
  OpenClModule(const DriverDevice &device, kit::CodeBundle bundle,
               std::unique_ptr<ModuleCode> loaded)
      : device_(device), bundle_(std::move(bundle)), variables_(device),
        loaded_(std::move(loaded)) {}

  Error start() {
    Expected<Manifest> manifest = Manifest::read(bundle_);
    if (!manifest)
      return manifest.takeError();
    kernels_ = std::move(manifest->kernels);
    failures_ = std::move(manifest->failures);
    Error error = variables_.create(manifest->variables);
    std::string().swap(bundle_.extra);
    return error;
  }

  Expected<KernelEntry> findKernel(const std::string &name) override {
    const auto found = kit::findSymbol(bundle_.kernels, name, "kernel");
    if (!found)
      return found.takeError();
    const kit::Symbol &symbol = **found;
    // A kernel may be asked for by several names, but the plugin only once.
    if (const auto known = entries_.find(&symbol); known != entries_.end())
      return known->second;
    Expected<KernelEntry> entry = loaded_->findKernel(symbol.symbol);
    if (entry) {
      const Manifest::Kernel &kernel = kernels_[&symbol - bundle_.kernels.data()];
      describeAsCuda(*entry, symbol, kernel.maxThreads);
      // A launch may go past the kernel's __launch_bounds__ here, but thenLaunchFor should not.
      if (std::uint32_t &preferred = entry->info.preferredThreadsPerBlock;
          symbol.value != 0 && (preferred == 0 || symbol.value < preferred))
        preferred = static_cast<std::uint32_t>(symbol.value);
      entry->hidden = listHiddenArguments(symbol.name, kernel);
      if (Error error = limitToStack(*entry, device_.info, kernel.privateBytes))
        entry = error;
    }
    if (entry.takeError().getCode() != ErrorCode::OutOfMemory)
      entries_.emplace(&symbol, entry);
    return entry;
  }

  Expected<FunctionEntry> findFunction(const std::string &name) override {
    const auto symbol = kit::findSymbol(bundle_.functions, name, "exported function");
    if (!symbol)
      return symbol.takeError();
    return FunctionEntry{(*symbol)->value, readSignature(**symbol)};
  }

  Expected<plugin::Global> findGlobal(const std::string &name) override {
    const auto symbol = findVariable(bundle_, name);
    if (!symbol)
      return symbol.takeError();
    return plugin::Global{variables_.get((*symbol)->flags), (*symbol)->value};
  }

private:
  std::shared_ptr<const HiddenArguments> listHiddenArguments(const std::string &name,
                                                             const Manifest::Kernel &kernel) const {
    HiddenArguments hidden{name,
                           {},
                           kernel.mayFail ? failures_ : nullptr,
                           kernel.hasDynamicShared,
                           kernel.readsSharedSize};
    for (const std::size_t index : kernel.variables)
      hidden.variables.push_back(variables_.get(index));
    return std::make_shared<const HiddenArguments>(std::move(hidden));
  }

  const DriverDevice &device_;
  kit::CodeBundle bundle_;
  std::vector<Manifest::Kernel> kernels_; ///< In the bundle's order.
  std::shared_ptr<const std::vector<FailureSite>> failures_;
  Variables variables_;
  const std::unique_ptr<ModuleCode> loaded_;
  std::map<const kit::Symbol *, Expected<KernelEntry>> entries_;
};

} // namespace

ModuleCode::Result loadOpenClModule(const DriverDevice &device, kit::CodeBundle bundle,
                                    std::unique_ptr<ModuleCode> loaded) {
  auto module = std::make_unique<OpenClModule>(device, std::move(bundle), std::move(loaded));
  if (Error error = module->start())
    return error;
  return module;
}

} // namespace streamexecutor::detail
