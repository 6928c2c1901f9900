// CUDA's intrinsics, and its math at special values. The expected values are those of a GPU.
#include <cuComplex.h>
#include <math_constants.h>

// With no branch, which would take PoCL far longer to compile.
#define GIVES(value, bits) (line |= -(((unsigned)(value) != bits) & (line == 0)) & __LINE__)
#define IS(value, expected) CHECK(__float_as_uint(value) == __float_as_uint(expected))

CHECKED(packedIntegers) {
  BEGIN;
  const unsigned one = in[0];
  int line = 0;
  const unsigned a = 0x7f851e6b * one, b = 0xc8cf36b * one, c = 0x5252ef7 * one;
  GIVES(__byte_perm(a, b, c), 0x858c0c0c);
  GIVES(__dp2a_hi((int)a, (int)b, (int)c), 0x051d60b7);
  GIVES(__dp2a_hi(a, b, c), 0x053bcbb7);
  GIVES(__dp2a_lo(a, b, c), 0x05aaf0ef);
  GIVES(__dp2a_lo((int)a, (int)b, (int)c), 0x052b6bef);
  GIVES(__dp4a((int)a, (int)b, (int)c), 0x052597da);
  GIVES(__dp4a(a, b, c), 0x0525c6da);
  GIVES(__funnelshift_l(a, b, c), 0xb5bfc28f);
  GIVES(__funnelshift_lc(a, b, c), 0x7f851e6b);
  GIVES(__funnelshift_r(a, b, c), 0x19e6d6ff);
  GIVES(__funnelshift_rc(a, b, c), 0x0c8cf36b);
  GIVES(__vabs2(a), 0x7f851e6b);
  GIVES(__vabs4(a), 0x7f7b1e6b);
  GIVES(__vabsdiffs2(a, b), 0x72f92b00);
  GIVES(__vabsdiffs4(a, b), 0x73072b00);
  GIVES(__vabsdiffu2(a, b), 0x72f9d500);
  GIVES(__vabsdiffu4(a, b), 0x7307d500);
  GIVES(__vabsss2(a), 0x7f851e6b);
  GIVES(__vabsss4(a), 0x7f7b1e6b);
  GIVES(__vadd2(a, b), 0x8c1111d6);
  GIVES(__vadd4(a, b), 0x8b1111d6);
  GIVES(__vaddss2(a, b), 0x7fff11d6);
  GIVES(__vaddss4(a, b), 0x7f80117f);
  GIVES(__vaddus2(a, b), 0x8c11ffff);
  GIVES(__vaddus4(a, b), 0x8bffffd6);
  GIVES(__vavgs2(a, b), 0x460908eb);
  GIVES(__vavgs4(a, b), 0x4688096b);
  GIVES(__vavgu2(a, b), 0x460988eb);
  GIVES(__vavgu4(a, b), 0x4689896b);
  GIVES(__vcmpeq2(a, b), 0x00000000);
  GIVES(__vcmpeq4(a, b), 0x000000ff);
  GIVES(__vcmpges2(a, b), 0xffffffff);
  GIVES(__vcmpges4(a, b), 0xff00ffff);
  GIVES(__vcmpgeu2(a, b), 0xffff0000);
  GIVES(__vcmpgeu4(a, b), 0xff0000ff);
  GIVES(__vcmpgts2(a, b), 0xffffffff);
  GIVES(__vcmpgts4(a, b), 0xff00ff00);
  GIVES(__vcmpgtu2(a, b), 0xffff0000);
  GIVES(__vcmpgtu4(a, b), 0xff000000);
  GIVES(__vcmples2(a, b), 0x00000000);
  GIVES(__vcmples4(a, b), 0x00ff00ff);
  GIVES(__vcmpleu2(a, b), 0x0000ffff);
  GIVES(__vcmpleu4(a, b), 0x00ffffff);
  GIVES(__vcmplts2(a, b), 0x00000000);
  GIVES(__vcmplts4(a, b), 0x00ff0000);
  GIVES(__vcmpltu2(a, b), 0x0000ffff);
  GIVES(__vcmpltu4(a, b), 0x00ffff00);
  GIVES(__vcmpne2(a, b), 0xffffffff);
  GIVES(__vcmpne4(a, b), 0xffffff00);
  GIVES(__vhaddu2(a, b), 0x460888eb);
  GIVES(__vhaddu4(a, b), 0x4588886b);
  GIVES(__viaddmax_s16x2(a, b, c), 0x05252ef7);
  GIVES(__viaddmax_s16x2_relu(a, b, c), 0x05252ef7);
  GIVES(__viaddmax_s32(a, b, c), 0x05252ef7);
  GIVES(__viaddmax_s32_relu(a, b, c), 0x05252ef7);
  GIVES(__viaddmax_u16x2(a, b, c), 0x8c112ef7);
  GIVES(__viaddmax_u32(a, b, c), 0x8c1211d6);
  GIVES(__viaddmin_s16x2(a, b, c), 0x8c1111d6);
  GIVES(__viaddmin_s16x2_relu(a, b, c), 0x000011d6);
  GIVES(__viaddmin_s32(a, b, c), 0x8c1211d6);
  GIVES(__viaddmin_s32_relu(a, b, c), 0x00000000);
  GIVES(__viaddmin_u16x2(a, b, c), 0x052511d6);
  GIVES(__viaddmin_u32(a, b, c), 0x05252ef7);
  GIVES(__vimax3_s16x2(a, b, c), 0x7f852ef7);
  GIVES(__vimax3_s16x2_relu(a, b, c), 0x7f852ef7);
  GIVES(__vimax3_s32(a, b, c), 0x7f851e6b);
  GIVES(__vimax3_s32_relu(a, b, c), 0x7f851e6b);
  GIVES(__vimax3_u16x2(a, b, c), 0x7f85f36b);
  GIVES(__vimax3_u32(a, b, c), 0x7f851e6b);
  GIVES(__vimax_s16x2_relu(a, b), 0x7f851e6b);
  GIVES(__vimax_s32_relu(a, b), 0x7f851e6b);
  GIVES(__vimin3_s16x2(a, b, c), 0x0525f36b);
  GIVES(__vimin3_s16x2_relu(a, b, c), 0x05250000);
  GIVES(__vimin3_s32(a, b, c), 0x05252ef7);
  GIVES(__vimin3_s32_relu(a, b, c), 0x05252ef7);
  GIVES(__vimin3_u16x2(a, b, c), 0x05251e6b);
  GIVES(__vimin3_u32(a, b, c), 0x05252ef7);
  GIVES(__vimin_s16x2_relu(a, b), 0x0c8c0000);
  GIVES(__vimin_s32_relu(a, b), 0x0c8cf36b);
  GIVES(__vmaxs2(a, b), 0x7f851e6b);
  GIVES(__vmaxs4(a, b), 0x7f8c1e6b);
  GIVES(__vmaxu2(a, b), 0x7f85f36b);
  GIVES(__vmaxu4(a, b), 0x7f8cf36b);
  GIVES(__vmins2(a, b), 0x0c8cf36b);
  GIVES(__vmins4(a, b), 0x0c85f36b);
  GIVES(__vminu2(a, b), 0x0c8c1e6b);
  GIVES(__vminu4(a, b), 0x0c851e6b);
  GIVES(__vneg2(a), 0x807be195);
  GIVES(__vneg4(a), 0x817be295);
  GIVES(__vnegss2(a), 0x807be195);
  GIVES(__vnegss4(a), 0x817be295);
  GIVES(__vsads2(a, b), 0x00009df9);
  GIVES(__vsads4(a, b), 0x000000a5);
  GIVES(__vsadu2(a, b), 0x000147f9);
  GIVES(__vsadu4(a, b), 0x0000014f);
  GIVES(__vseteq2(a, b), 0x00000000);
  GIVES(__vseteq4(a, b), 0x00000001);
  GIVES(__vsetges2(a, b), 0x00010001);
  GIVES(__vsetges4(a, b), 0x01000101);
  GIVES(__vsetgeu2(a, b), 0x00010000);
  GIVES(__vsetgeu4(a, b), 0x01000001);
  GIVES(__vsetgts2(a, b), 0x00010001);
  GIVES(__vsetgts4(a, b), 0x01000100);
  GIVES(__vsetgtu2(a, b), 0x00010000);
  GIVES(__vsetgtu4(a, b), 0x01000000);
  GIVES(__vsetles2(a, b), 0x00000000);
  GIVES(__vsetles4(a, b), 0x00010001);
  GIVES(__vsetleu2(a, b), 0x00000001);
  GIVES(__vsetleu4(a, b), 0x00010101);
  GIVES(__vsetlts2(a, b), 0x00000000);
  GIVES(__vsetlts4(a, b), 0x00010000);
  GIVES(__vsetltu2(a, b), 0x00000001);
  GIVES(__vsetltu4(a, b), 0x00010100);
  GIVES(__vsetne2(a, b), 0x00010001);
  GIVES(__vsetne4(a, b), 0x01010100);
  GIVES(__vsub2(a, b), 0x72f92b00);
  GIVES(__vsub4(a, b), 0x73f92b00);
  GIVES(__vsubss2(a, b), 0x72f92b00);
  GIVES(__vsubss4(a, b), 0x73f92b00);
  GIVES(__vsubus2(a, b), 0x72f90000);
  GIVES(__vsubus4(a, b), 0x73000000);
  outcome = line == 0 ? 1 : line;
  bool high, low;
  CHECK(__vibmax_s16x2(0x00058000 * one, 0x00050001, &high, &low) == 0x00050001 && high && !low);
  CHECK(__vibmin_u32(one, 2, &low) == 1 && low);
  CHECK(__fns(0b101100 * one, 3, 2) == 5 && __fns(0b101100, 4 * one, -2) == 2);
  CHECK(__fns(0b101100 * one, 4, 0) == ~0U);
}

