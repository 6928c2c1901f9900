/// \file
/// Spreads a range over the cores, on oneTBB's threads.
#pragma once

#include <cstdint>

namespace streamexecutor::host {

enum class Split {
  /// One piece for each core, the same each time, so that data stays in its cache. It costs least,
  /// but the caller spins until all are done.
  Brief,
  /// One piece for each core.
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
