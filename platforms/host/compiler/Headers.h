/// \file
/// The headers that stand in for the CUDA toolkit's.
#pragma once

#include <streamexecutor/kit/detail/DeviceLibrary.h>

#include <vector>

namespace streamexecutor::host {

using kit::Header;

/// SystemPrelude.cuh, all that it includes, and the headers that a source may include by name.
std::vector<Header> getHeaders();

/// Whether a source can include this without the C library's own declarations.
bool isSelfContained(std::string_view name);

} // namespace streamexecutor::host
