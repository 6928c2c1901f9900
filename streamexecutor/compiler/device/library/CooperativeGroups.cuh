// <cooperative_groups.h>, with its memcpy_async.h, reduce.h and scan.h.
#pragma once
#pragma GCC system_header

// Sources often choose a type with a macro of this name.
#pragma push_macro("T")
#undef T

#ifdef __SE_COMPILER
#pragma clang force_cuda_host_device begin
#endif

#include "GroupAlgorithms.cuh"

#ifdef __SE_COMPILER
#pragma clang force_cuda_host_device end
#endif

#pragma pop_macro("T")
