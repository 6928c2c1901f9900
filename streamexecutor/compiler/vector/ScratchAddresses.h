/// \file
/// Computes addresses in shared and private memory with 32 bits, which is exact since that memory
/// is small. So a narrow index there needs no guard against wrapping, and a vector of them is half
/// as wide.
///
///     tile + 4 * (long)(i + 1)        (tile + (int)(4 * i)) + 4
#pragma once

#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler {

/// `root + variable + constant`.
struct NarrowAddress {
  Value *root;
  Value *variable; ///< Of 32 bits.
  std::int32_t constant;
};

NarrowAddress emitNarrowAddress(Builder &ir, Value *pointer);

/// The operand that has the address of a load, a store or an atomic operation, or null.
Use *getAddress(Instruction &access);

void narrowScratchAddresses(Function &function);

} // namespace streamexecutor::compiler
