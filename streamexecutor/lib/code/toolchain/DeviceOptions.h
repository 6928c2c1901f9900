/// \file
/// nvcc's options, for a target that is not the CPU.
#pragma once

#include "code/toolchain/SeCompile.h"

namespace streamexecutor::detail {

struct DeviceOptions {
  explicit DeviceOptions(const TranslationUnit &unit);
  /// For a link. A shortcut is taken only if every object allows it.
  explicit DeviceOptions(Toolchain::Objects objects);

  SeCompile::Arguments arguments;         ///< For se-compile.
  std::vector<std::string> driverOptions; ///< For an OpenCL driver.
  bool dividesExactly = true;
};

} // namespace streamexecutor::detail
