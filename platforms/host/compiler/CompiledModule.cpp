/// \file
/// A module that the system's compiler made: a shared object, and its bundle's symbols.
#include "host/compiler/Options.h"
#include "host/runtime/Limits.h"
#include "host/runtime/Module.h"

#include <streamexecutor/kit/CodeBundle.h>
#include <streamexecutor/kit/detail/SharedObject.h>
#include <streamexecutor/kit/detail/Text.h>

#include <fmt/format.h>

#include <map>
#include <mutex>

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
  for (const std::string &part : kit::split(name, ":"))
    symbol += fmt::format("{}{}", part.size(), part);
  return symbol + 'E';
}

Error describeLoss(std::string_view name) {
  return make_error(fmt::format("the compiler left out the entry point of '{}'", name));
}

class CompiledModule final : public Module {
public:
  CompiledModule(kit::CodeBundle bundle, std::unique_ptr<kit::SharedObject> object)
      : bundle_(std::move(bundle)), object_(std::move(object)) {}

  Expected<plugin::PlatformKernel *> getKernel(std::string_view name) override {
    const auto symbol = kit::findSymbol(bundle_.kernels, name, "kernel");
    if (!symbol)
      return symbol.takeError();
    auto *invoke = object_->find<Invoke>((*symbol)->symbol);
    if (!invoke)
      return describeLoss(name);
    Kernel &kernel = addKernel(name, {SE_HOST_FUNCTION_SIZE, invoke, nullptr, nullptr});
    kernel.parameters = (*symbol)->parameters;
    kernel.info.flags = SE_KERNEL_IMPLICIT_SHARED | SE_KERNEL_HAS_SIGNATURE;
    kernel.info.staticSharedBytes = (*symbol)->flags;
    if (const std::uint64_t bound = (*symbol)->value; bound < maxThreadsPerBlock)
      kernel.info.maxThreadsPerBlock = static_cast<std::uint32_t>(bound);
    return &kernel;
  }

  Expected<plugin::Global> getGlobal(std::string_view name) override {
    const std::span<std::byte> found = findVariable(name);
    if (found.empty())
      return make_error(ErrorCode::NotFound,
                        fmt::format("the module has no variable '{}'; one that is static, const or "
                                    "a template needs Source::exportGlobal",
                                    name));
    return plugin::Global{reinterpret_cast<SeMemory *>(object_->makeWritable(found)), found.size()};
  }

  Expected<const plugin::Function *> getFunction(std::string_view name) override {
    const auto symbol = kit::findSymbol(bundle_.functions, name, "exported function");
    if (!symbol)
      return symbol.takeError();
    auto *locate = object_->find<Locate>((*symbol)->symbol);
    if (!locate)
      return describeLoss(name);
    const plugin::Function function{reinterpret_cast<std::uintptr_t>(locate(nullptr)),
                                    (*symbol)->parameters};
    const std::lock_guard lock(mutex_);
    return &functions_.try_emplace(*symbol, function).first->second;
  }

private:
  std::span<std::byte> findVariable(std::string_view name) const {
    const auto symbol = kit::findSymbol(bundle_.globals, name, "variable");
    auto *locate = symbol ? object_->find<Locate>((*symbol)->symbol) : nullptr;
    if (!locate)
      return object_->findVariable(mangleVariable(name));
    std::uint64_t bytes = 0;
    auto *address = static_cast<std::byte *>(locate(&bytes));
    return {address, bytes};
  }

  const kit::CodeBundle bundle_;
  const std::unique_ptr<kit::SharedObject> object_;
  std::mutex mutex_;
  std::map<const kit::Symbol *, plugin::Function> functions_;
};

} // namespace

Expected<std::unique_ptr<plugin::PlatformModule>>
loadCompiledModule(std::span<const std::byte> code) {
  Expected<kit::CodeBundle> bundle = kit::CodeBundle::unpack(code);
  if (!bundle)
    return bundle.takeError();
  const std::vector<std::string> options = kit::split(bundle->extra, "\n");
  if (Error error = checkSanitizers(options))
    return error;
  auto object = kit::SharedObject::load(std::exchange(bundle->code, {}), !options.empty());
  if (!object)
    return object.takeError();
  return std::make_unique<CompiledModule>(std::move(*bundle), std::move(*object));
}

} // namespace streamexecutor::host
