/// \file
/// A kernel of a loaded module.
#pragma once

#include "cuda/runtime/Driver.h"

#include <streamexecutor/plugin/PlatformDevice.h>

#include <atomic>

namespace streamexecutor::cuda {

/// A set of modules that may include too many: each has one bit, and after 64 the bits are reused.
using ModuleMask = std::uint64_t;
inline constexpr ModuleMask allModules = ~ModuleMask{0};

struct Kernel final : plugin::PlatformKernel {
  CUfunction handle = nullptr;
  std::string name;
  ModuleMask module = 1;

  // DeviceBatching sets these.
  bool fitsChains = false;
  std::atomic<std::uint64_t> acceptedBlock = 0; ///< The shape that direct launches have had.
};

} // namespace streamexecutor::cuda
