#pragma once

#include <filesystem>
#include <string>

namespace streamexecutor::common {

/// A line for a compiler's identity. It changes when the file is replaced, and takes no process to
/// find out.
std::string describeFile(const std::filesystem::path &path);

} // namespace streamexecutor::common
