/// \file
/// Warp operations through local memory, for code that all of a block's threads run together.
///
///     y = shuffle(x, lane);       words[rank] = x; barrier(); y = words[rank / 32 * 32 + lane];
///
/// Each array has two halves that are used in turn. So one barrier for each operation is enough: by
/// the time that a half is written again, every thread has read it.
#pragma once

#include "compiler/opencl/waits/Blocks.h"
#include "compiler/opencl/waits/Distances.h"

namespace streamexecutor::compiler::opencl {

class Exchange {
public:
  /// It must be made before the kernel is predicated, which hides what values are made of.
  Exchange(Function &kernel, unsigned maxThreads);

  /// Gives the wait's result. `isActive` is false in the threads that only keep the others company.
  Value *lower(Builder &ir, CallInst &wait, Value *isActive);
  /// Whether `condition` holds in any thread of the block.
  Value *emitAny(Builder &ir, Value *condition);

  /// Adds the code that prepares the arrays. Gives whether any has an element for each thread.
  bool finish();

private:
  struct Array {
    Value *memory = nullptr;
    AllocaInst *turn = nullptr; ///< A variable that counts its uses.
  };

  Value *takeTurn(Builder &ir, Array &array, unsigned bits, unsigned halfCount);
  /// Every thread writes its value, and gets the address of them all.
  Value *publish(Builder &ir, Value *value);
  Value *emitShuffle(Builder &ir, CallInst &shuffle, Value *isActive);
  Value *emitBallot(Builder &ir, Value *condition);
  Value *emitMatch(Builder &ir, Value *word);

  Function &kernel_;
  const unsigned maxThreads_;
  DenseMap<const CallInst *, SmallVector<Distance>> distances_;
  Array words_, bytes_, marks_;
};

} // namespace streamexecutor::compiler::opencl
