/// \file
/// What is known of how a value differs from lane to lane.
///
/// A regular value is `base[lane / groupSize] + offsets[lane]`, with constant offsets and a few
/// bases, so it is computed in scalars and an access through it can be a whole load or store.
///
///     n                       one group; offsets 0, 0, 0, ...     uniform
///     &a[threadIdx.x]         one group; offsets 0, 4, 8, ...
///     threadIdx.y * n         two groups, in a block of 16 by 16; offsets 0, 0, 0, ...
///     a[threadIdx.x]          varying
///
/// All arithmetic wraps at the value's width, and holds for idle lanes too.
#pragma once

#include "compiler/CpuAbi.h"
#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler {

struct LanePattern {
  enum class Kind { Unknown, Regular, Varying };
  /// Below this, scalars cost more than a vector.
  static constexpr unsigned minGroupSize = 4;

  static LanePattern makeVarying() { return {.kind = Kind::Varying}; }
  static LanePattern makeUniform(unsigned zeroBits = 0) {
    return {.kind = Kind::Regular, .zeroBits = zeroBits};
  }
  static LanePattern makeConstant(std::int64_t value);

  bool isRegular() const { return kind == Kind::Regular; }
  bool isUniform() const { return isRegular() && !isGuarded && getFlatSize() == laneCount; }
  unsigned getGroupCount() const { return laneCount / groupSize; }
  /// How far `lane` is from the first lane of its group of `size`, for a value of `bits` bits.
  std::int64_t getDistance(unsigned lane, unsigned size, unsigned bits) const;
  /// The largest groups within which the value does not change.
  unsigned getFlatSize() const;
  /// The number of low bits that are zero in every lane.
  unsigned countZeroBits() const;

  bool operator==(const LanePattern &) const = default;

  Kind kind = Kind::Unknown;
  unsigned groupSize = laneCount;
  unsigned zeroBits = 0; ///< Of every base. With 64 they are zero, and the offsets say all.
  std::array<std::int64_t, laneCount> offsets{};

  /// The pattern holds only if a test at run time finds that nothing wrapped within a group.
  bool isGuarded = false;
  /// This value's own part of that test: its first operand, cut to so many bits, must not wrap.
  unsigned guardBits = 0;
  bool guardIsSigned = false;
  /// For when the test fails, a guarded value is worked out again as a vector. This is how many
  /// instructions back that goes. At zero, the vector is always kept beside the bases.
  unsigned guardDepth = 0;
};

/// What holds for a value of `bits` bits that is either of these in all lanes.
LanePattern merge(const LanePattern &a, const LanePattern &b, unsigned bits);

/// The width of an integer or pointer that can be regular, and zero for a type that can only be
/// uniform or varying.
unsigned getPatternBits(const Type *type);

} // namespace streamexecutor::compiler
