#include "code/LoadedModule.h"

#include "code/PluginModule.h"
#include "code/TranslationUnit.h"

#include <streamexecutor/kit/CodeBundle.h>

namespace streamexecutor::detail {
namespace {

/// A plugin's own compiler builds every kernel, but the result must not depend on which ran.
bool isLeftOut(const std::string &kernel, const LoadedModule::Units &units) {
  return !units.empty() && std::ranges::all_of(units, [&](const auto &unit) {
    if (!unit->keepsOnlyExports)
      return false;
    std::vector<kit::Symbol> exports(unit->kernels.size());
    for (std::size_t i = 0; i < exports.size(); ++i)
      exports[i].name = unit->kernels[i];
    const auto found = kit::findSymbol(exports, kernel, "kernel");
    return found.takeError().getCode() == ErrorCode::NotFound;
  });
}

} // namespace

LoadedModule::Result LoadedModule::adopt(TimelineDevice &device, ModuleCode::Result code,
                                         Units units) {
  if (!code)
    return code.takeError();
  return std::make_shared<LoadedModule>(device, std::move(*code), std::move(units));
}

LoadedModule::Result LoadedModule::load(TimelineDevice &device, const HostCode &code) {
  if (!code.invoke)
    return invalid("its host function is null");
  Result loaded = adopt(device, PluginModule::load(device, code.invoke, code.context.get()));
  if (!loaded)
    return loaded;
  LoadedModule &module = **loaded;
  module.hostCode_ = code;
  module.dropContext_ = [context = std::move(module.hostCode_->context)] {};
  return loaded;
}

LoadedModule::~LoadedModule() {
  // These closures are small enough to need no allocation.
  device.reaper.add(users, {[&holds = device.holds, code = code_.release()] {
                      holds.dispose([code] { delete code; });
                    }});
  // The plugin never touches the context after the last launch, so it need not wait for the unload.
  if (dropContext_)
    device.reaper.add(users, {.call = std::move(dropContext_),
                              .mayWaitForDevice = false,
                              .userCode = reinterpret_cast<const void *>(hostCode_->invoke)});
}

Expected<const KernelEntry *> LoadedModule::findKernel(const std::string &name) {
  const Lock lock(mutex_);
  if (const auto found = kernels_.find(name); found != kernels_.end())
    return &found->second;
  if (isLeftOut(name, units_))
    return fail(ErrorCode::NotFound,
                "the module has no kernel '{}', since its source has keepOnlyExports() and does "
                "not export it",
                name);
  Expected<KernelEntry> entry = code_->findKernel(name);
  if (!entry)
    return entry.takeError();
  if (hostCode_ && hostCode_->parameters)
    entry->parameters = describeHostKernel(*hostCode_->parameters);
  else if (hostCode_)
    entry->parameters.reset();
  return &kernels_.emplace(name, std::move(*entry)).first->second;
}

Expected<const FunctionEntry *> LoadedModule::findFunction(const std::string &name) {
  const Lock lock(mutex_);
  if (const auto found = functions_.find(name); found != functions_.end())
    return &found->second;
  Expected<FunctionEntry> entry = code_->findFunction(name);
  if (!entry)
    return entry.takeError();
  return &functions_.emplace(name, std::move(*entry)).first->second;
}

Expected<plugin::Global> LoadedModule::findGlobal(const std::string &name) {
  const Lock lock(mutex_);
  return code_->findGlobal(name);
}

} // namespace streamexecutor::detail
