/// \file
/// What Linux says about this computer.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace streamexecutor::kit {

/// The value of a field of /proc/cpuinfo, for the first core. Empty if there is none.
std::string getProcessorField(std::string_view name);

/// Lines for a compiler's identity, which tell what instructions this CPU has.
std::string describeProcessor();

/// A line for a compiler's identity. It changes when the file is replaced, and takes no process to
/// find out.
std::string describeFile(const std::filesystem::path &path);

/// The physical memory, or the container's limit if that is less.
std::uint64_t getTotalMemory();

/// What could be used now without swapping.
std::uint64_t getAvailableMemory();

} // namespace streamexecutor::kit
