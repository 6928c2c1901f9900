/// \file
/// Lets any C++ compiler or editor read CUDA source, and plain nvcc read ours. Include it first in
/// a header that host and device code share:
///
///     #include <streamexecutor/DeviceCode.h>
///
///     struct Particle {
///       float3 position;
///       __host__ __device__ float getHeight() const { return position.z; }
///     };
///
/// A CUDA compiler gets only the first three macros. Any other also gets CUDA's qualifiers, its
/// vector types and its common built-in names. What only a device can do is declared and never
/// defined, so host code that calls it does not link.
#pragma once

#ifndef SE_GLOBAL
/// Marks a pointer to device memory, for source that is also OpenCL C.
#define SE_GLOBAL
/// Declares `Name` as the type of a function value.
#define SE_FUNCTION_TYPE(Name, Result, ...) typedef Result (*Name)(__VA_ARGS__)
/// Calls a value of that type.
#define SE_CALL(Name, function, ...) ((function)(__VA_ARGS__))
#endif

#ifndef __CUDACC__
#include <streamexecutor/detail/CudaNames.h>
#endif
