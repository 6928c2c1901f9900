/// \file
/// Puts the user's headers into one text, so that the cache key covers them and no compiler has to
/// find or decode them.
///
/// Conditions are not evaluated, since only the compiler knows its macros. A header is pasted
/// wherever it might take effect, and the compiler skips what it must.
#pragma once

#include "code/text/HeaderFiles.h"

namespace streamexecutor::detail {

struct IncludeRequest {
  std::string_view preamble; ///< Decoded text to put first. It may have directives too.
  std::string_view bytes;    ///< The main file, in any encoding.
  std::string path;          ///< Empty if it is no file.
  std::string name;
  std::span<const std::string> directories;
  /// Where the compiler looks of its own accord, and the user may keep headers.
  std::span<const std::string> compilerDirectories{};
  /// Every path goes through this first, and a file that it does not find is never opened.
  FileIdentifier identify = identifyFile;
};

struct ExpandedSource {
  std::string text;
  /// False where only the compiler can tell which files are included: the text then has all of its
  /// #include lines, and the compiler needs the directories.
  bool isExpanded = true;
  /// Whether the text holds every file of the user's that the compiler can read.
  bool isComplete = true;
};

Expected<ExpandedSource> expandIncludes(const IncludeRequest &request);

} // namespace streamexecutor::detail
