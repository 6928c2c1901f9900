#pragma once

#include <string>
#include <string_view>

namespace streamexecutor::test {

/// Parses `text` as a device name, and says how that differs from a plain second reading of it.
/// Empty if the two agree.
std::string findDeviceNameFault(std::string_view text);

} // namespace streamexecutor::test
