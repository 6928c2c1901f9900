#pragma once

#include "code/LoadedModule.h"
#include "code/TranslationUnit.h"

#include <streamexecutor/Module.h>

namespace streamexecutor::detail {

/// What an Object handle shares.
struct ObjectImpl {
  TimelineDevice *device;
  std::shared_ptr<const TranslationUnit> unit;
  std::string bytes;
  Hash hash; ///< Of `bytes`.
};

/// Compiles through the cache, and loads the result. A device that has no compiler of its own gets
/// the expanded text to load.
LoadedModule::Result loadSource(TimelineDevice &device, const SourceData &source);
Expected<Object> buildObject(TimelineDevice &device, const SourceData &source);
LoadedModule::Result linkObjects(TimelineDevice &device, std::span<const Object> objects);

} // namespace streamexecutor::detail
