/// \file
/// Carries values from one phase to the next, in the cheapest of three ways:
///
///  - one that all threads share stays in a single variable;
///  - an address, or a short formula of the thread's index, is computed again where it is used;
///  - any other goes into an array with an element for each thread.
#pragma once

#include "compiler/opencl/Pointers.h"
#include "compiler/opencl/blocks/Phases.h"

namespace streamexecutor::compiler::opencl {

class Keeping {
public:
  /// Afterwards no instruction is used past the end of a phase: such a value is in a variable.
  Keeping(Function &kernel, ArrayRef<Phase> phases, const Divergence &divergence);

  /// `before` is ahead of the loop over the threads, and `ir` at the start of one thread's turn.
  void restore(Builder &before, Builder &ir, const Phase &phase) const;
  /// At the end of one thread's turn, when it leaves for the phase that starts at `exit`.
  void save(Builder &ir, const Phase &phase, const BasicBlock *exit) const;

private:
  struct Kept {
    AllocaInst *variable;
    AllocaInst *array; ///< Null if the threads share the value.
    BasicBlock *home;
    Spaces spaces;                               ///< For a pointer.
    SmallPtrSet<const BasicBlock *, 4> neededAt; ///< Starts of phases.
  };

  std::vector<Kept> kept_;
};

} // namespace streamexecutor::compiler::opencl
