#pragma once

#include <streamexecutor/detail/ParameterInfo.h>
#include <streamexecutor/plugin/Abi.h>

#include <memory>
#include <optional>
#include <span>

namespace streamexecutor::detail {

/// A C++ callable, ready to cross the plugin ABI in the format "host-function".
struct HostCode {
  SeStatus (*invoke)(void *context, const SeHostCall *call) = nullptr;
  std::shared_ptr<void> context;
  /// What the callable takes after its HostThread, in static storage. A pointer is listed as
  /// memory, and matches memory, shared memory or a pointer value. Absent for addHostFunction.
  std::optional<std::span<const ParameterInfo>> parameters;
  /// It is called once, so it can be launched only with one block of one thread.
  bool singleThread = false;
};

} // namespace streamexecutor::detail
