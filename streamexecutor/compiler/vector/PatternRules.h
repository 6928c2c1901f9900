/// \file
/// The pattern of an instruction's result, from those of its operands.
///
/// Whichever rule applies, a regular result can be computed by running the instruction on the first
/// lane of each of its groups.
#pragma once

#include "compiler/vector/LanePattern.h"

namespace streamexecutor::compiler {

/// For an instruction with no effects that is no phi. No operand's pattern is Unknown.
LanePattern inferPattern(const Instruction &instruction, ArrayRef<LanePattern> operands);

} // namespace streamexecutor::compiler
