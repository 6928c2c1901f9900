#pragma once

#include "code/ModuleCode.h"
#include "code/cpu/ShapeSource.h"
#include "driver/DriverDevice.h"

#include <streamexecutor/kit/CodeBundle.h>

namespace streamexecutor::detail {

/// Loads what se-compile made for the CPU into this process. The plugin gets each kernel that is
/// asked for as a host function.
ModuleCode::Result loadCpuModule(const DriverDevice &device, kit::CodeBundle bundle);
/// The same, with code for one shape from `shapes` and not from se-compile.
ModuleCode::Result loadCpuModule(const DriverDevice &device, kit::CodeBundle bundle,
                                 std::shared_ptr<const ShapeSource> shapes);

} // namespace streamexecutor::detail
