#pragma once

#include "code/LoadedModule.h"

namespace streamexecutor::detail {

/// A checked kernel, with all that a launch needs worked out. Immutable.
struct KernelImpl {
  TimelineDevice *device = nullptr;
  SeKernel *handle = nullptr;
  /// Set if a launch's arguments are not those that the plugin's kernel takes.
  std::shared_ptr<const HiddenArguments> hidden;
  /// The device's limits, narrowed to this kernel's. None is zero.
  std::array<std::uint32_t, 3> maxBlock{};
  std::array<std::uint32_t, 3> maxGrid{};
  KernelAttributes attributes;
  std::uint32_t preferredThreadsPerBlock = 1; ///< For thenLaunchFor.
  std::uint32_t launchFlags = 0;              ///< SE_LAUNCH_...
  std::array<std::uint32_t, 3> cluster{};
  std::vector<std::uint32_t> memoryParameters; ///< The indices of those that are device memory.
  /// Those of them that a launch may write, in rising order.
  std::vector<std::uint32_t> writtenParameters;
  std::vector<std::uint32_t> readParameters; ///< The rest of them.
  std::string name;
  std::string blockLimitReason; ///< As in KernelEntry.
  /// Unloads through the Reaper, so queued launches need not hold the kernel.
  std::shared_ptr<LoadedModule> module;
};

} // namespace streamexecutor::detail
