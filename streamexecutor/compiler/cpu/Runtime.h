/// \file
/// How generated code reaches the runtime: through the Context of CpuAbi.h.
///
///     f(x)                        f(x, context, threadRank), if f is ours and was not inlined
///     fail(file, line, ...)       context->fail(context, threadRank, file, line, ...)
///     barrier(line, predicate)    context->wait(context, threadRank, ...), in one thread's code
#pragma once

#include "compiler/CpuAbi.h"
#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler {

/// The address of the field that is `offset` bytes into the context.
Value *emitContextField(Builder &ir, std::size_t offset);
/// A field that does not change while the code runs.
Value *emitContextLoad(Builder &ir, Type *type, std::size_t offset);
/// Calls the function in that field, with the context and then `arguments`.
CallInst *emitRuntimeCall(Builder &ir, Type *result, std::size_t offset,
                          ArrayRef<Value *> arguments);

/// Adds the two parameters to all functions but the kernels, and lowers the primitives that end a
/// launch, and Index::SharedBytes.
void passContext(Module &module, ArrayRef<Function *> kernels);

/// For code that runs one thread: replaces the primitives that involve other threads, and takes
/// threadIdx and the lane from `rank`.
void lowerForOneThread(Function &function, Value *rank);

/// Reads blockIdx, blockDim and gridDim from the context, at the function's start.
void lowerBlockIndices(Function &function);

} // namespace streamexecutor::compiler
