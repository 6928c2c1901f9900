#pragma once

#include "platform/DeviceImpl.h"

namespace streamexecutor::detail {

/// An allocation over memory that the pool does not own, such as a module's variable. `owner` is
/// released once the allocation is dropped and the work that uses it is done.
AllocationRef adoptMemory(DeviceImpl &device, SeMemory *memory, std::size_t bytes,
                          std::shared_ptr<const void> owner);

} // namespace streamexecutor::detail