CHECKED(specialValues) {
  BEGIN;
  const float one = in[0], zero = one - 1, infinity = one / zero;
  IS(fminf(zero, -zero), -0.f), IS(fminf(-zero, zero), -0.f), IS(fminf(-zero, 0.f), -0.f);
  IS(fmaxf(zero, -zero), 0.f), IS(max(-zero, zero), 0.f), IS(fmaxf(zero / zero, -one), -1.f);
  IS(__saturatef(zero / zero), 0.f), IS(__saturatef(-zero), 0.f);
  IS(__fdividef(one * 0x1p100f, one * 0x1p127f), 0.f);
  CHECK(isnan(__fdividef(infinity, one * 0x1p127f)) && isnan(__powf(-2 * one, 2 * one)));
  IS(sinpif(-3 * one), -0.f), IS(cospif(2.5f * one), 0.f), IS(rcbrtf(-zero), -infinity);
  IS(erfinvf(-one), -infinity), IS(erfcinvf(zero), infinity), IS(erfcxf(-11 * one), infinity);
  IS(normcdff(-infinity), 0.f), IS(j0f(infinity), 0.f), IS(y1f(zero), -infinity);
  CHECK(isnan(erfinvf(2 * one)) && isnan(y0f(-one)) && isnan(jnf(-1, one)));
  IS(norm3df(zero / zero, -infinity, 1), infinity), IS(__frsqrt_rn(one / 4), 2.f);
  CHECK(ilogbf(zero) == INT_MIN && ilogbf(infinity) == INT_MAX && ilogbf(zero / zero) == INT_MIN);
  IS(__ll2float_rz(LLONG_MAX * in[0]), 0x1.fffffep62f), IS(__uint2float_ru(~0U * in[0]), 0x1p32f);
  IS(__int2float_rd(-0x1000001 * in[0]), -0x1.000002p24f);
  CHECK(__float2int_ru(1e20f * one) == INT_MAX && __float2uint_rd(-one) == 0);
#if !defined(__SE_HOST__) || defined(__SE_COMPILER)
  CHECK(llrintf(1e30f * one) == LLONG_MAX && lroundf(infinity) == LONG_MAX);
#endif
  const cuComplex z = cuCdivf(make_cuComplex(-5e30f * one, 1e31f), make_cuComplex(3e30f, 4e30f));
  CHECK(cuCabsf(cuCsubf(z, make_cuComplex(1, 2))) < 1e-5f);
  IS(CUDART_PIO2_F * 2, CUDART_PI_F), IS(CUDART_TWO_TO_M126_F, FLT_MIN);
}

