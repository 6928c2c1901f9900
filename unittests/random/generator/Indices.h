/// \file
/// Values that step from lane to lane, and that may wrap within a warp.
#pragma once

#include "Context.h"

namespace streamexecutor::random {

/// An expression of some integer type, from 0 to `max` in this kernel's launch.
struct Index {
  std::string text;
  unsigned max;
  /// Whether it equals `max` in every thread.
  bool isFixed = false;
};

/// Part of the thread's place in the launch.
Index pickCoordinate(Context &c, Level level);
/// Below 2^24.
Index makeSmallValue(Context &c, Level level);
/// Below `length`.
std::string makeIndex(Context &c, Level level, unsigned length);
/// A u64 or i64, widened from 32 bits that pass 2^31 or 2^32 as the lane grows.
std::string makeWrappingValue(Context &c, Level level);
/// A 64-bit value that is one-to-one in the u32 `base`. It is `base` less a little, or where that
/// would be negative, far outside any buffer.
std::string makeWildIndex(Context &c, const std::string &base);

} // namespace streamexecutor::random
