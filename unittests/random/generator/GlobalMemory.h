/// \file
/// Loads from the buffer `in`, and stores to `data`, where each statement has a region to itself.
#pragma once

#include "Context.h"

namespace streamexecutor::random {

/// Fills RandomKernel::in and the parameters.
void makeInputs(Context &c);
/// A pointer to a new region of `data`, which starts as random bits.
std::string allocateData(Context &c, Type type, unsigned length);
std::string allocateZeroedData(Context &c, Type type, unsigned length);

std::string makeInputLoad(Context &c, Type type, Level level);

bool writeVectorLoad(Context &c);
/// A load whose address is wild in the lanes that skip it.
bool writeGuardedLoad(Context &c);
bool writeGlobalStore(Context &c);

} // namespace streamexecutor::random
