#pragma once

#include "host/runtime/Kernel.h"

#include <cstring>
#include <deque>

namespace streamexecutor::host {

/// Loaded code. It owns the kernels that it gives out.
class Module : public plugin::PlatformModule {
public:
  virtual Expected<plugin::PlatformKernel *> getKernel(std::string_view name) = 0;

  virtual Expected<plugin::Global> getGlobal(std::string_view) {
    return make_error(ErrorCode::NotFound, "a host function has no variables");
  }
  virtual Expected<const plugin::Function *> getFunction(std::string_view) {
    return make_error(ErrorCode::NotFound, "a host function has no device functions");
  }

protected:
  Kernel &addKernel(std::string_view name, const SeHostFunction &function) {
    Kernel &kernel = kernels_.emplace_back(std::string(name), function);
    kernel.info.preferredThreadsPerBlock = 256;
    return kernel;
  }

private:
  std::deque<Kernel> kernels_;
};

/// Loads the format "host-function".
Expected<std::unique_ptr<plugin::PlatformModule>> loadHostFunction(std::span<const std::byte> code);
/// Loads what SystemCompiler made. It is defined in compiler/CompiledModule.cpp.
Expected<std::unique_ptr<plugin::PlatformModule>>
loadCompiledModule(std::span<const std::byte> code);

} // namespace streamexecutor::host
