/// \file
/// Reads the symbols of a module that se-compile made, whatever its target.
#pragma once

#include "code/ModuleCode.h"

#include <streamexecutor/kit/CodeBundle.h>

namespace streamexecutor::detail {

std::vector<DeviceParameter> readSignature(const kit::Symbol &symbol);

/// Gives a plugin's kernel the signature of the CUDA kernel that it was made from, and at most
/// `maxThreads` in a block, unless that is zero.
void describeAsCuda(KernelEntry &entry, const kit::Symbol &kernel, std::uint64_t maxThreads);

Expected<const kit::Symbol *> findVariable(const kit::CodeBundle &bundle, std::string_view name);

} // namespace streamexecutor::detail
