/// \file
/// Marks the accesses that some driver gets wrong unless they are volatile. Each mark is a macro
/// that is empty on the other drivers.
///
/// SE_ALIASED is for an access to a shared array at a constant index, or at any index in a kernel
/// that also has pointers into shared memory. Intel's driver may miss that such an access is to the
/// same memory as one through an address that it has kept across a barrier.
///
///     for (...) { *p += 1; p += n; barrier(); } y = s[0];
#pragma once

#include "compiler/opencl/Pointers.h"

namespace streamexecutor::compiler::opencl {

class Qualifiers {
public:
  Qualifiers(Function &function, const Pointers &pointers);

  /// What goes before the type of a load or a store.
  StringRef get(const Instruction &access, Space space) const;

private:
  const bool hasLocalAliases_;
};

} // namespace streamexecutor::compiler::opencl
