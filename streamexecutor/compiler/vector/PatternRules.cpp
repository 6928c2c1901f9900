#include "compiler/vector/PatternRules.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>

namespace streamexecutor::compiler {
namespace {

using Guess = std::optional<LanePattern>;
using Bits = std::uint64_t;

constexpr unsigned maxGuardDepth = 4;

template <typename Compute>
LanePattern withOffsets(LanePattern pattern, unsigned bits, Compute compute) {
  for (unsigned lane = 0; lane < laneCount; ++lane)
    pattern.offsets[lane] = SignExtend64(compute(lane), bits);
  pattern.zeroBits = pattern.zeroBits >= bits ? 64 : pattern.zeroBits;
  return pattern;
}

bool isKnown(const LanePattern &pattern) { return pattern.zeroBits >= 64 && !pattern.isGuarded; }

std::optional<Bits> getConstant(const LanePattern &pattern) {
  return isKnown(pattern) && pattern.isUniform() ? std::optional<Bits>(pattern.offsets[0])
                                                 : std::nullopt;
}

/// `a + factor * b`.
LanePattern addMultiple(LanePattern a, const LanePattern &b, Bits factor, unsigned bits) {
  a.groupSize = std::min(a.groupSize, b.groupSize);
  a.zeroBits = std::min(a.zeroBits, b.zeroBits + static_cast<unsigned>(countr_zero(factor)));
  return withOffsets(a, bits,
                     [&](unsigned lane) { return a.offsets[lane] + factor * b.offsets[lane]; });
}

LanePattern scale(const LanePattern &pattern, Bits factor, unsigned bits) {
  return addMultiple(LanePattern::makeConstant(0), pattern, factor, bits);
}

/// The same value, with each group's base taken at its first lane.
LanePattern rebase(LanePattern pattern, unsigned bits) {
  const LanePattern old = pattern;
  for (unsigned lane = 0; lane < laneCount; lane += pattern.groupSize)
    pattern.zeroBits = std::min<unsigned>(pattern.zeroBits, countr_zero<Bits>(old.offsets[lane]));
  return withOffsets(pattern, 64,
                     [&](unsigned lane) { return old.getDistance(lane, old.groupSize, bits); });
}

/// The same value, with offsets that fit in the bases' zero bits. No carry then passes between the
/// two, so an operation on bits can treat them apart. The groups may have to be smaller for that.
LanePattern separate(LanePattern pattern, unsigned bits) {
  const Bits low = maskTrailingOnes<Bits>(std::min(pattern.zeroBits, bits));
  const LanePattern old = pattern;
  for (unsigned lane = 1; lane < laneCount; ++lane)
    if (((old.offsets[lane] ^ old.offsets[lane - 1]) & ~low & maskTrailingOnes<Bits>(bits)) != 0)
      pattern.groupSize = std::min(pattern.groupSize, lane & -lane);
  return withOffsets(pattern, 64, [&](unsigned lane) { return old.offsets[lane] & low; });
}

/// The value as a number of `bits` bits, if it does not wrap at that width within a group.
Guess guard(const LanePattern &pattern, unsigned bits, bool isSigned) {
  LanePattern guarded = rebase(pattern, bits);
  const auto [lowest, highest] =
      std::minmax_element(guarded.offsets.begin(), guarded.offsets.end());
  // The test would fail too often to be worth making.
  if (bits < 8 || static_cast<Bits>(*highest) - *lowest >= Bits{1} << (bits - 2))
    return std::nullopt;
  guarded.zeroBits = std::min(guarded.zeroBits, bits - 1);
  guarded.guardBits = bits;
  guarded.guardIsSigned = isSigned;
  return guarded;
}

/// For functions of the lane alone.
Guess evaluate(unsigned code, const LanePattern &a, const LanePattern &b, unsigned bits) {
  bool isDefined = true;
  const LanePattern result =
      withOffsets(LanePattern::makeConstant(0), bits, [&](unsigned lane) -> Bits {
        const Bits x = a.offsets[lane] & maskTrailingOnes<Bits>(bits);
        const Bits y = b.offsets[lane] & maskTrailingOnes<Bits>(bits);
        if (code == Instruction::And || code == Instruction::Or || code == Instruction::Xor)
          return code == Instruction::And ? x & y : code == Instruction::Or ? x | y : x ^ y;
        if (code == Instruction::Mul)
          return x * y;
        if ((code == Instruction::UDiv || code == Instruction::URem) && getConstant(b) && y != 0)
          return code == Instruction::UDiv ? x / y : x % y;
        if ((code == Instruction::LShr || code == Instruction::AShr) && y < bits)
          return code == Instruction::LShr ? x >> y : a.offsets[lane] >> y;
        isDefined = false;
        return 0;
      });
  return isDefined ? Guess(result) : std::nullopt;
}

Guess inferBitwise(unsigned code, const LanePattern &a, Bits constant, unsigned bits) {
  LanePattern parts = separate(a, bits);
  const unsigned split = std::min(a.zeroBits, bits);
  const Bits low = maskTrailingOnes<Bits>(split);
  const Bits high = constant & ~low & maskTrailingOnes<Bits>(bits);
  if (code == Instruction::And) {
    parts.zeroBits = countr_zero(high);
    parts.groupSize = high == 0 ? laneCount : parts.groupSize;
    if (parts.groupSize < a.groupSize && isMask_64(high | (constant & low)))
      return guard(a, countr_one(high | low), false);
  }
  return withOffsets(parts, bits, [&](unsigned lane) {
    const Bits x = parts.offsets[lane], y = constant & low;
    return code == Instruction::And ? x & y : code == Instruction::Or ? x | y : x ^ y;
  });
}

Guess inferRightShift(const LanePattern &a, Bits count, bool isSigned, unsigned bits) {
  Guess shifted = separate(a, bits);
  if (shifted->groupSize < a.groupSize) {
    const Guess guarded = guard(a, bits, isSigned);
    if (guarded &&
        all_of(guarded->offsets, [&](Bits offset) { return Bits(countr_zero(offset)) >= count; }))
      shifted = guarded;
  }
  shifted->zeroBits -= std::min<Bits>(shifted->zeroBits, count);
  return withOffsets(*shifted, bits,
                     [&](unsigned lane) { return shifted->offsets[lane] >> count; });
}

Guess inferBinary(unsigned code, const LanePattern &a, const LanePattern &b, unsigned bits) {
  if (code == Instruction::Add || code == Instruction::Sub)
    return addMultiple(a, b, code == Instruction::Add ? 1 : -1, bits);
  if (const Guess known = isKnown(a) && isKnown(b) ? evaluate(code, a, b, bits) : std::nullopt)
    return known;
  const std::optional<Bits> constant = getConstant(b);
  if (constant && code == Instruction::Mul)
    return scale(a, *constant, bits);
  if (constant && code == Instruction::Shl && *constant < bits)
    return scale(a, Bits{1} << *constant, bits);
  if (!constant || a.zeroBits >= 64)
    return std::nullopt;
  if ((code == Instruction::LShr || code == Instruction::AShr) && *constant < bits)
    return inferRightShift(a, *constant, code == Instruction::AShr, bits);
  return Instruction::isBitwiseLogicOp(code) ? inferBitwise(code, a, *constant, bits)
                                             : std::nullopt;
}

Guess inferCast(const CastInst &conversion, const LanePattern &a, unsigned bits) {
  const unsigned from = getPatternBits(conversion.getSrcTy());
  if (from == 0)
    return std::nullopt;
  if (bits <= from)
    return withOffsets(a, bits, [&](unsigned lane) { return a.offsets[lane]; });
  const bool isSigned = isa<SExtInst>(conversion);
  if (a.zeroBits >= 64 && isSigned)
    return a;
  const LanePattern parts = separate(a, from);
  if (parts.groupSize == a.groupSize)
    return parts;
  const Guess guarded = guard(a, from, isSigned);
  return guarded ? guarded : parts;
}

Guess inferAddress(const GetElementPtrInst &address, ArrayRef<LanePattern> operands) {
  LanePattern sum = operands[0];
  auto step = gep_type_begin(address);
  for (unsigned i = 1; i < operands.size(); ++i, ++step) {
    if (step.isStruct())
      continue;
    LanePattern index = operands[i];
    // A narrow index is into shared or private memory, where lanes are near each other.
    if (const unsigned bits = getPatternBits(address.getOperand(i)->getType()); bits < 64) {
      index = rebase(index, bits);
      if (bits != 32 ||
          !all_of(index.offsets, [](std::int64_t offset) { return isInt<24>(offset); }))
        return std::nullopt;
    }
    sum = addMultiple(sum, index, step.getSequentialElementStride(address.getDataLayout()), 64);
  }
  sum.zeroBits = 0;
  return sum;
}

/// `threadIdx.x < 64` is the same for a whole warp, since no warp has lanes on both sides.
bool comparesAlike(CmpInst::Predicate predicate, const LanePattern &a, const LanePattern &b,
                   unsigned bits) {
  if (bits == 0 || a.isGuarded || a.zeroBits >= bits || !b.isUniform() ||
      CmpInst::isEquality(predicate))
    return false;
  const LanePattern parts = separate(a, bits);
  const bool includesBound = ICmpInst::isLE(predicate) || ICmpInst::isGT(predicate);
  const LanePattern bound = addMultiple(b, LanePattern::makeConstant(includesBound), 1, bits);
  return parts.groupSize == laneCount &&
         bound.countZeroBits() >= unsigned(bit_width<Bits>(*max_element(parts.offsets)));
}

Guess inferByOperation(const Instruction &instruction, ArrayRef<LanePattern> operands,
                       unsigned bits) {
  if (const auto *comparison = dyn_cast<ICmpInst>(&instruction)) {
    bits = getPatternBits(comparison->getOperand(0)->getType());
    if (comparesAlike(comparison->getPredicate(), operands[0], operands[1], bits) ||
        comparesAlike(comparison->getSwappedPredicate(), operands[1], operands[0], bits))
      return LanePattern::makeUniform();
    return std::nullopt;
  }
  if (bits == 0)
    return std::nullopt;
  if (isa<BinaryOperator>(instruction))
    return inferBinary(instruction.getOpcode(), operands[0], operands[1], bits);
  if (const auto *conversion = dyn_cast<CastInst>(&instruction))
    return inferCast(*conversion, operands[0], bits);
  if (const auto *address = dyn_cast<GetElementPtrInst>(&instruction))
    return inferAddress(*address, operands);
  if (isa<SelectInst>(instruction) && operands[0].isUniform())
    return merge(operands[1], operands[2], bits);
  if (isa<FreezeInst>(instruction) && !operands[0].isUniform())
    return operands[0];
  return std::nullopt;
}

/// Any operation is the same throughout a group in which its operands are.
Guess inferFlat(const Instruction &instruction, ArrayRef<LanePattern> operands, unsigned bits) {
  LanePattern flat = LanePattern::makeUniform();
  for (const LanePattern &operand : operands)
    flat.groupSize = std::min(flat.groupSize, operand.getFlatSize());
  const bool isUniform = all_of(operands, [](const LanePattern &p) { return p.isUniform(); });
  // A group may be all idle lanes, whose values are anything.
  if (!isUniform && (bits == 0 || !isSafeToSpeculativelyExecute(&instruction)))
    return std::nullopt;
  if (instruction.getOpcode() == Instruction::Mul)
    flat.zeroBits = std::min(63U, operands[0].countZeroBits() + operands[1].countZeroBits());
  else if (instruction.getOpcode() == Instruction::Shl && isUniform)
    flat.zeroBits = std::min(63U, operands[0].countZeroBits());
  return withOffsets(flat, bits == 0 ? 64 : bits, [](unsigned) { return 0; });
}

} // namespace

LanePattern inferPattern(const Instruction &instruction, ArrayRef<LanePattern> operands) {
  if (!all_of(operands, [](const LanePattern &operand) { return operand.isRegular(); }))
    return LanePattern::makeVarying();
  SmallVector<LanePattern, 3> inputs(operands);
  for (LanePattern &input : inputs)
    input.guardBits = 0;
  const unsigned bits = getPatternBits(instruction.getType());
  const auto isUsable = [](const Guess &guess) {
    return guess && guess->isRegular() && guess->groupSize >= LanePattern::minGroupSize;
  };
  Guess result = inferByOperation(instruction, inputs, bits);
  if (!isUsable(result))
    result = inferFlat(instruction, inputs, bits);
  if (!isUsable(result))
    return LanePattern::makeVarying();

  result->isGuarded = result->guardBits != 0;
  result->guardDepth = 0;
  for (const LanePattern &operand : operands) {
    result->isGuarded |= operand.isGuarded;
    result->guardDepth = std::max(result->guardDepth, operand.guardDepth);
  }
  result->guardDepth = result->isGuarded ? (result->guardDepth + 1) % (maxGuardDepth + 1) : 0;
  return *result;
}

} // namespace streamexecutor::compiler
