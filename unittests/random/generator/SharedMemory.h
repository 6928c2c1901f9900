/// \file
/// Barriers, and the memory through which the threads of a block exchange values.
#pragma once

#include "Context.h"

namespace streamexecutor::random {

/// Declares the kernel's block arrays and fills them. No thread may have returned.
void declareBlockArrays(Context &c);
/// Empty if no block array can be read here.
std::string makeBlockArrayLoad(Context &c, Type type, Level level);

bool writeBarrier(Context &c);
/// Stores or atomics between two barriers, and then a load.
bool writeExchange(Context &c);
bool writeTreeReduction(Context &c);

} // namespace streamexecutor::random
