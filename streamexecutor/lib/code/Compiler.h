#pragma once

#include "code/LoadedModule.h"
#include "code/toolchain/Toolchain.h"

#include <streamexecutor/Module.h>

namespace streamexecutor::detail {

/// Compiles through the cache, and loads the result. A device that has no compiler of its own gets
/// the expanded text to load.
LoadedModule::Result loadSource(TimelineDevice &device, const SourceData &source);
Expected<Object> buildObject(TimelineDevice &device, const SourceData &source);
LoadedModule::Result linkObjects(TimelineDevice &device, std::span<const Object> objects);

} // namespace streamexecutor::detail
