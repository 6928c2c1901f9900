/// \file
/// Finds and reads the files that one source includes, each once.
#pragma once

#include "code/text/Directives.h"
#include "code/text/Files.h"

#include <filesystem>
#include <map>
#include <span>

namespace streamexecutor::detail {

/// One way to reach a file.
struct FileLocation {
  std::filesystem::path path; ///< Empty for text that came from no file.
  std::string name;           ///< As the user would spell it, for the log.
  FileIdentity identity{};
};

/// What stands between the quotes or angle brackets of an #include.
struct HeaderName {
  std::string text;
  bool isQuoted;
};

/// The header that `text` starts by naming, if it does.
std::optional<HeaderName> parseHeaderName(std::string_view text);

class HeaderFiles {
public:
  HeaderFiles(std::span<const std::string> directories,
              std::span<const std::string> compilerDirectories, FileIdentifier identify)
      : directories_(directories), compilerDirectories_(compilerDirectories), identify_(identify) {}

  /// Looks beside `includer` for a quoted name, then in the include directories. Nothing means that
  /// the header is the compiler's own, or is missing.
  const std::optional<FileLocation> &find(const HeaderName &header, const FileLocation &includer);

  /// The result lives as long as this object.
  const Expected<ScannedFile> &read(const FileLocation &location);
  /// Gives a file the content that was read earlier.
  const Expected<ScannedFile> &adopt(const FileLocation &location, std::string_view bytes);

  /// Whether a header that `find` missed is in the working directory, where compilers also look,
  /// or in one of `compilerDirectories`.
  bool compilerMayFindMore() const { return compilerMayFindMore_; }

private:
  std::optional<FileLocation> search(const HeaderName &header, const FileLocation &includer) const;

  std::span<const std::string> directories_;
  std::span<const std::string> compilerDirectories_;
  FileIdentifier identify_;
  std::map<std::pair<std::string, std::string>, std::optional<FileLocation>> found_;
  std::map<FileIdentity, Expected<ScannedFile>> files_;
  bool compilerMayFindMore_ = false;
};

} // namespace streamexecutor::detail
