/// \file
/// Atomic operations whose results are the same in any order.
#pragma once

#include "Context.h"

namespace streamexecutor::random {

/// The name of a function whose calls commute with each other. Empty if `type` has none.
std::string pickCommutingAtomic(Context &c, Type type);

bool writeGlobalAtomic(Context &c);

} // namespace streamexecutor::random
