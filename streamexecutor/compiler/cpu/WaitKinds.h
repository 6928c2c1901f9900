#pragma once

#include "compiler/passes/Primitives.h"

#include <streamexecutor/detail/HostScheduler.h>

namespace streamexecutor::compiler {

/// What the runtime calls the wait at a primitive that involves other threads.
inline std::uint32_t getWaitKind(Primitive primitive) {
  switch (primitive) {
  case Primitive::Barrier:
    return SE_HOST_WAIT_BLOCK;
  case Primitive::Shuffle:
    return SE_HOST_WAIT_SHUFFLE;
  case Primitive::Ballot:
    return SE_HOST_WAIT_VOTE;
  case Primitive::Match:
    return SE_HOST_WAIT_MATCH;
  default:
    return SE_HOST_WAIT_ACTIVE;
  }
}

} // namespace streamexecutor::compiler
