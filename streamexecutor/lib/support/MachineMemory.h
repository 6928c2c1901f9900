#pragma once

#include <cstdint>
#include <filesystem>

namespace streamexecutor::detail {

/// The bytes of memory that this process can have: the machine's, or less if its control group or
/// one above that has a limit. `root` is where /proc and /sys are.
std::uint64_t readMemoryLimit(const std::filesystem::path &root = "/");

} // namespace streamexecutor::detail
