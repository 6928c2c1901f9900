#include <streamexecutor/kit/Machine.h>

#include <fmt/format.h>

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <fstream>
#include <optional>

namespace streamexecutor::kit {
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

std::string describeProcessor() {
  std::string text;
  std::ifstream file("/proc/cpuinfo");
  // An empty line ends the first core's part.
  for (std::string line; std::getline(file, line) && !line.empty();)
    for (const char *field : {"model name", "flags", "Features", "CPU part"})
      if (line.starts_with(field))
        text += line + '\n';
  return text;
}

std::string describeFile(const std::filesystem::path &path) {
  struct stat status {};
  stat(path.c_str(), &status);
  return fmt::format("{} {} {}.{}\n", path.native(), status.st_size, status.st_mtim.tv_sec,
                     status.st_mtim.tv_nsec);
}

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

} // namespace streamexecutor::kit
