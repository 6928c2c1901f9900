/// \file
/// Spreads a range over the cores. Only Parallel.cpp knows oneTBB.
#pragma once

#include <cstdint>

namespace streamexecutor::host {

enum class Split {
  /// One piece for each core, the same each time. It costs least, and data stays in its cache.
  Even,
  /// Idle cores take pieces from busy ones.
  Balanced
};

using RangeFunction = void (*)(const void *context, std::uint64_t begin, std::uint64_t end);

unsigned getCoreCount();

void runInParallel(std::uint64_t count, Split split, RangeFunction function, const void *context);

/// Calls `body(begin, end)`, which must not throw, for pieces that cover [0, count).
template <typename Body> void runInParallel(std::uint64_t count, Split split, const Body &body) {
  const RangeFunction call = [](const void *context, std::uint64_t begin, std::uint64_t end) {
    (*static_cast<const Body *>(context))(begin, end);
  };
  runInParallel(count, split, call, &body);
}

} // namespace streamexecutor::host
