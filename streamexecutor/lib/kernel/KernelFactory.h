#pragma once

#include "kernel/KernelImpl.h"
#include "kernel/LoadedModule.h"

namespace streamexecutor::detail {

/// Finds a kernel in a module, checks it against the host's parameters and works out its limits.
Expected<std::shared_ptr<const KernelImpl>> makeKernel(const std::shared_ptr<LoadedModule> &module,
                                                       const std::string &name,
                                                       std::span<const ParameterInfo> parameters);

/// Refuses a list that the device cannot pass. Shared memory counts only if `sharedIsPassed`.
Error checkParameterBytes(const DeviceImpl &device, std::span<const ParameterInfo> parameters,
                          bool sharedIsPassed);

/// Refuses a name that no code can have: an empty one, or one with a control character.
Error checkName(std::string_view name);

} // namespace streamexecutor::detail
