/// \file
/// What Linux says about this computer.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace streamexecutor::common {

/// The value of a field of /proc/cpuinfo, for the first core. Empty if there is none.
std::string getProcessorField(std::string_view name);

/// The physical memory, or the container's limit if that is less.
std::uint64_t getTotalMemory();

/// What could be used now without swapping.
std::uint64_t getAvailableMemory();

} // namespace streamexecutor::common
