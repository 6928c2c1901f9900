/// \file
/// Small steps that predication and the state machine share.
#pragma once

#include "compiler/passes/Primitives.h"

namespace streamexecutor::compiler::opencl {

inline constexpr unsigned warpSize = 32;
inline constexpr unsigned maxBlockThreads = 1024;

SmallVector<CallInst *> findWaits(Function &kernel);

/// Gives a wait a block of its own, followed by one that nothing else leads to.
void isolate(CallInst &wait);
/// The wait that has this block to itself, or null.
CallInst *getWait(const BasicBlock &block);

/// Keeps in a variable every value that passes between blocks, so that branches can be changed
/// freely.
void demoteValues(Function &kernel);

/// Declares an array of `count` integers in local memory.
GlobalVariable *addLocalArray(Function &kernel, unsigned bits, unsigned count);

/// Declares a private array with an element for each thread, in the form of blocks/WholeBlock.h.
AllocaInst *addThreadArray(Function &kernel, Type *element);

/// The thread's number in its block.
Value *emitRank(Builder &ir);
bool isRank(const Instruction &instruction);
Value *emitThreadCount(Builder &ir);

} // namespace streamexecutor::compiler::opencl
