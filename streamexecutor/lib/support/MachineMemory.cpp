#include "support/MachineMemory.h"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>

namespace streamexecutor::detail {

std::uint64_t readMemoryLimit(const std::filesystem::path &root) {
  auto least = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  // A line is "number:controllers:path". Version 2 has one line, with no controllers.
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string number, controllers, path; std::getline(groups, number, ':') &&
                                              std::getline(groups, controllers, ':') &&
                                              std::getline(groups, path);) {
    if (!controllers.empty() && controllers != "memory")
      continue;
    const char *const name = controllers.empty() ? "memory.max" : "memory.limit_in_bytes";
    // A container may see its own group as the top one, and none of the folders in `path`.
    std::filesystem::path folder = root / "sys/fs/cgroup" / controllers;
    for (const std::filesystem::path &part : std::filesystem::path(path)) {
      folder /= part.relative_path();
      if (std::uint64_t bytes = 0; std::ifstream(folder / name) >> bytes) // Or else it says "max".
        least = std::min(least, bytes);
    }
  }
  return least;
}

} // namespace streamexecutor::detail
