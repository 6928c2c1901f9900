#pragma once

#include "code/cache/DiskCache.h"
#include "driver/DriverDevice.h"

namespace streamexecutor::detail {

/// One run of a compiler or linker.
struct BuildStep {
  std::string name;        ///< For the log and the trace.
  std::optional<Hash> key; ///< Absent if the result must not be cached.
  std::function<Expected<CompiledCode>()> build;
};

/// Hands `use` the step's code, from the cache if it can, and returns what `use` does. Cached code
/// that `use` refuses is built again. Threads that want the same code build it once. What the disk
/// does not take is kept in memory, up to a bound.
Error useCompiledCode(DriverDevice &device, const BuildStep &step,
                      const std::function<Error(const CompiledCode &)> &use);

} // namespace streamexecutor::detail
