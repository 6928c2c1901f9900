/// \file
/// The headers that stand in for the CUDA toolkit's. They are embedded from device/.
#pragma once

#include "common/Token.h"

#include <span>
#include <string_view>

namespace streamexecutor::host {

struct Header {
  std::string_view name;
  std::string_view text;
};

/// Prelude.cuh, all that it includes, and the headers that a source may include by name.
std::span<const Header> getHeaders();

/// Whether a source can include this without the C library's own declarations.
bool isSelfContained(std::string_view name);

/// The name that a preprocessed #include gives. Empty for any other token.
std::string getIncludedName(const common::Token &token);

} // namespace streamexecutor::host
