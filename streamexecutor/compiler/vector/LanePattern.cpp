#include "compiler/vector/LanePattern.h"

namespace streamexecutor::compiler {
namespace {

unsigned countLowZeros(std::int64_t value) {
  return countr_zero(static_cast<std::uint64_t>(value));
}

std::int64_t subtract(std::int64_t a, std::int64_t b) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(a) - static_cast<std::uint64_t>(b));
}

} // namespace

LanePattern LanePattern::makeConstant(std::int64_t value) {
  LanePattern pattern = makeUniform(64);
  pattern.offsets.fill(value);
  return pattern;
}

std::int64_t LanePattern::getDistance(unsigned lane, unsigned size, unsigned bits) const {
  return SignExtend64(subtract(offsets[lane], offsets[lane / size * size]), bits == 0 ? 64 : bits);
}

unsigned LanePattern::getFlatSize() const {
  unsigned size = groupSize;
  for (unsigned lane = 1; lane < laneCount; ++lane)
    if (offsets[lane] != offsets[lane - 1])
      size = std::min(size, lane & -lane);
  return size;
}

unsigned LanePattern::countZeroBits() const {
  unsigned count = zeroBits;
  for (const std::int64_t offset : offsets)
    count = std::min(count, countLowZeros(offset));
  return count;
}

LanePattern merge(const LanePattern &a, const LanePattern &b, unsigned bits) {
  if (a.kind == LanePattern::Kind::Unknown || b.kind == LanePattern::Kind::Unknown)
    return a.kind == LanePattern::Kind::Unknown ? b : a;
  if (!a.isRegular() || !b.isRegular())
    return LanePattern::makeVarying();
  LanePattern merged = a;
  merged.groupSize = std::min(a.groupSize, b.groupSize);
  merged.zeroBits = std::min(a.zeroBits, b.zeroBits);
  merged.isGuarded |= b.isGuarded;
  // Wherever the difference between the two changes, a new group must start.
  std::int64_t previous = 0;
  for (unsigned lane = 0; lane < laneCount; ++lane) {
    const std::int64_t difference =
        SignExtend64(subtract(a.offsets[lane], b.offsets[lane]), bits == 0 ? 64 : bits);
    merged.zeroBits = std::min(merged.zeroBits, countLowZeros(difference));
    if (std::exchange(previous, difference) != difference && lane != 0)
      merged.groupSize = std::min(merged.groupSize, lane & -lane);
  }
  return merged.groupSize < LanePattern::minGroupSize ? LanePattern::makeVarying() : merged;
}

unsigned getPatternBits(const Type *type) {
  if (type->isPointerTy())
    return 64;
  const unsigned bits = type->isIntegerTy() ? type->getIntegerBitWidth() : 0;
  return bits > 1 && bits <= 64 ? bits : 0;
}

} // namespace streamexecutor::compiler
