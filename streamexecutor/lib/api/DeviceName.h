#pragma once

#include "support/Errors.h"
#include "support/Text.h"

#include <charconv>

namespace streamexecutor::detail {

struct DeviceName {
  std::string_view platform;
  std::size_t index = 0;
};

/// Reads "platform" or "platform:index", ignoring white space around it.
inline Expected<DeviceName> parseDeviceName(std::string_view text) noexcept {
  text = trim(text, " \t\r\n");
  const std::size_t colon = text.find(':');
  DeviceName name{text.substr(0, colon)};
  bool valid = !name.platform.empty();
  if (colon != std::string_view::npos) {
    const char *end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data() + colon + 1, end, name.index);
    valid = valid && error == std::errc() && stop == end;
  }
  if (!valid)
    return invalid("'{}' is not a device name; write a platform and an index, as in opencl:1",
                   text);
  return name;
}

} // namespace streamexecutor::detail
