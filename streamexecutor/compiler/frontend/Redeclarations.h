/// \file
/// For nvcc, `__device__` on one declaration of a function or template holds for the others. For
/// Clang each of these makes a second function, which is for the host:
///
///     __device__ int twice(int x);            template <class T> __device__ T half(T x);
///     int twice(int x) { return 2 * x; }      template <> int half(int x) { return x >> 1; }
#pragma once

#include <clang/AST/Decl.h>

namespace streamexecutor::compiler {

/// Reports an error if `definition` has such a twin. Its hint adds the words that one of them
/// lacks.
void checkForTwin(const clang::FunctionDecl &definition);

} // namespace streamexecutor::compiler
