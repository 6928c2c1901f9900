/// \file
/// What nvcc's options mean for each of se-compile's targets.
#pragma once

#include <streamexecutor/kit/detail/NvccOptions.h>

namespace streamexecutor::kit {

/// se-compile's arguments for the CPU. It refuses those that it does not know.
std::vector<std::string> translateForCpu(std::span<const NvccOption> options);

/// The same for PTX, which is to run on a GPU of this architecture, such as 90 for sm_90.
std::vector<std::string> translateForPtx(std::span<const NvccOption> options,
                                         unsigned architecture);

/// For a target that has a second stage.
struct DeviceOptions {
  static DeviceOptions translate(std::span<const NvccOption> options);
  /// For a link, in which a shortcut is taken only if every object allows it.
  static DeviceOptions combine(std::span<const DeviceOptions> objects);

  std::vector<std::string> arguments;     ///< For se-compile.
  std::vector<std::string> driverOptions; ///< For an OpenCL driver.
  bool dividesExactly = true;
};

} // namespace streamexecutor::kit
