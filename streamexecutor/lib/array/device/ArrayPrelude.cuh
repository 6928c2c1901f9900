// What the array kernels need, in CUDA C++.

#define SE_KERNEL extern "C" __global__ void __launch_bounds__(SE_THREADS)
#define SE_FUNCTION __device__ inline
#define SE_DEVICE
#define SE_SHARED __shared__
#define SE_BARRIER() __syncthreads()
#define SE_THREAD threadIdx.x
#define SE_BLOCK ((u64)blockIdx.x)
#define SE_BITS_f32(bits) __uint_as_float((u32)(bits))
#define SE_BITS_f64(bits) __longlong_as_double((i64)(bits))
#define SE_Abs(T, U, a) (a > 0 ? a : SE_Negate(T, U, a))
#define SE_COMPARE_AND_SWAP atomicCAS

// A pack is SE_LANES elements, which move with one instruction as its SE_WHOLE.
template <typename T> struct alignas(sizeof(T) * SE_LANES) Pack { T lanes[SE_LANES]; };
#define SE_WHOLE(pack) pack
#define SE_DEFINE_TYPE(name, type)                                                                 \
  typedef type name;                                                                               \
  typedef Pack<type> name##_pack;                                                                  \
  typedef Pack<type> name##_whole;

SE_DEFINE_TYPE(i8, signed char)
SE_DEFINE_TYPE(u8, unsigned char)
SE_DEFINE_TYPE(i16, short)
SE_DEFINE_TYPE(u16, unsigned short)
SE_DEFINE_TYPE(i32, int)
SE_DEFINE_TYPE(u32, unsigned)
SE_DEFINE_TYPE(i64, long long)
SE_DEFINE_TYPE(u64, unsigned long long)
SE_DEFINE_TYPE(f32, float)
SE_DEFINE_TYPE(f64, double)

#if SE_USES_SHORT_FLOATS
#include <cuda_fp16.h>
#define SE_SHORT unsigned short
#define SE_WORD __float_as_uint
SE_FUNCTION f32 widenHalf(u16 bits) { return __half2float(__ushort_as_half(bits)); }
SE_FUNCTION u16 narrowToHalf(f32 x) { return __half_as_ushort(__float2half(x)); }
#endif
