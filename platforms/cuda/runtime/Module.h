/// \file
/// Loaded code, with its kernels, variables and functions.
#pragma once

#include "cuda/runtime/Kernel.h"
#include <streamexecutor/kit/CodeBundle.h>

#include <map>
#include <mutex>

namespace streamexecutor::cuda {

/// The device's context is current in every method.
class Module final : public plugin::PlatformModule {
public:
  /// A zero byte follows `code`. `architecture` is 90 for sm_90.
  static Expected<std::unique_ptr<Module>> load(CUcontext context, unsigned architecture,
                                                std::string_view format, std::string_view code);

  Expected<plugin::PlatformKernel *> getKernel(std::string_view name, std::uint64_t maxSharedBytes);
  Expected<plugin::Global> getGlobal(std::string_view name) const;
  /// Reads the function's address through `stream`, which has no other work.
  Expected<const plugin::Function *> getFunction(std::string_view name, CUstream stream);
  ModuleMask getMask() const { return mask_; }

private:
  static ModuleMask takeMask();
  Expected<const kit::Symbol *> findKernel(std::string_view name);
  Expected<plugin::Global> findVariable(const std::string &symbol) const;

  const ModuleMask mask_ = takeMask();
  Owner<CUmodule, &Driver::ModuleUnload> owner_;
  /// The names and signatures that the code reveals. Its `code` is empty.
  kit::CodeBundle symbols_;
  bool isListed_ = false; ///< Whether `symbols_` has all the kernels, or only those found so far.
  std::vector<std::unique_ptr<Kernel>> kernels_;
  std::mutex functionsMutex_;
  std::map<std::string, plugin::Function, std::less<>> functions_;
};

} // namespace streamexecutor::cuda
