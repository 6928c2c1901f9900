/// \file
/// Sends transcendental functions to SLEEF, whose results are within CUDA's error bounds. The forms
/// chosen give the same bits for a scalar as for a vector.
///
///     expf(x)         Sleef_finz_expf1_u10purecfma(x)
#pragma once

#include "compiler/cpu/Target.h"
#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler {

void useMathLibrary(Function &function, const Target &target);

/// For a function that useMathLibrary chose, the one that takes the target's vectors. Else null.
Function *getVectorForm(Function &scalar, const Target &target);

} // namespace streamexecutor::compiler
