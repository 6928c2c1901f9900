#pragma once

#include "compile/SourceData.h"
#include "kernel/LoadedModule.h"

namespace streamexecutor::detail {

/// Compiles through the cache, and loads the result. A device that has no compiler of its own gets
/// the expanded text to load.
LoadedModule::Result loadSource(DeviceImpl &device, const SourceData &source);

} // namespace streamexecutor::detail
