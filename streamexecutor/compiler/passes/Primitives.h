/// \file
/// What CUDA has and LLVM IR lacks. Each is a call to a function that is only declared, until a
/// back end replaces it. The prelude writes the device library in terms of them.
#pragma once

#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler {

enum class Primitive {
  None,
  Index,   ///< (Index) gives that number.
  Pointer, ///< (Pointer) gives that address.
  Fail,    ///< (file, line, what, detail) ends the launch.
  Overrun, ///< (file, line, byte) ends it for an access outside dynamic shared memory.

  // These involve other threads. All but the last two start with their line in the source.
  Barrier, ///< (line, predicate) gives the number of non-zero predicates in the block.
  Shuffle, ///< (line, mask, value, sourceLane)
  Ballot,  ///< (line, mask, predicate)
  Match,   ///< (line, mask, value) gives the lanes that have the same value.
  Active,  ///< (line) gives the lanes that are here together.
  Step,    ///< () comes before a volatile access, which a warp's lanes must make together.
  Yield,   ///< () is in a loop that waits for another thread.

  // These are in vector code, between Vectorize and Barriers.
  Suspend, ///< (line, lanes, votes) waits at a barrier. The block's successor runs afterwards.
  Fork,    ///< The same, but the block's second successor runs meanwhile, with the other lanes.
  Votes,   ///< () gives the sum of the votes at the last barrier.
};

/// The first four are followed by their y and z.
enum class Index : unsigned {
  Thread = 0,
  Block = 3,
  BlockDim = 6,
  GridDim = 9,
  Lane = 12,
  Warp,        ///< The number of the vector within its block.
  Count,       ///< The last parameter of Code::run.
  SharedBytes, ///< The size of dynamic shared memory.
};

/// The parameters of Code::run, in order. In a vector's code the last two are its own.
enum class Pointer : unsigned { Context, Shared, Private, Frame };

inline Index operator+(Index first, unsigned axis) {
  return static_cast<Index>(static_cast<unsigned>(first) + axis);
}

Primitive getPrimitive(const Value *call);
inline bool endsLaunch(Primitive primitive) {
  return primitive == Primitive::Fail || primitive == Primitive::Overrun;
}
inline bool involvesOtherThreads(Primitive primitive) { return primitive >= Primitive::Barrier; }
/// Whether it has a mask of lanes that must meet.
inline bool hasMask(Primitive primitive) {
  return primitive >= Primitive::Shuffle && primitive <= Primitive::Match;
}

/// The constant first argument: an Index, a Pointer or a line. Zero if it is not constant.
unsigned getSelector(const Value *call);
bool isIndex(const Value *value, Index index);
bool isPointer(const Value *value, Pointer pointer);

CallInst *emit(Builder &ir, Primitive primitive, ArrayRef<Value *> arguments = {});
CallInst *emit(Builder &ir, Index index);
CallInst *emit(Builder &ir, Pointer pointer);

/// Tells LLVM what it may assume of the primitives that the prelude declared.
void describePrimitives(Module &module);

void replaceAll(Function &function, Index index, Value *value);
void replaceAll(Function &function, Pointer pointer, Value *value);

/// The thread's number in its block, with x fastest.
Value *emitThreadRank(Builder &ir);

/// Marks a function, or a call that was not inlined, which may involve other threads.
inline constexpr StringRef waitsAttribute = "se-waits";
/// Whether the instruction is such a primitive, or such a call.
bool mayWait(const Instruction &instruction);

} // namespace streamexecutor::compiler
