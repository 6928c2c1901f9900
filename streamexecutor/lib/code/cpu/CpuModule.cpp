#include "code/cpu/CpuModule.h"

#include "code/BundleSymbols.h"
#include "code/PluginModule.h"
#include "code/cpu/GeneratedKernel.h"
#include "code/cpu/Log.h"
#include "code/cpu/ShapeCompiler.h"
#include "support/FileSizeLimit.h"

#include <map>

namespace streamexecutor::detail {
namespace {

constexpr std::uint64_t maxCudaThreads = 1024;

Error describeLoss(std::string_view name) {
  return fail(ErrorCode::Internal, "the compiler left out the entry point of '{}'", name);
}

class CpuModule final : public ModuleCode {
public:
  CpuModule(const DriverDevice &device, kit::CodeBundle bundle,
            std::unique_ptr<kit::SharedObject> object, std::shared_ptr<const ShapeSource> shapes)
      : device_(device), bundle_(std::move(bundle)), object_(std::move(object)),
        shapes_(std::move(shapes)) {}

  Expected<KernelEntry> findKernel(const std::string &name) override {
    const auto found = kit::findSymbol(bundle_.kernels, name, "kernel");
    if (!found)
      return found.takeError();
    const kit::Symbol &symbol = **found;
    const auto *code = object_->find<const compiler::KernelCode>(symbol.symbol);
    if (!code)
      return describeLoss(name);
    std::shared_ptr<GeneratedKernel> &kernel = kernels_[&symbol];
    if (!kernel)
      kernel = std::make_shared<GeneratedKernel>(
          symbol, *code, object_->find<void *const>(compiler::exportsSymbol), shapes_);
    const auto invoke = [](void *context, const SeHostCall *call) {
      return static_cast<GeneratedKernel *>(context)->run(*call);
    };
    Result function = PluginModule::load(device_, invoke, kernel.get());
    if (!function)
      return function.takeError();
    Expected<KernelEntry> entry = functions_.emplace_back(std::move(*function))->findKernel(name);
    if (entry) {
      describeAsCuda(*entry, symbol,
                     symbol.value != 0 ? std::min(symbol.value, maxCudaThreads) : maxCudaThreads);
      entry->info.staticSharedBytes = symbol.flags;
    }
    return entry;
  }

  Expected<FunctionEntry> findFunction(const std::string &name) override {
    const auto symbol = kit::findSymbol(bundle_.functions, name, "exported function");
    if (!symbol)
      return symbol.takeError();
    const std::byte *address = findAddress(**symbol);
    if (!address)
      return describeLoss(name);
    return FunctionEntry{reinterpret_cast<std::uintptr_t>(address), readSignature(**symbol)};
  }

  Expected<plugin::Global> findGlobal(const std::string &name) override {
    if (!device_.info.has(Capability::HostAddressable))
      return make_error(ErrorCode::Unsupported, "the device cannot name the CPU's memory");
    const auto symbol = findVariable(bundle_, name);
    if (!symbol)
      return symbol.takeError();
    std::byte *address = findAddress(**symbol);
    if (!address)
      return describeLoss(name);
    const std::uint64_t bytes = (*symbol)->value;
    return plugin::Global{reinterpret_cast<SeMemory *>(object_->makeWritable({address, bytes})),
                          bytes};
  }

private:
  /// The symbol of a function or variable is a constant that holds its address.
  std::byte *findAddress(const kit::Symbol &symbol) const {
    std::byte *const *holder = object_->find<std::byte *const>(symbol.symbol);
    return holder ? *holder : nullptr;
  }

  const DriverDevice &device_;
  const kit::CodeBundle bundle_;
  const std::unique_ptr<kit::SharedObject> object_;
  const std::shared_ptr<const ShapeSource> shapes_;
  std::map<const kit::Symbol *, std::shared_ptr<GeneratedKernel>> kernels_;
  std::vector<std::unique_ptr<ModuleCode>> functions_; ///< The plugin's module for each kernel.
};

} // namespace

ModuleCode::Result loadCpuModule(const DriverDevice &device, kit::CodeBundle bundle) {
  const std::size_t notesEnd = bundle.extra.find('\0');
  auto shapes = ShapeCompiler::create(device, bundle.extra.substr(notesEnd + 1));
  if (!shapes)
    return shapes.takeError();
  return loadCpuModule(device, std::move(bundle), std::move(*shapes));
}

ModuleCode::Result loadCpuModule(const DriverDevice &device, kit::CodeBundle bundle,
                                 std::shared_ptr<const ShapeSource> shapes) {
  const std::string extra = std::exchange(bundle.extra, {});
  logCompilerNotes(device, std::string_view(extra).substr(0, extra.find('\0')));
  const NonFatalFileSizeLimit nonFatal;
  auto object = kit::SharedObject::load(std::exchange(bundle.code, {}), false);
  if (!object)
    return object.takeError();
  return std::make_unique<CpuModule>(device, std::move(bundle), std::move(*object),
                                     std::move(shapes));
}

} // namespace streamexecutor::detail
