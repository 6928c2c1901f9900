/// \file
/// What a module is like whichever compiler made it: a shared object, and its bundle's symbols.
#pragma once

#include "common/CodeBundle.h"
#include "host/compiler/SharedObject.h"
#include "host/runtime/Module.h"

#include <map>
#include <mutex>

namespace streamexecutor::host {

class CompiledModule : public Module {
public:
  CompiledModule(common::CodeBundle bundle, std::unique_ptr<SharedObject> object)
      : bundle_(std::move(bundle)), object_(std::move(object)) {}

  Expected<plugin::PlatformKernel *> getKernel(std::string_view name) final;
  Expected<plugin::Global> getGlobal(std::string_view name) final;
  Expected<const plugin::Function *> getFunction(std::string_view name) final;

protected:
  /// Each gives null, or nothing, if the shared object lacks it.
  virtual SeHostFunction findKernel(const common::Symbol &kernel) = 0;
  virtual void *findFunction(const common::Symbol &function) const = 0;
  virtual std::span<std::byte> findVariable(std::string_view name) const = 0;

  const common::CodeBundle bundle_;
  const std::unique_ptr<SharedObject> object_;

private:
  std::mutex mutex_;
  std::map<const common::Symbol *, plugin::Function> functions_;
  std::map<const std::byte *, std::vector<std::byte>> constants_;
};

/// These load what the system's compiler made, and what se-compile made.
Expected<std::unique_ptr<plugin::PlatformModule>> loadSystemModule(common::CodeBundle bundle);
Expected<std::unique_ptr<plugin::PlatformModule>> loadGeneratedModule(common::CodeBundle bundle);

} // namespace streamexecutor::host
