/// \file
/// The functions that lower instructions, by the file that has them. To add an instruction, write
/// one and list it in Families.cpp.
#pragma once

#include "compiler/assembly/Operation.h"

namespace streamexecutor::compiler::assembly {

using Lowering = void(Operation &);

struct Family {
  enum class Kind {
    Pure,     ///< It only writes registers, so a guard needs no branch.
    Pairwise, ///< It is pure, and works on each half of a pair alone.
    Effects,
  };

  StringRef names; ///< With spaces between them.
  Kind kind;
  Lowering *lower;
  Lowering *lowerFloats = nullptr; ///< For a float type, if that differs.
};

/// Null if the instruction is not known.
const Family *findFamily(StringRef name);

// Integers.cpp
Lowering lowerSum, lowerProduct, lowerQuotient, lowerSign, lowerExtreme, lowerDistance, lowerDot;
// Bits.cpp
Lowering lowerLogic, lowerLookUp, lowerShift, lowerFunnel, lowerBitCount, lowerFindBit,
    lowerFindNthBit, lowerExtract, lowerInsert, lowerMask, lowerExtend, lowerPermute, lowerMove;
// Video.cpp
Lowering lowerVideo;
// Floats.cpp
Lowering lowerFloatArithmetic, lowerFloatFunction, lowerFloatSign, lowerFloatExtreme;
// Comparisons.cpp
Lowering lowerComparison, lowerSelection, lowerClassTest;
/// For `lt` and its like.
Value *emitIntegerComparison(Operation &op, Value *a, Value *b, bool isSigned);
// Conversions.cpp
Lowering lowerConversion;
// Memory.cpp
Lowering lowerLoad, lowerStore, lowerAtomic, lowerFence, lowerCopy, lowerHint, lowerAddress,
    lowerSpaceTest;
// Threads.cpp
Lowering lowerShuffle, lowerVote, lowerMatch, lowerReduction, lowerActiveMask, lowerBarrier,
    lowerEnd;
// SpecialRegisters.cpp
Value *readSpecialRegister(Operation &op, const Operand &operand);

} // namespace streamexecutor::compiler::assembly
