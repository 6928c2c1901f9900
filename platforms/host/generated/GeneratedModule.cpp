/// \file
/// A module that se-compile made.
#include "host/compiler/CompiledModule.h"
#include "host/compiler/Log.h"
#include "host/generated/GeneratedKernel.h"

namespace streamexecutor::host {
namespace {

class GeneratedModule final : public CompiledModule {
public:
  GeneratedModule(common::CodeBundle bundle, std::unique_ptr<SharedObject> object,
                  std::shared_ptr<const ShapeCompiler> shapes)
      : CompiledModule(std::move(bundle), std::move(object)), shapes_(std::move(shapes)) {}

private:
  SeHostFunction findKernel(const common::Symbol &symbol) override {
    const auto *code = object_->find<const compiler::KernelCode>(symbol.symbol);
    if (!code)
      return {};
    const std::lock_guard lock(kernelsMutex_);
    std::shared_ptr<GeneratedKernel> &kernel = kernels_[&symbol];
    if (!kernel)
      kernel = std::make_shared<GeneratedKernel>(
          symbol, *code, object_->find<void *const>(compiler::exportsSymbol), shapes_);
    const auto invoke = [](void *context, const SeHostCall *call) {
      return static_cast<GeneratedKernel *>(context)->run(*call);
    };
    return {SE_HOST_FUNCTION_SIZE, invoke, kernel.get(), nullptr};
  }

  /// Each symbol is a constant that holds the address.
  void *findFunction(const common::Symbol &symbol) const override {
    void *const *holder = object_->find<void *const>(symbol.symbol);
    return holder ? *holder : nullptr;
  }

  std::span<std::byte> findVariable(std::string_view name) const override {
    const auto symbol = common::findSymbol(bundle_.globals, name, "variable");
    if (!symbol)
      return {};
    return {static_cast<std::byte *>(findFunction(**symbol)), (*symbol)->value};
  }

  const std::shared_ptr<const ShapeCompiler> shapes_;
  std::mutex kernelsMutex_;
  std::map<const common::Symbol *, std::shared_ptr<GeneratedKernel>> kernels_;
};

} // namespace

Expected<std::unique_ptr<plugin::PlatformModule>> loadGeneratedModule(common::CodeBundle bundle) {
  auto shapes = ShapeCompiler::create(takeNotes(bundle));
  if (!shapes)
    return shapes.takeError();
  auto object = SharedObject::load(std::exchange(bundle.code, {}), false);
  if (!object)
    return object.takeError();
  return std::make_unique<GeneratedModule>(std::move(bundle), std::move(*object),
                                           std::move(*shapes));
}

} // namespace streamexecutor::host
