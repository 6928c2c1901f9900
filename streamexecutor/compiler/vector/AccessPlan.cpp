#include "compiler/vector/AccessPlan.h"

namespace streamexecutor::compiler {
namespace {

/// Under a page, so that what lies between two valid elements can be read.
constexpr std::int64_t maxRunBytes = 4096;
/// A run may have this many elements for each that is used.
constexpr std::int64_t maxSparseness = 4;
constexpr std::size_t maxFields = 16;

std::pair<const Value *, std::int64_t> splitAddress(const Instruction &access) {
  APInt offset(64, 0);
  const Value *base = getLoadStorePointerOperand(&access)->stripAndAccumulateConstantOffsets(
      access.getDataLayout(), offset, true);
  return {base, offset.getSExtValue()};
}

std::optional<Run> makeRun(const Access &access, const LanePattern &pattern, unsigned first,
                           unsigned lanes, bool allowsRepeats) {
  const std::int64_t bytes = access.getBytes();
  SmallVector<std::int64_t> places;
  for (const std::int64_t distance : access.distances)
    for (unsigned lane = first; lane < first + lanes; ++lane) {
      const std::int64_t offset = pattern.getDistance(lane, lanes, 64);
      if (offset <= -maxRunBytes || offset >= maxRunBytes || (offset + distance) % bytes != 0)
        return std::nullopt;
      places.push_back(offset + distance);
    }
  const std::int64_t start = *min_element(places);
  const std::int64_t length = (*max_element(places) - start) / bytes + 1;
  if (length > maxSparseness * std::ssize(places) || length * bytes > maxRunBytes)
    return std::nullopt;
  Run run{first, lanes, start, static_cast<unsigned>(length), {}};
  BitVector used(length);
  for (const std::int64_t place : places) {
    const int element = static_cast<int>((place - start) / bytes);
    if (used[element] && !allowsRepeats && (length > 1 || access.isStore()))
      return std::nullopt;
    used.set(element);
    run.elements.push_back(element);
  }
  return run;
}

/// Roughly, in instructions.
unsigned estimateCost(const Run &run, unsigned bytes, unsigned vectorBytes) {
  const unsigned registers = divideCeil(run.length * bytes, vectorBytes);
  const bool isInOrder = run.length == 1 || equal(run.elements, seq<int>(run.length));
  const bool fillsRegister = run.lanes * bytes >= vectorBytes;
  return (isInOrder ? registers : 2 * registers + 1) + (fillsRegister ? 0 : 1);
}

} // namespace

Access findFields(Instruction &first, const WarpAnalysis &analysis) {
  Access access{{&first}, {0}};
  const LanePattern pattern = analysis.getPattern(access.getPointer());
  const std::int64_t stride = pattern.isRegular() ? pattern.getDistance(1, laneCount, 64) : 0;
  if (stride <= access.getBytes() || stride > maxRunBytes)
    return access;
  const auto [base, offset] = splitAddress(first);
  for (Instruction *next = first.getNextNode(); next && access.fields.size() < maxFields;
       next = next->getNextNode()) {
    if (next->getOpcode() == first.getOpcode() && getLoadStoreType(next) == access.getType() &&
        !next->isAtomic()) {
      const auto [nextBase, nextOffset] = splitAddress(*next);
      const std::int64_t distance = nextOffset - offset;
      const auto isNear = [&](std::int64_t other) {
        return other != distance && std::abs(other - distance) < stride;
      };
      if (nextBase == base && all_of(access.distances, isNear)) {
        access.fields.push_back(next);
        access.distances.push_back(distance);
        continue;
      }
    }
    if (next->mayHaveSideEffects() || (access.isStore() && next->mayReadFromMemory()))
      break;
  }
  return access;
}

SmallVector<Run> planRuns(const Access &access, const LanePattern &pattern, bool isMasked,
                          unsigned vectorBytes) {
  SmallVector<Run> best;
  unsigned bestCost = UINT_MAX;
  // Single elements are no slower than a gather, but each would need its own test of the mask.
  const unsigned fewestLanes = isMasked ? LanePattern::minGroupSize : 1;
  for (unsigned lanes = pattern.groupSize; lanes >= fewestLanes; lanes /= 2) {
    SmallVector<Run> runs;
    unsigned cost = 0;
    for (unsigned first = 0; first < laneCount; first += lanes)
      if (std::optional<Run> run =
              makeRun(access, pattern, first, lanes, !isMasked && !access.isStore())) {
        cost += estimateCost(*run, access.getBytes(), vectorBytes);
        runs.push_back(std::move(*run));
      }
    if (runs.size() == laneCount / lanes && cost < bestCost) {
      best = std::move(runs);
      bestCost = cost;
    }
  }
  return best;
}

} // namespace streamexecutor::compiler
