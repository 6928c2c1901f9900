/// \file
/// A piece of OpenCL C inside the IR: a call to a function that is only declared, and that carries
/// the text to write for it. In the text, $0 is the first argument.
///
///     %r = call float @"opencl ldexp($0, (int)$1) ..."(%x, %n)        r = ldexp(x, (int)n);
///
/// An integer argument is unsigned, and a pointer is to `char` in its own address space.
#pragma once

#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler::opencl {

enum class Effects {
  None,
  Memory,
  Waits, ///< It involves other threads, so LLVM may not copy it or merge it with another.
};

/// With a void result, `pattern` may be any statement.
CallInst *emitBuiltin(Builder &ir, const Twine &pattern, Type *result, ArrayRef<Value *> arguments,
                      Effects effects = Effects::None);

/// Empty if it is no builtin.
StringRef getPattern(const CallInst &call);

void emitBarrier(Builder &ir);
bool isBarrier(const Instruction &instruction);

} // namespace streamexecutor::compiler::opencl
