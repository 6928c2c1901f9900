/// \file
/// Reads the form that compiler/BuiltInAbi.h describes.
#pragma once

#include <streamexecutor/Error.h>

#include <map>
#include <string_view>

namespace streamexecutor::detail {

/// Each part's content by its name. Both point into the program's bytes.
using BuiltInParts = std::map<std::string_view, std::string_view>;

/// Unsupported if a newer release wrote them.
Expected<BuiltInParts> readBuiltInParts(std::string_view bytes);

} // namespace streamexecutor::detail
