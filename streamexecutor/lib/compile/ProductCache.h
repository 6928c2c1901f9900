#pragma once

#include "compile/DiskCache.h"
#include "platform/DeviceImpl.h"

#include <functional>

namespace streamexecutor::detail {

/// One run of a compiler or linker.
struct BuildStep {
  std::string name;        ///< For the log and the trace.
  std::optional<Hash> key; ///< Absent if the result must not be cached.
  std::function<Expected<Product>()> build;
};

/// Hands `use` the step's product, from the cache if it can, and returns what `use` does. A cached
/// product that `use` refuses is built again. Threads that want the same product build it once.
/// What the disk does not take is kept in memory, up to a bound.
Error useProduct(DeviceImpl &device, const BuildStep &step,
                 const std::function<Error(const Product &)> &use);

} // namespace streamexecutor::detail
