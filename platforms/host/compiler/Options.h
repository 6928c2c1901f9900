#pragma once

#include <streamexecutor/Error.h>

#include <span>
#include <string>
#include <vector>

namespace streamexecutor::host {

/// The system compiler's form of a source's options, which may be nvcc's or already its own. The
/// list ends with a null, and may itself be null.
std::vector<std::string> translateOptions(const char *const *options);

/// Those options that still matter after compiling: debug information and sanitizers.
std::vector<std::string> selectLastingOptions(std::span<const std::string> options);

/// Fails if code built with the options needs a sanitizer that this program does not have. Loading
/// such code would end the process.
Error checkSanitizers(std::span<const std::string> options);

} // namespace streamexecutor::host
