/// \file
/// Loaded code and its kernels.
#pragma once

#include "cuda/Driver.h"
#include "cuda/Ptx.h"

#include <streamexecutor/plugin/PlatformDevice.h>

namespace streamexecutor::cuda {

using ModuleOwner = Owner<CUmodule, &Driver::ModuleUnload>;

struct Kernel final : plugin::PlatformKernel {
  CUfunction handle = nullptr;
};

struct Module final : plugin::PlatformModule {
  ModuleOwner owner;
  PtxOutline outline; ///< Empty unless it was loaded from PTX.
  std::vector<std::unique_ptr<Kernel>> kernels;
};

} // namespace streamexecutor::cuda
