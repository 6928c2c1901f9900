#include "host/compiler/CompiledModule.h"

#include "compiler/CpuAbi.h"
#include "host/runtime/Limits.h"

#include <fmt/format.h>

namespace streamexecutor::host {
namespace {

Error describeLoss(std::string_view name) {
  return make_error(fmt::format("the compiler left out the entry point of '{}'", name));
}

} // namespace

Expected<plugin::PlatformKernel *> CompiledModule::getKernel(std::string_view name) {
  const auto symbol = common::findSymbol(bundle_.kernels, name, "kernel");
  if (!symbol)
    return symbol.takeError();
  const SeHostFunction function = findKernel(**symbol);
  if (!function.invoke)
    return describeLoss(name);
  Kernel &kernel = addKernel(name, function);
  kernel.parameters = (*symbol)->parameters;
  kernel.info.flags = SE_KERNEL_IMPLICIT_SHARED | SE_KERNEL_HAS_SIGNATURE;
  kernel.info.staticSharedBytes = (*symbol)->flags;
  if (const std::uint64_t bound = (*symbol)->value; bound != 0 && bound < maxThreadsPerBlock) {
    kernel.info.maxThreadsPerBlock = static_cast<std::uint32_t>(bound);
    kernel.info.preferredThreadsPerBlock =
        std::min(kernel.info.preferredThreadsPerBlock, kernel.info.maxThreadsPerBlock);
  }
  return &kernel;
}

Expected<plugin::Global> CompiledModule::getGlobal(std::string_view name) {
  std::span<std::byte> variable = findVariable(name);
  if (variable.empty())
    return make_error(ErrorCode::NotFound,
                      fmt::format("the module has no variable '{}'; one that is static, const or "
                                  "a template needs Source::exportGlobal",
                                  name));
  // A copy into a const variable must not crash. Kernels have its value compiled in.
  if (!SharedObject::isWritable(variable.data())) {
    const std::lock_guard lock(mutex_);
    variable =
        constants_.try_emplace(variable.data(), variable.begin(), variable.end()).first->second;
  }
  return plugin::Global{reinterpret_cast<SeMemory *>(variable.data()), variable.size()};
}

Expected<const plugin::Function *> CompiledModule::getFunction(std::string_view name) {
  const auto symbol = common::findSymbol(bundle_.functions, name, "exported function");
  if (!symbol)
    return symbol.takeError();
  const void *address = findFunction(**symbol);
  if (!address)
    return describeLoss(name);
  const plugin::Function function{reinterpret_cast<std::uintptr_t>(address), (*symbol)->parameters};
  const std::lock_guard lock(mutex_);
  return &functions_.try_emplace(*symbol, function).first->second;
}

Expected<std::unique_ptr<plugin::PlatformModule>>
loadCompiledModule(std::span<const std::byte> code) {
  Expected<common::CodeBundle> bundle = common::CodeBundle::unpack(code);
  if (!bundle)
    return bundle.takeError();
  const auto load = bundle->format == compiler::cpuFormat ? loadGeneratedModule : loadSystemModule;
  return load(std::move(*bundle));
}

} // namespace streamexecutor::host
