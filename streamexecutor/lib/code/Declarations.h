#pragma once

#include <streamexecutor/Error.h>
#include <streamexecutor/detail/TypeInfo.h>

#include <span>
#include <string>

namespace streamexecutor::detail {

/// Device code that declares these described structs, and those in them, with the host's layout.
Expected<std::string> writeDeclarations(std::span<const TypeInfo *const> structs,
                                        std::string_view language);

} // namespace streamexecutor::detail
