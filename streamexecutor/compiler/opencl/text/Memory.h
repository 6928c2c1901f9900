/// \file
/// Spells loads, stores, atomics and fences. An access through a pointer that may be in several
/// spaces is written once for each.
#pragma once

#include "compiler/opencl/text/Operands.h"

namespace streamexecutor::compiler::opencl {

inline bool accessesMemory(const Instruction &instruction) {
  return isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst, FenceInst>(instruction);
}

/// Whole statements. Empty if OpenCL cannot make the access in any space that the pointer may be
/// in.
std::string spellAccess(const Instruction &access, const Operands &operands);

} // namespace streamexecutor::compiler::opencl
