#pragma once

#include "code/ModuleCode.h"
#include "driver/DriverDevice.h"

#include <streamexecutor/kit/CodeBundle.h>

namespace streamexecutor::detail {

/// Loads what se-compile made for the CPU into this process. The plugin gets each kernel that is
/// asked for as a host function.
ModuleCode::Result loadCpuModule(const DriverDevice &device, kit::CodeBundle bundle);

} // namespace streamexecutor::detail
