#pragma once

#include "kernel/LoadedModule.h"

namespace streamexecutor::detail {

/// Completes the signature check of the kernel or function `name`: compares the fields of its
/// described structs with those in the module's source, and names the first that differs. Where
/// there is no source or no compiler to ask, the result is that of the check alone.
Error checkLayouts(const LoadedModule &module, std::string_view name, const SignatureCheck &check);

} // namespace streamexecutor::detail
