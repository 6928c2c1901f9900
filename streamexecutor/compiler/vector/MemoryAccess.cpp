#include "compiler/vector/MemoryAccess.h"

#include "compiler/cpu/ScratchAtomics.h"
#include "compiler/passes/Primitives.h"
#include "compiler/vector/Interleaving.h"
#include "compiler/vector/LaneLoop.h"

#include <llvm/Analysis/VectorUtils.h>

namespace streamexecutor::compiler {
namespace {

/// Whether a vector of it is laid out as an array is.
bool isPlainElement(Type *type) {
  return type->isFloatTy() || type->isDoubleTy() || type->isPointerTy() ||
         (type->isIntegerTy() && is_contained({8U, 16U, 32U, 64U}, type->getIntegerBitWidth()));
}

Value *join(Builder &ir, ArrayRef<Value *> vectors) {
  return vectors.size() == 1 ? vectors[0] : concatenateVectors(ir, vectors);
}

/// For each element of a vector of `length`, its place in the run's `elements`, or -1.
SmallVector<int> invert(const Run &run, unsigned length) {
  SmallVector<int> sources(length, -1);
  for (std::size_t i = 0; i < run.elements.size(); ++i)
    sources[run.elements[i]] = static_cast<int>(i);
  return sources;
}

} // namespace

void MemoryEmitter::emit(Instruction &instruction) {
  if (const auto found = begun_.find(&instruction); found != begun_.end()) {
    if (found->second.isStore() && found->second.fields.back() == &instruction)
      emitFields(found->second);
    begun_.erase(found);
    return;
  }
  Type *type = getLoadStoreType(&instruction);
  if (warp_.analysis.isUniform(getLoadStorePointerOperand(&instruction)) &&
      (isa<LoadInst>(instruction) || !type->isAggregateType()))
    return emitUniform(instruction);
  if (instruction.isAtomic() || !isPlainElement(type)) {
    if (Value *loaded = emitForEachLane(warp_, instruction))
      warp_.defineVector(instruction, loaded);
    return;
  }
  const Access access = findFields(instruction, warp_.analysis);
  for (Instruction *field : drop_begin(access.fields))
    begun_[field] = access;
  if (access.isStore() && access.fields.size() > 1)
    return;
  Values loaded = emitFields(access);
  for (std::size_t i = 0; i < loaded.size(); ++i)
    warp_.defineVector(*access.fields[i], loaded[i]);
}

/// Of several lanes that store to one place, the last wins.
void MemoryEmitter::emitUniform(Instruction &instruction) {
  SmallVector<Value *> operands;
  for (Value *operand : instruction.operands())
    operands.push_back(warp_.getNarrowest(operand));
  if (operands[0]->getType()->isVectorTy()) {
    Value *above = ir_.CreateBinaryIntrinsic(Intrinsic::ctlz, warp_.mask, ir_.getTrue());
    operands[0] = ir_.CreateExtractElement(operands[0], ir_.CreateXor(above, laneCount - 1));
  }
  Instruction *copy = emitCopy(ir_, instruction, operands);
  if (isa<LoadInst>(instruction))
    warp_.defineUniform(instruction, copy);
}

bool MemoryEmitter::mayIgnoreMask(const Access &access, const LanePattern &pattern) const {
  constexpr auto reach = static_cast<std::int64_t>(scratchMargin / 4);
  return !access.isStore() && isInScratch(access.getPointer()) &&
         all_of(seq(laneCount), [&](unsigned lane) {
           const std::int64_t distance = pattern.getDistance(lane, pattern.groupSize, 64);
           return distance > -reach && distance < reach;
         });
}

bool MemoryEmitter::canMask(const Access &access) const {
  return warp_.target.hasMaskedAccess(access.getBytes());
}

MemoryEmitter::Values MemoryEmitter::emitFields(const Access &access) {
  const LanePattern pattern = warp_.analysis.getPattern(access.getPointer());
  if (!pattern.isRegular())
    return emitIrregular(access);
  bool isMasked = !warp_.isFull() && !mayIgnoreMask(access, pattern);
  Value *usable = warp_.getHolds(access.getPointer());
  Value *const mask = warp_.mask;
  Value *maskIfUsable = mask;
  // With no masked instructions, whole ones still serve when all lanes turn out to be active.
  if (isMasked && !canMask(access)) {
    maskIfUsable = ir_.getInt32(UINT32_MAX);
    usable = ir_.CreateAnd(ir_.CreateICmpEQ(mask, maskIfUsable), usable);
    isMasked = false;
  }
  SmallVector<Run> runs = planRuns(access, pattern, isMasked, warp_.target.getVectorBytes());
  if (runs.empty())
    return emitScattered(access, false);
  return warp_.emitChoice(
      usable,
      [&] {
        warp_.mask = maskIfUsable;
        Values loaded = emitRuns(access, runs, isMasked);
        warp_.mask = mask;
        return loaded;
      },
      [&] { return emitScattered(access, true); });
}

MemoryEmitter::Values MemoryEmitter::emitRuns(const Access &access, ArrayRef<Run> runs,
                                              bool isMasked) {
  const unsigned groupSize = warp_.analysis.getPattern(access.getPointer()).groupSize;
  Values stored;
  for (Instruction *field : access.fields)
    if (access.isStore())
      stored.push_back(warp_.getVector(field->getOperand(0)));
  SmallVector<Values> pieces(access.isStore() ? 0 : access.fields.size());
  for (const Run &run : runs) {
    Value *address = ir_.CreatePtrAdd(warp_.getLane(access.getPointer(), run.firstLane),
                                      ir_.getInt64(run.start));
    if (access.isStore()) {
      const Values slices(
          map_range(stored, [&](Value *v) { return emitSlice(ir_, v, run.firstLane, run.lanes); }));
      storeRun(run, address, slices);
      continue;
    }
    if (!isMasked)
      address = redirectIfIdle(address, run.firstLane / groupSize * groupSize, groupSize);
    Value *loaded = loadRun(access, run, address, isMasked);
    for (std::size_t i = 0; i < pieces.size(); ++i)
      pieces[i].push_back(
          ir_.CreateShuffleVector(loaded, ArrayRef(run.elements).slice(i * run.lanes, run.lanes)));
  }
  return Values(map_range(pieces, [&](const Values &field) { return join(ir_, field); }));
}

/// Reads for lanes that are all idle go to the margin below shared memory.
Value *MemoryEmitter::redirectIfIdle(Value *address, unsigned firstLane, unsigned lanes) {
  if (warp_.isFull() || lanes == laneCount)
    return address;
  Value *active = ir_.CreateAnd(warp_.mask, maskTrailingOnes<std::uint32_t>(lanes) << firstLane);
  Value *spare = compiler::emit(ir_, Pointer::Shared);
  return ir_.CreateSelect(ir_.CreateIsNull(active), spare, address);
}

Value *MemoryEmitter::getElementMask(const Run &run, unsigned length) {
  SmallVector<int> lanes = invert(run, length);
  for (int &lane : lanes)
    lane = static_cast<int>(lane < 0 ? laneCount : run.firstLane + lane % run.lanes);
  Value *active = warp_.toBits(warp_.mask);
  return ir_.CreateShuffleVector(active, Constant::getNullValue(active->getType()), lanes);
}

Value *MemoryEmitter::loadRun(const Access &access, const Run &run, Value *address, bool isMasked) {
  // A length that is no power of two would be loaded in many small pieces.
  const bool inScratch = isInScratch(access.getPointer());
  const unsigned length =
      inScratch || canMask(access)
          ? alignTo(run.length, std::min<unsigned>(PowerOf2Ceil(run.length), 16))
          : run.length;
  auto *type = FixedVectorType::get(access.getType(), length);
  if (isMasked && length == 1)
    address = redirectIfIdle(address, run.firstLane, run.lanes);
  else if (isMasked || (length != run.length && !inScratch))
    return ir_.CreateMaskedLoad(type, address, Align(1), getElementMask(run, length),
                                Constant::getNullValue(type));
  if (length > 1)
    return ir_.CreateAlignedLoad(type, address, Align(1));
  return ir_.CreateVectorSplat(1, ir_.CreateAlignedLoad(access.getType(), address, Align(1)));
}

void MemoryEmitter::storeRun(const Run &run, Value *address, ArrayRef<Value *> fields) {
  const bool isWhole = warp_.isFull() && run.length == run.elements.size();
  const unsigned length = isWhole ? run.length : alignTo(run.length, 4);
  Value *value = emitInterleaved(ir_, fields, invert(run, length));
  if (isWhole)
    ir_.CreateAlignedStore(length == 1 ? ir_.CreateExtractElement(value, std::uint64_t{0}) : value,
                           address, Align(1));
  else
    ir_.CreateMaskedStore(value, address, Align(1), getElementMask(run, length));
}

/// Addresses with no known pattern often turn out to be neighbours: those of `i % n` or of a
/// clamped index, for instance. Finding that out costs much less than a gather does.
MemoryEmitter::Values MemoryEmitter::emitIrregular(const Access &access) {
  if (!warp_.favoursSpeed || !(warp_.isFull() || canMask(access)))
    return emitScattered(access, false);
  Value *addresses = ir_.CreateFreeze(warp_.getVector(access.getPointer()));
  Value *lane = warp_.getFirstLane(warp_.mask);
  Value *start = ir_.CreateGEP(access.getType(), ir_.CreateExtractElement(addresses, lane),
                               ir_.CreateNeg(lane));
  Value *expected = ir_.CreateGEP(access.getType(), start, warp_.getLaneNumbers());
  Value *strays = ir_.CreateAnd(warp_.toLanes(ir_.CreateICmpNE(addresses, expected)), warp_.mask);
  const Run run{0, laneCount, 0, laneCount, to_vector(seq<int>(laneCount))};
  return warp_.emitChoice(
      ir_.CreateIsNull(strays),
      [&]() -> Values {
        if (!access.isStore())
          return {loadRun(access, run, start, !warp_.isFull())};
        storeRun(run, start, warp_.getVector(access.fields[0]->getOperand(0)));
        return {};
      },
      [&] { return emitScattered(access, false); });
}

/// Code that is rare should be short, and a loop is shorter than a gather.
MemoryEmitter::Values MemoryEmitter::emitScattered(const Access &access, bool isRare) {
  const bool loops =
      !warp_.target.hasMaskedGather(access.getBytes()) && (isRare || !warp_.isFull());
  Value *first = warp_.getVector(access.getPointer());
  Values loaded;
  for (std::size_t i = 0; i < access.fields.size(); ++i) {
    Instruction &field = *access.fields[i];
    Value *addresses = i == 0 ? first : ir_.CreatePtrAdd(first, ir_.getInt64(access.distances[i]));
    const Align alignment = getLoadStoreAlignment(&field);
    if (access.isStore()) {
      Value *values = warp_.getVector(field.getOperand(0));
      if (loops)
        forEachLane(warp_, {values, addresses}, field.getType(),
                    [&](ArrayRef<Value *> lane) { return emitCopy(ir_, field, lane); });
      else
        ir_.CreateMaskedScatter(values, addresses, alignment, warp_.toBits(warp_.mask));
    } else if (loops) {
      loaded.push_back(forEachLane(warp_, addresses, field.getType(), [&](ArrayRef<Value *> lane) {
        return emitCopy(ir_, field, lane);
      }));
    } else {
      Type *type = getWideType(field.getType());
      loaded.push_back(ir_.CreateMaskedGather(type, addresses, alignment, warp_.toBits(warp_.mask),
                                              Constant::getNullValue(type)));
    }
  }
  return loaded;
}

} // namespace streamexecutor::compiler
