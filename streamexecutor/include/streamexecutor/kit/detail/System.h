/// \file
/// The environment's variables, and the system's errors.
#pragma once

#include <streamexecutor/Error.h>

#include <cstdlib>
#include <string>
#include <system_error>

namespace streamexecutor::kit {

/// Empty if it is not set.
inline std::string_view getVariable(const char *name) {
  const char *value = std::getenv(name);
  return value ? value : "";
}

/// "cannot <action> '<path>'", and what the errno value `code` means.
inline Error describeSystemError(const std::string &action, const std::string &path, int code) {
  return make_error(ErrorCode::Unavailable, "cannot " + action + " '" + path +
                                                "': " + std::generic_category().message(code));
}

} // namespace streamexecutor::kit
