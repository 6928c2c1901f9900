/// \file
/// Loads the kernels that `se-compile --embed` built into a program. No compiler of ours runs.
#pragma once

#include "code/LoadedModule.h"

namespace streamexecutor::detail {

/// Nothing refers to `bytes` afterwards.
LoadedModule::Result loadBuiltInKernels(TimelineDevice &device, std::string_view bytes);

} // namespace streamexecutor::detail
