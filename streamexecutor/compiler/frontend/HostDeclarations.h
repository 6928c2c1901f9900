/// \file
/// Gives each kernel the parameters of its `Kernel`, and each variable its element.
///
///     const float *                   se::GlobalDeviceMemory<const float>
///     extern __shared__ int tile[]    a last se::SharedDeviceMemory<int>
#pragma once

#include "compiler/Declarations.h"
#include "compiler/frontend/Interface.h"

namespace streamexecutor::compiler {

/// `bundle` is what exportInterface gave.
Declarations declareForHost(const Interface &interface, const kit::CodeBundle &bundle,
                            clang::CodeGenerator &generator);

} // namespace streamexecutor::compiler
