/// \file
/// Replaces operator new, on every thread and in every library, with one that can fail once.
#pragma once

namespace streamexecutor::test {

/// Makes the `count`th next allocation fail.
void failAllocation(long count);
/// Turns that off, and says whether the failure happened.
bool stopFailingAllocations();

} // namespace streamexecutor::test
