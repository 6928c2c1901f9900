/// \file
/// For --check-shared: tests each access to dynamic shared memory against the size that the launch
/// gave it.
///
///     dynamic[i] = x;         if (4 * i + 4 > index(SharedBytes)) overrun(file, line, 4 * i);
///                             dynamic[i] = x;
#pragma once

#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler {

/// For optimised code, in which most pointers can be traced to where they came from. Any other
/// counts if it leads into the first `reservedBytes` of dynamic shared memory, where the target
/// must keep nothing else.
void checkSharedAccesses(Function &function, std::uint64_t reservedBytes);

} // namespace streamexecutor::compiler
