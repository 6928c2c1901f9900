/// \file
/// Asks the compiler for the values of constant expressions, without running anything.
///
/// Each pair becomes the bounds of an array, and a pointer to that is a parameter of an empty
/// kernel. The driver reports the parameter's type with the bounds evaluated: "char[12][4]*".
#pragma once

#include "opencl/compiler/Program.h"

namespace streamexecutor::opencl {

using ProbeQuestion = std::array<std::string, 2>;
using ProbeAnswer = std::array<std::int64_t, 2>; ///< No value may be below -1.

/// The text to add at the end of a source.
std::string writeProbes(std::span<const ProbeQuestion> questions);

Expected<std::vector<ProbeAnswer>> readProbes(const Program &program, std::size_t count);

bool isProbeKernel(std::string_view name);

} // namespace streamexecutor::opencl
