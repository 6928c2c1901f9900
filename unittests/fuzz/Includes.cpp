#include "code/text/Includes.h"

#include "../compile/Folder.h"
#include "Support.h"
#include "Targets.h"
#include "code/Options.h"
#include "code/text/Decode.h"

namespace streamexecutor::fuzz {
namespace {

const test::Folder &getScratchFolder() {
  static const test::Folder folder;
  return folder;
}

std::string writeScratchFile(const char *name, std::string_view bytes) {
  // ext4 sends a file to the disk at once if it was overwritten, but not if it is new.
  std::filesystem::remove(getScratchFolder().getPath() / name);
  return getScratchFolder().write(name, bytes);
}

/// Finds nothing by a path that starts outside the scratch folder or ever leaves it. The folder has
/// no links.
std::optional<detail::FileIdentity> identifyScratchFile(const std::string &path) {
  const std::string root = getScratchFolder().getPath() / "";
  if (!path.starts_with(root) || path.find('\0') != std::string::npos)
    return std::nullopt;
  int depth = 0;
  for (const std::filesystem::path &part : std::filesystem::path(path.substr(root.size()))) {
    depth += part == ".." ? -1 : part == "." || part == "/" ? 0 : 1;
    if (depth < 0)
      return std::nullopt;
  }
  return detail::identifyFile(path);
}

} // namespace

void checkIncludes(std::string_view input) {
  using namespace detail;
  const test::Folder &folder = getScratchFolder();
  const std::string_view bytes = takePart(input);
  const std::string path = writeScratchFile("a.h", bytes);
  writeScratchFile("b.h", takePart(input));
  writeScratchFile("sub/c.h", takePart(input));

  if (const Expected<std::string> text = decodeSource(bytes))
    require(repairUtf8(*text) == *text && text->find('\r') == std::string::npos &&
                (text->empty() || text->ends_with('\n')),
            "decoded text is whole lines of UTF-8");

  SourceData source;
  source.includeDirectories = {folder.getPath(), folder.getPath() / "sub"};
  // With "-I" at its very start, the text would be looked up as a folder.
  source.options.push_back({"", " " + std::string(input)});
  const Expected<BuildSettings> settings = getBuildSettings(source, "any");
  if (!settings)
    return;
  IncludeRequest request{settings->directives, bytes, path, "a.h", settings->includeDirectories};
  request.identify = identifyScratchFile;
  const Expected<ExpandedSource> expanded = expandIncludes(request);
  if (!expanded)
    return require(!expanded.takeError().getMessage().empty(), "a refusal gives a reason");
  // A file that an option names keeps its name's bytes.
  if (settings->directives.find("#include") == std::string::npos)
    require(repairUtf8(expanded->text) == expanded->text, "expanded text is UTF-8");
  const Error error = scanDirectives(expanded->text, "whole").takeError();
  require(!error, "expanded text leaves nothing open: " + error.getMessage());
}

} // namespace streamexecutor::fuzz
