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
  /// With SubGroups, the operations that suit them need no memory: see SubGroups.h.
  enum class Means { Memory, SubGroups };

  /// It must be made before the kernel is predicated, which hides what values are made of.
  Exchange(Function &kernel, unsigned maxThreads, Means means);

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

  struct Shuffle {
    SmallVector<Distance> distances;
    Instruction *own = nullptr; ///< Stands for the thread's own word after the shuffle.
  };

  Value *takeTurn(Builder &ir, Array &array, unsigned bits, unsigned halfCount);
  /// Every thread writes its value, and gets the address of them all.
  Value *publish(Builder &ir, Value *value);
  Value *emitShuffle(Builder &ir, CallInst &shuffle, Value *isActive);
  Value *emitBallot(Builder &ir, Value *condition);
  Value *emitMatch(Builder &ir, Value *word);

  Function &kernel_;
  const unsigned maxThreads_;
  const Means means_;
  DenseMap<const CallInst *, Shuffle> shuffles_;
  Array words_, bytes_, marks_;
};

} // namespace streamexecutor::compiler::opencl
