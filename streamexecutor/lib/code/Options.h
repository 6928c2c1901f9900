#pragma once

#include "code/SourceData.h"

#include <streamexecutor/Error.h>

namespace streamexecutor::detail {

/// A source's settings for one platform. Options that define macros or name files are sorted in
/// with the others of their kind, so that expansion and the cache key see them.
struct BuildSettings {
  std::string directives; ///< #define, #undef and #include lines.
  std::vector<std::string> includeDirectories;
  std::vector<std::string> options; ///< One word each.
};

Expected<BuildSettings> getBuildSettings(const SourceData &source, std::string_view platform);

} // namespace streamexecutor::detail
