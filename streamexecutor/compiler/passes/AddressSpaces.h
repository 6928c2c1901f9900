/// \file
/// Makes every pointer generic.
///
///     @tile = addrspace(3) global [32 x float]       @tile = global [32 x float] "se-shared"
#pragma once

#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler {

void removeAddressSpaces(Module &module);

/// Marks a __shared__ variable. One that is only declared is the dynamic shared memory.
inline constexpr StringRef sharedAttribute = "se-shared";

/// Marks a __constant__ variable.
inline constexpr StringRef cudaConstantAttribute = "se-cuda-constant";

bool isSharedVariable(const Value *value);

} // namespace streamexecutor::compiler
