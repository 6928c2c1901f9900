/// \file
/// Runs blocks with code that se-compile made, and supplies the functions that it calls back.
#pragma once

#include "compiler/CpuAbi.h"

#include <streamexecutor/detail/HostScheduler.h>

namespace streamexecutor::detail {

struct Invocation {
  const SeHostCall &call;
  void *const *exports;
  std::uint64_t staticSharedBytes;
};

/// `count` is not zero. After a failure the call's message says what it was.
SeStatus runBlocks(const Invocation &invocation, const compiler::Code &code, std::uint64_t first,
                   std::uint64_t count) noexcept;

} // namespace streamexecutor::detail
