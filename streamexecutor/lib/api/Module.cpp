#include "api/Handles.h"
#include "code/KernelFactory.h"
#include "code/TranslationUnit.h"
#include "code/TypeMatch.h"

#include <streamexecutor/Module.h>

#include <algorithm>

namespace streamexecutor {
namespace {

using namespace detail;

/// The checks before looking up a variable or function. Gives the start of later messages.
Expected<std::string> startLookup(const ModuleImpl &module, std::string_view operation,
                                  std::string_view name, Capability capability) {
  const DriverDevice &device = module.code->device;
  const std::string named = fmt::format("{} of '{}'", operation, name);
  if (Error error = device.require(capability, named))
    return error;
  std::string context = fmt::format("{} on {}", named, device.id());
  if (Error error = checkName(name))
    return addContext(context, error);
  return context;
}

Expected<ModuleImpl::Global> adoptGlobal(ModuleImpl &module, const std::string &name) {
  const Lock lock(module.mutex);
  if (const auto found = module.globals.find(name); found != module.globals.end())
    return found->second;
  DeviceImpl &device = DeviceImpl::of(module.code->device);
  const Expected<plugin::Global> variable = module.code->findGlobal(name);
  if (!variable)
    return variable.takeError();
  const auto [memory, bytes] = *variable;
  const ModuleImpl::Global global{adoptMemory(device, memory, bytes, module.code, nullptr), bytes};
  return module.globals.emplace(name, global).first->second;
}

Error checkFunction(const LoadedModule &module, const std::string &name,
                    FunctionSignature signature, const FunctionEntry &entry) {
  return checkLayouts(module, name, checkFunctionSignature(name, signature, entry.signature));
}

/// The signature that exportFunction gave, or else an empty one.
FunctionSignature findExport(const LoadedModule &module, std::string_view name) {
  for (const auto &unit : module.getUnits()) {
    const auto found = std::ranges::find(unit->functions, name, &SourceData::Function::name);
    if (found != unit->functions.end())
      return found->signature;
  }
  return {};
}

} // namespace

Error detail::checkFunctionUse(const LoadedModule *module, const KernelBase *kernel,
                               const char *type) noexcept {
  const KernelImpl *launched = kernel ? Access::impl(*kernel).get() : nullptr;
  if (module && (!launched || launched->module.get() == module))
    return Error::success();
  if (!launched)
    return invalid("the {} is empty", type);
  const std::string &id = launched->device->id();
  if (!module)
    return invalid("launch of '{}' on {}: a {} argument is empty", launched->name, id, type);
  if (&module->device != launched->device)
    return invalid("launch of '{}' on {}: a {} argument belongs to {}", launched->name, id, type,
                   module->device.id());
  return invalid("launch of '{}' on {}: a {} argument comes from another module; a function value "
                 "is valid only in kernels of its own module",
                 launched->name, id, type);
}

std::shared_ptr<const LoadedModule> Module::getCode() const noexcept { return impl_->code; }

Expected<std::shared_ptr<const KernelImpl>>
Module::findKernel(std::string_view name,
                   std::span<const ParameterInfo> parameters) const noexcept {
  return with(*this, "getKernel", [&](ModuleImpl &module) {
    return makeKernel(module.code, std::string(name), parameters);
  });
}

Expected<Module::Elements> Module::findGlobal(std::string_view name,
                                              const TypeInfo &type) const noexcept {
  return with(*this, "getGlobal", [&](ModuleImpl &module) -> Expected<Elements> {
    const auto context = startLookup(module, "getGlobal", name, Capability::Globals);
    if (!context)
      return context.takeError();
    const Expected<ModuleImpl::Global> global = adoptGlobal(module, std::string(name));
    if (!global)
      return addContext(*context, global.takeError());
    if (global->bytes % type.bytes != 0)
      return fail(ErrorCode::SignatureMismatch,
                  "{}: the variable has {} bytes, which is not a whole number of {} ({} bytes)",
                  *context, global->bytes, getDisplayName(type), type.bytes);
    return Elements{global->memory, global->bytes / type.bytes};
  });
}

Expected<std::uint64_t> Module::findFunction(std::string_view view,
                                             FunctionSignature signature) const noexcept {
  return with(*this, "getFunction", [&](ModuleImpl &impl) -> Expected<std::uint64_t> {
    const std::string name(view);
    const auto context = startLookup(impl, "getFunction", name, Capability::DeviceFunctions);
    if (!context)
      return context.takeError();
    LoadedModule &module = *impl.code;
    const FunctionSignature exported = findExport(module, name);
    if (exported.empty())
      return fail(ErrorCode::NotFound,
                  "{}: the module exports no such function; name it in Source::exportFunction",
                  *context);
    const Expected<const FunctionEntry *> entry = module.findFunction(name);
    if (!entry)
      return addContext(*context, entry.takeError());
    if (Error error = checkFunction(module, name, signature, **entry))
      return error;
    if (!std::ranges::equal(exported, signature)) {
      if (Error error = checkFunction(module, name, exported, **entry))
        return addContext("as exportFunction declared it", error);
    }
    return (*entry)->value;
  });
}

Expected<Module::Elements> Module::uploadFunctions(std::span<const std::string> names,
                                                   FunctionSignature signature) const noexcept {
  return with(*this, "createFunctionTable", [&](ModuleImpl &module) -> Expected<Elements> {
    std::vector<std::uint64_t> values;
    for (const std::string &name : names) {
      const Expected<std::uint64_t> value = findFunction(name, signature);
      if (!value)
        return value.takeError();
      values.push_back(*value);
    }
    const auto device = Access::make<Device>(&DeviceImpl::of(module.code->device));
    const auto memory = device.allocateDeviceMemory<std::uint64_t>(values.size());
    if (!memory)
      return memory.takeError();
    if (Error error = device.synchronousCopyH2D(values, *memory))
      return error;
    return Elements{Access::impl(*memory), values.size()};
  });
}

} // namespace streamexecutor
