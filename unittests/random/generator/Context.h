#pragma once

#include "Function.h"
#include "Random.h"
#include "RandomKernel.h"

namespace streamexecutor::random {

/// A `__device__` function that has been written. Its first parameter is the input buffer.
struct Helper {
  enum Kind {
    /// Takes numbers and gives one, with no side effect.
    Pure,
    /// Changes the hash through a reference, and an aggregate through a pointer.
    ByPointer,
    /// Takes an aggregate and gives another.
    ByValue,
    /// Has barriers and warp operations.
    Collective,
    Recursive,
    /// One of two, `name` followed by "a" or "b", that are called through a pointer.
    Indirect,
  };

  Kind kind;
  std::string name;
  Type result = u32;
  std::vector<Type> parameters{};
  Aggregate aggregate{};
};

/// Memory that a block's threads have in common. Any of them may read any element, except between
/// the two barriers that enclose writes to it.
struct BlockArray {
  std::string name;
  Type type;
  /// At least the number of threads.
  unsigned length;
  /// Zero if it has one dimension.
  unsigned columns = 0;
  bool isBeingWritten = false;
};

/// All that is known while one kernel is written.
struct Context {
  explicit Context(std::uint64_t seed) : random(seed) { kernel.seed = seed; }

  /// A name that no other in this kernel has.
  std::string makeName(const char *prefix) { return fill("$0$1", {prefix, nameCount++}); }
  /// A name that no other in the source has.
  std::string makeGlobalName(const char *prefix) {
    return fill("$0_$1", {makeName(prefix), kernel.seed});
  }
  /// A level no more divergent than `limit`.
  Level pickLevel(Level limit = Level::Lane) {
    return Level(random.pickWeighted(std::span(levelWeights).first(std::size_t(limit) + 1)));
  }
  Type pickInteger() {
    return random.percent(mixedWidthPercent) ? random.pick({u8, i8, u16, i16, u64, i64})
                                             : random.pick({u32, u32, i32});
  }
  Type pickType() {
    return random.percent(floatPercent) ? random.pick({f32, f32, f64}) : pickInteger();
  }
  /// Whether some threads of a block, in groups of `level` or smaller, may have left the kernel.
  /// A return later in a loop comes before the next trip.
  bool mayHaveExited(Level level) const {
    return kernelExitLevel >= level &&
           (hasReturned || !function.isKernel || function.getTrips() > 1);
  }

  Random random;
  RandomKernel kernel;
  Function function;

  std::array<unsigned, 3> levelWeights{};
  std::vector<unsigned> statementWeights;
  unsigned mixedWidthPercent = 0;
  unsigned floatPercent = 0;
  Level kernelExitLevel = Level::Block;

  std::vector<Aggregate> aggregates;
  std::vector<Array> constantTables;
  std::vector<Helper> helpers;
  std::vector<BlockArray> blockArrays;
  bool hasReturned = false;
  unsigned nameCount = 0;
};

} // namespace streamexecutor::random
