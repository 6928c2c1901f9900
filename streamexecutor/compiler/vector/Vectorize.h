/// \file
/// Turns one thread's code into a warp's, in which a value that varies is a <32 x T>.
#pragma once

#include "compiler/cpu/Geometry.h"
#include "compiler/cpu/Target.h"

namespace streamexecutor::compiler {

struct VectorCode {
  /// With the parameters of the thread's code. Its barriers are Suspend and Fork primitives.
  Function *function;
  std::uint64_t privateBytes;
};

/// `thread` has its threadIdx lowered and its shared memory placed, and is of no use afterwards.
/// The error is a clause, to follow "since".
llvm::Expected<VectorCode> vectorize(const Options &options, Function &thread,
                                     const Geometry &geometry, bool seesWarps,
                                     const Target &target);

} // namespace streamexecutor::compiler
