/// \file
/// How a scatter's elements are shared among blocks.
#pragma once

#include "array/ProgramKernel.h"

namespace streamexecutor::detail {

/// Cores that all write to a small output spend their time taking its cache lines from each other.
/// One core, whose own cache holds it, is faster.
bool scattersOnOneCore(const ArrayProgram &program, std::uint64_t count,
                       const ArrayView &destination) noexcept;

/// Enough blocks to keep the device busy, and no more, since each adds its own totals to a small
/// output. The limit keeps those totals accurate.
std::uint64_t getScatterAddSpan(std::uint64_t count, const DeviceInfo &device) noexcept;

} // namespace streamexecutor::detail
