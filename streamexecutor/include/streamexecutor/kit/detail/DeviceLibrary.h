/// \file
/// CUDA's functions and types as plain C++, for a compiler that is not NVIDIA's.
#pragma once

#include <span>
#include <string_view>

namespace streamexecutor::kit {

struct Header {
  std::string_view name; ///< As an #include spells it.
  std::string_view text; ///< A null follows it.
};

/// The library itself, which starts at Device.cuh.
std::span<const Header> getDeviceLibrary();
/// The text of one of those, or null.
const char *findDeviceHeader(std::string_view name);

/// What stands in for the toolkit's headers, such as cooperative_groups.h.
std::span<const Header> getToolkitHeaders();

} // namespace streamexecutor::kit
