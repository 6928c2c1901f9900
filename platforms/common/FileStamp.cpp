#include "common/FileStamp.h"

#include <fmt/format.h>

#include <sys/stat.h>

namespace streamexecutor::common {

std::string describeFile(const std::filesystem::path &path) {
  struct stat status {};
  stat(path.c_str(), &status);
  return fmt::format("{} {} {}.{}\n", path.native(), status.st_size, status.st_mtim.tv_sec,
                     status.st_mtim.tv_nsec);
}

} // namespace streamexecutor::common
