/// \file
/// Loads the best of a program's built-in code for this CPU.
#pragma once

#include "code/ModuleCode.h"
#include "code/builtin/Parts.h"
#include "driver/DriverDevice.h"

namespace streamexecutor::detail {

/// The parts must have code for the CPU.
ModuleCode::Result loadBuiltInCpuCode(const DriverDevice &device, const BuiltInParts &parts);

} // namespace streamexecutor::detail
