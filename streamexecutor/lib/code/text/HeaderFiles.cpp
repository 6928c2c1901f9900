#include "code/text/HeaderFiles.h"

#include "code/text/Decode.h"

#include <algorithm>

namespace streamexecutor::detail {
namespace {

using Path = std::filesystem::path;

Expected<ScannedFile> decodeAndScan(std::string_view bytes, const std::string &name) {
  Expected<std::string> text = decodeSource(bytes);
  if (!text)
    return addContext(fmt::format("cannot read '{}'", name), text.takeError());
  return scanDirectives(std::move(*text), name);
}

std::optional<FileLocation> locate(FileIdentifier identify, const Path &directory,
                                   const Path &shownDirectory, const std::string &header) {
  const Path path = directory / header;
  const std::optional<FileIdentity> identity = identify(path);
  if (!identity)
    return std::nullopt;
  return FileLocation{path, (shownDirectory / header).lexically_normal(), *identity};
}

} // namespace

std::optional<HeaderName> parseHeaderName(std::string_view text) {
  if (!text.starts_with('"') && !text.starts_with('<'))
    return std::nullopt;
  const bool isQuoted = text[0] == '"';
  const std::size_t end = text.find(isQuoted ? '"' : '>', 1);
  if (end == text.npos)
    return std::nullopt;
  return HeaderName{std::string(text.substr(1, end - 1)), isQuoted};
}

std::optional<FileLocation> HeaderFiles::search(const HeaderName &header,
                                                const FileLocation &includer) const {
  if (header.isQuoted || header.text.starts_with('/')) {
    const Path shown = includer.path.empty() ? Path() : Path(includer.name).parent_path();
    if (auto location = locate(identify_, includer.path.parent_path(), shown, header.text))
      return location;
  }
  for (const std::string &directory : directories_) {
    if (auto location = locate(identify_, directory, directory, header.text))
      return location;
  }
  return std::nullopt;
}

const std::optional<FileLocation> &HeaderFiles::find(const HeaderName &header,
                                                     const FileLocation &includer) {
  const auto [entry, isNew] =
      found_.try_emplace({header.isQuoted ? '"' + includer.path.native() : "", header.text});
  if (!isNew)
    return entry->second;
  entry->second = search(header, includer);
  if (!entry->second && header.text.find('\\') != header.text.npos) {
    HeaderName fromWindows = header;
    std::ranges::replace(fromWindows.text, '\\', '/');
    entry->second = search(fromWindows, includer);
  }
  const auto holdsIt = [&](const Path &directory) {
    return identify_(directory / header.text).has_value();
  };
  compilerMayFindMore_ |=
      !entry->second && (holdsIt({}) || std::ranges::any_of(compilerDirectories_, holdsIt));
  return entry->second;
}

const Expected<ScannedFile> &HeaderFiles::read(const FileLocation &location) {
  if (const auto found = files_.find(location.identity); found != files_.end())
    return found->second;
  const Expected<std::string> bytes = readSourceFile(location.path);
  if (bytes)
    return adopt(location, *bytes);
  const Error error = addContext(fmt::format("cannot read '{}'", location.name), bytes.takeError());
  return files_.emplace(location.identity, error).first->second;
}

const Expected<ScannedFile> &HeaderFiles::adopt(const FileLocation &location,
                                                std::string_view bytes) {
  return files_.emplace(location.identity, decodeAndScan(bytes, location.name)).first->second;
}

} // namespace streamexecutor::detail
