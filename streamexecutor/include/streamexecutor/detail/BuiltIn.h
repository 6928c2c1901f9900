/// \file
/// What the headers from `se-compile --embed` call. Users may keep those headers, so this keeps its
/// names and their meaning.
#pragma once

#include <streamexecutor/Device.h>
#include <streamexecutor/Module.h>

#include <string_view>

namespace streamexecutor::detail {

SE_API Expected<Module> loadBuiltIn(const Device &device, std::string_view code) noexcept;

/// Fills the members of a generated struct, until the first error.
class BuiltInLoader {
public:
  BuiltInLoader(const Device &device, std::string_view code) noexcept
      : module_(loadBuiltIn(device, code)),
        hasVariables_(module_ && device.getInfo().has(Capability::Globals)) {}

  template <typename... P> void get(Kernel<P...> &kernel, const char *name) noexcept {
    if (module_)
      take(kernel, module_->getKernel<Kernel<P...>>(name));
  }
  template <typename T> void get(GlobalDeviceMemorySlice<T> &variable, const char *name) noexcept {
    if (module_ && hasVariables_)
      take(variable, module_->getGlobal<T>(name));
  }

  template <typename Kernels> Expected<Kernels> finish(Kernels &kernels) const noexcept {
    if (!module_)
      return module_.takeError();
    return std::move(kernels);
  }

private:
  template <typename T> void take(T &member, Expected<T> found) noexcept {
    if (found)
      member = std::move(*found);
    else
      module_ = found.takeError();
  }

  Expected<Module> module_;
  bool hasVariables_;
};

} // namespace streamexecutor::detail
