/// \file
/// Counts heap allocations by replacing malloc, so it cannot be linked with a sanitizer.
#pragma once

#include <cstddef>
#include <functional>

namespace streamexecutor::test {

/// The allocations that the core, a plugin or this program makes on any thread while `work` runs.
/// Those of drivers and other libraries are left out.
std::size_t countOurAllocations(const std::function<void()> &work);

} // namespace streamexecutor::test
