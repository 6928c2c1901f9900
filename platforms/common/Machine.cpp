#include "common/Machine.h"

#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <fstream>
#include <optional>

namespace streamexecutor::common {
namespace {

/// What follows the colon on the first line that starts with `name`.
std::string readField(const char *path, std::string_view name) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with(name))
      continue;
    const std::size_t start = line.find_first_not_of(" \t:", name.size());
    return start == std::string::npos ? "" : line.substr(start);
  }
  return "";
}

std::optional<std::uint64_t> parseNumber(const std::string &text) {
  std::uint64_t value = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc())
    return std::nullopt;
  return value;
}

} // namespace

std::string getProcessorField(std::string_view name) { return readField("/proc/cpuinfo", name); }

std::uint64_t getTotalMemory() {
  auto bytes = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  for (const char *limit :
       {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"})
    bytes = std::min(bytes, parseNumber(readField(limit, "")).value_or(bytes));
  return bytes;
}

std::uint64_t getAvailableMemory() {
  const auto kibibytes = parseNumber(readField("/proc/meminfo", "MemAvailable"));
  return kibibytes ? *kibibytes << 10 : getTotalMemory();
}

} // namespace streamexecutor::common
