/// \file
/// The second stage for a device that takes OpenCL C, which needs no se-compile. A compiled module
/// is se-compile's bundle, with the plugin's format and code in place of the text.
#pragma once

#include "code/toolchain/PluginToolchain.h"

#include <streamexecutor/kit/CodeBundle.h>
#include <streamexecutor/kit/detail/CompilerOptions.h>

namespace streamexecutor::detail {

Expected<CompiledCode> compileOpenClBundle(const DriverDevice &device, kit::CodeBundle module,
                                           const std::string &name,
                                           const kit::DeviceOptions &options);

ModuleCode::Result loadOpenClBundle(const DriverDevice &device, const CompiledCode &code);

} // namespace streamexecutor::detail
