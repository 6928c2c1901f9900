#include "code/LoadedModule.h"

#include "code/PluginModule.h"

namespace streamexecutor::detail {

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