template <class Function> __device__ float apply(Function function, float x) { return function(x); }

CHECKED(overloads) {
  BEGIN;
  static_assert(sizeof(sqrt(2)) == 8 && sizeof(pow(2, 3U)) == 8 && sizeof(fmax(1.f, 2.)) == 8);
  static_assert(sizeof(fma(1.f, 2, 3)) == 4 && sizeof(ldexp(1, 2)) == 8 && sizeof(j0(1.f)) == 4);
  static_assert(sizeof(__shfl_sync(~0U, short(), 0)) == 4);
  static_assert(alignof(double4_32a) == 32 && alignof(ulonglong4_16a) == 16);
  IS(fmax(-1.f * in[0], 0), 0.f), IS(apply(fabsf, -in[1]), 2.f), IS(apply(erfinvf, in[0] - 1), 0.f);
}

CHECKED(orderedAtomics) {
  BEGIN;
  __shared__ unsigned total;
  total = 0;
  __syncthreads();
  static_assert(sizeof(atomicOr((long long *)out, 1)) == 8);
  __nv_atomic_fetch_add(&total, 2, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_BLOCK);
  __syncthreads();
  CHECK(total == 2 * count && __ldcv(in + 2) == 3);
}

__constant__ int table[2];

CHECKED(addressSpaces) {
  BEGIN;
  __shared__ int tile[2];
  tile[1] = 7;
  __syncthreads();
  const unsigned address = __cvta_generic_to_shared(tile);
  CHECK((unsigned)__cvta_generic_to_shared(tile + in[0]) - address == 4);
  __builtin_assume(__isGlobal(in));
#if !defined(__SE_HOST__) || defined(__SE_COMPILER)
  const int *either = t % 2 ? in : tile + in[0];
  CHECK(__isGlobal(either) == t % 2 && __isShared(either) == 1 - t % 2 && !__isLocal(either));
  CHECK(__isConstant(table + in[0]) && !__isGlobal(table));
#endif
#ifndef __OPENCL_VERSION__ // Oclgrind's local arrays are far apart.
  CHECK(*(int *)__cvta_shared_to_generic(address + 4) == 7);
#endif
}

// CUDA itself has dropped these.
CHECKED(shufflesWithNoMask) {
  BEGIN;
#if defined(__SE_HOST__) || defined(__OPENCL_VERSION__)
  const int other = __shfl_xor(t, 1), first = __shfl(t, 0, 8);
  const unsigned odd = __ballot(t % 2);
  CHECK(other == (t ^ 1) && first == t / 8 * 8 && odd == 0xaaaaaaaa);
#endif
}
