#include "common/Text.h"
#include "host/compiler/CompiledModule.h"
#include "host/compiler/Log.h"
#include "host/compiler/Options.h"

#include <fmt/format.h>

namespace streamexecutor::host {
namespace {

/// What Launch.cuh exports for a kernel, and for a function or variable.
using Invoke = SeStatus(void *context, const SeHostCall *call);
using Locate = void *(std::uint64_t *bytes);

/// The symbol of a variable such as "weights" or "filter::weights".
std::string mangleVariable(std::string_view name) {
  if (name.find("::") == std::string_view::npos)
    return std::string(name);
  std::string symbol = "_ZN";
  for (const std::string &part : common::split(name, ":"))
    symbol += fmt::format("{}{}", part.size(), part);
  return symbol + 'E';
}

class SystemModule final : public CompiledModule {
public:
  using CompiledModule::CompiledModule;

private:
  SeHostFunction findKernel(const common::Symbol &kernel) override {
    return {SE_HOST_FUNCTION_SIZE, object_->find<Invoke>(kernel.symbol), nullptr, nullptr};
  }

  void *findFunction(const common::Symbol &function) const override {
    auto *locate = object_->find<Locate>(function.symbol);
    return locate ? locate(nullptr) : nullptr;
  }

  std::span<std::byte> findVariable(std::string_view name) const override {
    const auto symbol = common::findSymbol(bundle_.globals, name, "variable");
    auto *locate = symbol ? object_->find<Locate>((*symbol)->symbol) : nullptr;
    if (!locate)
      return object_->findVariable(mangleVariable(name));
    std::uint64_t bytes = 0;
    auto *address = static_cast<std::byte *>(locate(&bytes));
    return {address, bytes};
  }
};

} // namespace

Expected<std::unique_ptr<plugin::PlatformModule>> loadSystemModule(common::CodeBundle bundle) {
  const std::vector<std::string> options = common::split(takeNotes(bundle), "\n");
  if (Error error = checkSanitizers(options))
    return error;
  auto object = SharedObject::load(std::exchange(bundle.code, {}), !options.empty());
  if (!object)
    return object.takeError();
  return std::make_unique<SystemModule>(std::move(bundle), std::move(*object));
}

} // namespace streamexecutor::host
