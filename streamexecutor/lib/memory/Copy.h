#pragma once

#include "memory/CopyPlan.h"

namespace streamexecutor::detail {

/// Queues an upload of plain host memory, which has been read when this returns.
Error uploadNow(StreamImpl &stream, const CopyPlan &plan);

} // namespace streamexecutor::detail
