#include "api/Handles.h"
#include "code/builtin/BuiltInKernels.h"

#include <streamexecutor/detail/BuiltIn.h>

namespace streamexecutor::detail {

Expected<Module> loadBuiltIn(const Device &handle, std::string_view code) noexcept {
  return with(handle, "load of built-in kernels", [&](DeviceImpl &device) -> Expected<Module> {
    LoadedModule::Result loaded = loadBuiltInKernels(device, code);
    if (!loaded)
      return loaded.takeError();
    return Access::make<Module>(std::make_shared<ModuleImpl>(std::move(*loaded)));
  });
}

} // namespace streamexecutor::detail
