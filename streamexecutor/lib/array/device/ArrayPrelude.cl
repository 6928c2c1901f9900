// What the array kernels need, in OpenCL C.

#define SE_KERNEL __kernel __attribute__((reqd_work_group_size(SE_THREADS, 1, 1))) void
#define SE_FUNCTION static inline
#define SE_DEVICE __global
#define SE_SHARED __local
#define SE_BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define SE_THREAD ((u32)get_local_id(0))
#define SE_BLOCK ((u64)get_group_id(0))
#define SE_BITS_f32(bits) as_float((u32)(bits))
#define SE_BITS_f64(bits) as_double(bits)
#define SE_Abs(T, U, a) abs(a)
#define SE_COMPARE_AND_SWAP atomic_cmpxchg

// A pack is SE_LANES elements, which move with one instruction as its SE_WHOLE.
#define SE_WHOLE(pack) pack.whole
#define SE_VECTOR_OF(type, lanes) type##lanes
#define SE_VECTOR(type, lanes) SE_VECTOR_OF(type, lanes)
#define SE_DEFINE_TYPE(name, type)                                                                 \
  typedef type name;                                                                               \
  typedef SE_VECTOR(type, SE_LANES) name##_whole;                                                  \
  typedef union {                                                                                  \
    name##_whole whole;                                                                            \
    type lanes[SE_LANES];                                                                          \
  } name##_pack;

SE_DEFINE_TYPE(i8, char)
SE_DEFINE_TYPE(u8, uchar)
SE_DEFINE_TYPE(i16, short)
SE_DEFINE_TYPE(u16, ushort)
SE_DEFINE_TYPE(i32, int)
SE_DEFINE_TYPE(u32, uint)
SE_DEFINE_TYPE(i64, long)
SE_DEFINE_TYPE(u64, ulong)
SE_DEFINE_TYPE(f32, float)
#if SE_USES_DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
SE_DEFINE_TYPE(f64, double)
#endif

#if SE_USES_SHORT_FLOATS
#define SE_SHORT ushort
#define SE_WORD as_uint
// PoCL's vload_half is a long routine, even where its compiler can use one instruction.
#if defined(__clang__) && defined(__F16C__)
#define SE_LOAD_HALF(address) __builtin_load_halff(address)
#define SE_STORE_HALF(x, address) __builtin_store_halff(x, address)
#else
#define SE_LOAD_HALF(address) vload_half(0, address)
#define SE_STORE_HALF(x, address) vstore_half_rte(x, 0, address)
#endif
SE_FUNCTION f32 widenHalf(u16 bits) { return SE_LOAD_HALF((const half *)&bits); }
SE_FUNCTION u16 narrowToHalf(f32 x) {
  u16 bits;
  SE_STORE_HALF(x, (half *)&bits);
  return bits;
}
#endif
