/// \file
/// Expressions have no side effects, are defined for all values of their operands, and differ among
/// threads no more than their `level` says. Each can be an operand without further parentheses.
#pragma once

#include "Context.h"

namespace streamexecutor::random {

/// Has exactly the type `type`. `depth` limits the nesting of its operators.
std::string makeValue(Context &c, Type type, Level level, int depth = 2);
std::string makeLiteral(Context &c, Type type);
/// `text`, which has the type `from`, as a `to`.
std::string convert(const std::string &text, Type from, Type to);

std::string makeCondition(Context &c, Level level, int depth = 1);
/// Usually false.
std::string makeRareCondition(Context &c, Level level);

} // namespace streamexecutor::random
