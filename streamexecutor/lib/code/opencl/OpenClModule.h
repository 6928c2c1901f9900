#pragma once

#include "code/ModuleCode.h"
#include "driver/DriverDevice.h"

#include <streamexecutor/kit/CodeBundle.h>

namespace streamexecutor::detail {

/// Makes `loaded`, the plugin's module of the OpenCL C that se-compile wrote, look like the CUDA
/// source that `bundle` describes.
ModuleCode::Result loadOpenClModule(const DriverDevice &device, kit::CodeBundle bundle,
                                    std::unique_ptr<ModuleCode> loaded);

} // namespace streamexecutor::detail
