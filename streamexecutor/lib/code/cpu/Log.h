#pragma once

#include "driver/DriverDevice.h"

namespace streamexecutor::detail {

/// Under SE_LOG=compiles, writes each line of `text`: which compiler was used and why, and how each
/// kernel runs.
void logCompilerNotes(const DriverDevice &device, std::string_view text);

} // namespace streamexecutor::detail
