/// \file
/// Loads and stores. An idle lane's address may be anything, so it is never written, and is read
/// only if it is sure to lie in the margin around shared and private memory.
#pragma once

#include "compiler/vector/AccessPlan.h"
#include "compiler/vector/WarpBuilder.h"

namespace streamexecutor::compiler {

class MemoryEmitter {
public:
  explicit MemoryEmitter(WarpBuilder &warp) : warp_(warp), ir_(warp.ir) {}

  /// Call it for each of a block's loads and stores in turn.
  void emit(Instruction &instruction);

private:
  using Values = SmallVector<Value *>;

  void emitUniform(Instruction &instruction);
  /// These give a vector for each field that is loaded.
  Values emitFields(const Access &access);
  Values emitRuns(const Access &access, ArrayRef<Run> runs, bool isMasked);
  Values emitIrregular(const Access &access);
  Values emitScattered(const Access &access, bool isRare);

  Value *loadRun(const Access &access, const Run &run, Value *address, bool isMasked);
  void storeRun(const Run &run, Value *address, ArrayRef<Value *> fields);
  Value *getElementMask(const Run &run, unsigned length);
  Value *redirectIfIdle(Value *address, unsigned firstLane, unsigned lanes);
  bool mayIgnoreMask(const Access &access, const LanePattern &pattern) const;
  bool canMask(const Access &access) const;

  WarpBuilder &warp_;
  Builder &ir_;
  /// Later fields of an access that was begun. A load's are done, and stores wait for the last.
  DenseMap<Instruction *, Access> begun_;
};

} // namespace streamexecutor::compiler
