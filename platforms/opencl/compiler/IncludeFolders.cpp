#include "opencl/compiler/IncludeFolders.h"

#include <fmt/format.h>

#include <fcntl.h>
#include <unistd.h>

#include <chrono>
#include <filesystem>

namespace streamexecutor::opencl {

IncludeFolders::IncludeFolders(const char *const *options) {
  for (; options && *options; ++options) {
    const std::string_view option = *options;
    if (!option.starts_with("-I"))
      continue;
    const std::string path(option.substr(2));
    if (path.find_first_of(" \t\n\v\f\r\"'\\") == std::string::npos) {
      options_ += fmt::format(" {}", option);
      continue;
    }
    // A compiler, too, passes over a folder that it cannot open.
    const int descriptor = open(path.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
      continue;
    // Unlike /proc/self, this also holds in a compiler that the driver starts as a process.
    std::error_code ignored;
    const std::string process = std::filesystem::read_symlink("/proc/self", ignored);
    aliases_.push_back({descriptor, fmt::format("/proc/{}/fd/{}/", process, descriptor),
                        std::filesystem::path(path) / ""});
    options_ += " -I" + aliases_.back().alias;
  }
  // A driver's own cache may go by the text and options alone. It would miss that a header has been
  // edited, or that an alias now means another folder.
  if (!options_.empty())
    options_ += fmt::format(" -DSE_BUILD_TIME={}",
                            std::chrono::system_clock::now().time_since_epoch().count());
}

IncludeFolders::~IncludeFolders() {
  for (const Alias &alias : aliases_)
    close(alias.descriptor);
}

std::string IncludeFolders::restorePaths(std::string log) const {
  for (const Alias &folder : aliases_)
    for (std::size_t at = 0; (at = log.find(folder.alias, at)) != std::string::npos;
         at += folder.path.size())
      log.replace(at, folder.alias.size(), folder.path);
  return log;
}

} // namespace streamexecutor::opencl
