#include "host/compiler/Workspace.h"

#include <streamexecutor/kit/Process.h>
#include <streamexecutor/kit/detail/System.h>

#include <fmt/format.h>

#include <fstream>
#include <sstream>

namespace streamexecutor::host {

namespace fs = std::filesystem;

Expected<Workspace> Workspace::create() {
  const char *folder = std::getenv("TMPDIR");
  const fs::path parent = fs::absolute(folder && *folder ? folder : "/tmp");
  std::string path = parent / "streamexecutor-XXXXXX";
  if (!mkdtemp(path.data()))
    return kit::describeSystemError("make the compiler's temporary folder in", parent.native(),
                                    errno);
  return Workspace(path);
}

Workspace::~Workspace() {
  std::error_code ignored;
  if (!path_.empty())
    fs::remove_all(path_, ignored);
}

Error Workspace::write(std::string_view name, std::string_view bytes) const {
  const fs::path path = path_ / name;
  std::error_code ignored;
  fs::create_directories(path.parent_path(), ignored);
  std::ofstream file(path, std::ios::binary);
  file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  file.close();
  return file ? Error::success() : kit::describeSystemError("write", path.native(), errno);
}

Expected<std::string> Workspace::read(std::string_view name) const {
  const std::ifstream file(path_ / name, std::ios::binary);
  if (!file)
    return kit::describeSystemError("read", getPath(name), errno);
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return std::move(bytes).str();
}

Expected<std::string> Workspace::produce(const std::vector<std::string> &arguments,
                                         std::string_view output) const {
  Expected<kit::Outcome> outcome =
      kit::runProgram(arguments, kit::copyEnvironment(path_.native()), "");
  if (!outcome)
    return outcome.takeError();
  if (Expected<std::string> made = read(output); made && outcome->status == 0)
    return made;

  std::string log = outcome->output + outcome->log;
  const std::string folder = getPath();
  for (std::size_t at = 0; (at = log.find(folder, at)) != std::string::npos;)
    log.erase(at, folder.size());
  if (log.empty())
    log = fmt::format("'{}' ended with status {} and made nothing; is it a C++ compiler?",
                      arguments[0], outcome->status);
  return make_error(ErrorCode::CompileFailed, log);
}

} // namespace streamexecutor::host
