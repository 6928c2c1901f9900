/// \file
/// Mends code that NVIDIA's compilers accept and Clang does not, by adding a word to its text.
///
///     T::Type x;                                 typename T::Type x;
///     typedef struct { __device__ ... } Box;     typedef struct Box { __device__ ... } Box;
///     extern "C"__global__                       extern "C" __global__
///     asm("..." :: "r"(a) "r"(b))                asm("..." :: "r"(a) , "r"(b))
#pragma once

#include <clang/Basic/Diagnostic.h>

namespace streamexecutor::compiler {

struct Repair {
  std::string header; ///< The path of one of the user's. Empty for the main file.
  std::size_t offset = 0;
  std::string text;
};

/// Besides those above, it follows the hint of any error that is our own.
std::optional<Repair> findRepair(const clang::Diagnostic &error);

} // namespace streamexecutor::compiler
