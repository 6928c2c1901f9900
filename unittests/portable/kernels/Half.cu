// <cuda_fp16.h> and <cuda_bf16.h>. It follows Check.cuh.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

// For each 64 random bits, the results that HalfTest.cpp lists.
#define ROUNDING_KERNEL(name, T)                                                                   \
  __global__ void round_##name(T *out, int *wholes, const unsigned long long *in) {                \
    const int i = blockIdx.x * blockDim.x + threadIdx.x;                                           \
    const T a = __ushort_as_##name(in[i]), b = __ushort_as_##name(in[i] >> 16);                    \
    const T c = __ushort_as_##name(in[i] >> 32);                                                   \
    const float f = __uint_as_float(in[i] >> 32);                                                  \
    const long long n = (long long)in[i] >> (i % 64);                                              \
    out += 16 * i, wholes += 4 * i;                                                                \
    *out++ = f, *out++ = __float2##name##_rz(f);                                                   \
    *out++ = __float2##name##_rd(f), *out++ = __float2##name##_ru(f);                              \
    *out++ = n, *out++ = __ll2##name##_rz(n);                                                      \
    *out++ = __ll2##name##_rd(n), *out++ = __ll2##name##_ru(n);                                    \
    *out++ = a + b, *out++ = a * b, *out++ = __hfma(a, b, c), *out++ = __hsub_sat(a, b);           \
    *out++ = __hmin(a, b), *out++ = hrint(a), *out++ = -a, *out++ = (float)a;                      \
    *wholes++ = __##name##2int_rn(a), *wholes++ = __##name##2short_rd(a);                          \
    *wholes++ = (unsigned char)a, *wholes++ = (a < b) + 2 * (a == b) + 4 * __hgeu(a, b);           \
  }
ROUNDING_KERNEL(half, half)

#ifndef ONLY_ROUND_HALF
ROUNDING_KERNEL(bfloat16, nv_bfloat16)

__global__ void halveFloat(float *x) { *x /= 2; }

template <typename T, typename Pair> __device__ void checkLanguage(int *out, const int *in) {
  BEGIN;
  static_assert(sizeof(T) == 2 && sizeof(Pair) == 4 && alignof(Pair) == 4);
  const T one = in[0], two = in[1], three = in[2];
  T x = 0.5;
  x += one, x *= 4, x /= three;
  CHECK(x++ == two && --x == two && !T(0.0f) && T(lane) < T(32U));
  CHECK(__hmul(x, 1.5f) == three && __hfma_relu(x, -x, one) == T(0) && fmax(x, 1.0f) == 2);
  CHECK(hsqrt(x * x) == x && hexp2(three) == T(8) && fabsf((float)hsin(one) - 0.8415f) < 0.004f);

  union {
    Pair pair;
    T parts[2];
    unsigned word;
  } both;
  both.pair = {one, two};
  const Pair p = both.pair, q(three, one);
  CHECK(both.parts[1] == two && __high2float(p * q + p) == 4 && __lowhigh2highlow(p).x == two);
  CHECK(__hcmadd(p, q, p) == Pair(T(2), T(9)) && __hlt2_mask(p, q) == 0xffff);
  CHECK(!(p < q) && !(p > q) && !(p != Pair(one, one)) && __hgt2(p, q) == Pair(T(0), one));

  const Pair mine(T(lane), T(-lane));
  CHECK(__shfl_sync(lanes, mine, 0) == Pair(T(0), T(0)));
  CHECK(__shfl_up_sync(lanes, mine.x, 1) == T(max(lane - 1, 0)));

  __shared__ T counts[3];
  __shared__ Pair sums;
  volatile T *shared = counts;
  if (t == 0)
    shared[0] = one, shared[1] = two, counts[2] = 0, sums = p;
  __syncthreads();
  atomicAdd(&counts[t % 2], one);
  atomicAdd(&sums, Pair(one, -one));
  __syncthreads();
  CHECK(counts[0] + counts[1] == T(count + 3) && !counts[2]);
  CHECK(sums == Pair(T(1 + count), T(2 - count)));
}
CHECKED(languageOfHalf) { checkLanguage<half, half2>(out, in); }
CHECKED(languageOfBfloat16) { checkLanguage<nv_bfloat16, nv_bfloat162>(out, in); }

CHECKED(constantsAndRawForms) {
  BEGIN;
  const __half_raw raw = {(unsigned short)(0x3bff + in[0])};
  CHECK(half(raw) == CUDART_ONE_FP16 && nv_bfloat16(half(raw)) == CUDART_ONE_BF16);
  CHECK(__half2_raw(__floats2half2_rn(in[0], -2)).y == 0xc000);
  CHECK((int)CUDART_MAX_NORMAL_FP16 == 65504 && __hisinf(half(CUDART_MAX_NORMAL_BF16)) == 1);
  CHECK(__float_as_uint(__ushort_as_half(0xfc00 + in[0])) == 0x7fffffff);
  CHECK(__half_as_ushort(__ldg((const half *)&in[t])) == t + 1);
  CHECK(__half_as_ushort(__ldcv((const half2 *)&in[t]).x) == t + 1);
}
#endif
