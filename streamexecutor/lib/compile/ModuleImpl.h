#pragma once

#include "compile/DiskCache.h"
#include "kernel/LoadedModule.h"

namespace streamexecutor::detail {

struct ModuleImpl {
  struct Global {
    AllocationRef memory;
    std::size_t bytes;
  };

  explicit ModuleImpl(std::shared_ptr<LoadedModule> code) : code(std::move(code)) {}

  const std::shared_ptr<LoadedModule> code;
  std::mutex mutex;
  /// One allocation for each variable, so that copies through any of its slices are ordered. They
  /// own `code`, so it cannot hold them.
  std::map<std::string, Global> globals;
};

struct ObjectImpl {
  DeviceImpl *device;
  std::shared_ptr<const TranslationUnit> unit;
  std::string bytes;
  Hash hash; ///< Of `bytes`.
};

} // namespace streamexecutor::detail
