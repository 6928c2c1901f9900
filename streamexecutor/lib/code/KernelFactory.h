#pragma once

#include "code/KernelImpl.h"
#include "code/LoadedModule.h"

#include <streamexecutor/MultiKernelLoaderSpec.h>

#include <variant>

namespace streamexecutor::detail {

/// One entry of a MultiKernelLoaderSpec.
struct KernelImage {
  std::string name;
  std::string format;
  ComputeCapability architecture; ///< The least that a device needs.
  /// An Error stands for code that could not be read. Without a format, every device reports it.
  std::variant<std::string, Source, HostCode, Error> code;
};

/// Finds a kernel in a module, checks it against the host's parameters and works out its limits.
Expected<std::shared_ptr<const KernelImpl>> makeKernel(const std::shared_ptr<LoadedModule> &module,
                                                       const std::string &name,
                                                       std::span<const ParameterInfo> parameters);

/// The same from the best of a spec's images that the device can load.
Expected<std::shared_ptr<const KernelImpl>>
loadBestKernel(TimelineDevice &device, const MultiKernelLoaderSpec &spec,
               std::span<const ParameterInfo> parameters);

/// Completes the signature check of the kernel or function `name`: compares the fields of its
/// described structs with those in the module's source, and names the first that differs. Where
/// there is no source or no compiler to ask, the result is that of the check alone.
Error checkLayouts(const LoadedModule &module, std::string_view name, const SignatureCheck &check);

/// Refuses a list that the device cannot pass. Shared memory counts only if `sharedIsPassed`.
Error checkParameterBytes(const TimelineDevice &device, std::span<const ParameterInfo> parameters,
                          bool sharedIsPassed, std::size_t hiddenPointers = 0);

/// Refuses a name that no code can have: an empty one, or one with a control character.
Error checkName(std::string_view name);

} // namespace streamexecutor::detail
