/// \file
/// The headers that stand in for the CUDA toolkit's.
#pragma once

#include "common/Token.h"
#include "compiler/device/Aliases.h"

#include <vector>

namespace streamexecutor::host {

using compiler::Header;

/// SystemPrelude.cuh, all that it includes, and the headers that a source may include by name.
std::vector<Header> getHeaders();

/// Whether a source can include this without the C library's own declarations.
bool isSelfContained(std::string_view name);

/// The name that a preprocessed #include gives. Empty for any other token.
std::string getIncludedName(const common::Token &token);

} // namespace streamexecutor::host
