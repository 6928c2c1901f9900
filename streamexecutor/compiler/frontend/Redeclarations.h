/// \file
/// For nvcc these are one function, and for Clang two, of which the first is never defined:
///
///     __device__ int twice(int x);
///     int twice(int x) { return 2 * x; }
#pragma once

#include <clang/AST/Decl.h>

namespace streamexecutor::compiler {

/// Reports an error if `definition` has such a twin. Its hint adds the words that one of them
/// lacks.
void checkForTwin(const clang::FunctionDecl &definition);

} // namespace streamexecutor::compiler
