// The words of nvcc's dialect that the toolkit's own headers use, beyond those of the prelude.
#pragma once

#define CUDARTAPI
#define CUDARTAPI_CDECL
#define __annotate__(name) __attribute__((name))
#define __location__(name) __attribute__((name))
#define __builtin_align__(bytes) __align__(bytes)
#define __cudart_builtin__
#define __device_builtin__
#define __device_builtin_surface_type__
#define __device_builtin_texture_type__
#define __inline_hint__
#define __no_return__ __attribute__((noreturn))
#define __nv_pure__
#define __specialization_static
#define __NV_SILENCE_DEPRECATION_BEGIN
#define __NV_SILENCE_DEPRECATION_END
