// The macros by which source tells what compiles it, as nvcc has them. The version is that of the
// toolkit whose headers have been read, or else of the one that the device library follows.
#pragma once

#ifndef CUDART_VERSION
#define CUDART_VERSION 13000
#endif

#define __NVCC__ 1
#define __CUDACC_VER_MAJOR__ (CUDART_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDART_VERSION % 1000 / 10)
#define __CUDACC_VER_BUILD__ 0
#define __CUDACC_EXTENDED_LAMBDA__ 1
#define __CUDACC_RELAXED_CONSTEXPR__ 1
#define __CUDA_ARCH_LIST__ __CUDA_ARCH__
#define CUDA_DOUBLE_MATH_FUNCTIONS 1
#ifndef __CUDA_API_VER_MAJOR__
#define __CUDA_API_VER_MAJOR__ __CUDACC_VER_MAJOR__
#define __CUDA_API_VER_MINOR__ __CUDACC_VER_MINOR__
#endif

// What __GNUC__ is in the source, and in system headers. Clang's 4 would pick branches for a GCC
// that no toolkit supports, but glibc would use types that Clang lacks if it saw more.
#define __SE_SOURCES_GNUC 12
#define __SE_SYSTEMS_GNUC 4
