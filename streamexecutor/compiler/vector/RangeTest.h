/// \file
/// Finds from two lanes whether a whole warp takes a branch the same way.
///
///     if (i < n)      all: i[0] < n && i[31] < n        none: i[0] >= n && i[31] >= n
///
/// Neither holds if the index wraps between those lanes.
#pragma once

#include "compiler/vector/WarpBuilder.h"

namespace streamexecutor::compiler {

struct RangeTest {
  Value *holdsInAll;
  Value *holdsInNone;
};

/// Empty unless `condition` orders a value with one base against a uniform one.
std::optional<RangeTest> emitRangeTest(WarpBuilder &warp, Value *condition);

} // namespace streamexecutor::compiler
