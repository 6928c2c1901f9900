typedef unsigned char u8;
typedef signed char i8;
typedef unsigned short u16;
typedef short i16;
typedef unsigned u32;
typedef int i32;
typedef unsigned long long u64;
typedef long long i64;

struct Parameters {
  u8 a;
  i16 b;
  u32 c;
  u64 d;
  float e;
  u32 table[5];
};

#define COORDINATES                                                                                \
  const u32 n = blockDim.x * blockDim.y * blockDim.z;                                              \
  const u32 tid = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);             \
  const u32 bid = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);                  \
  const u32 total = n * gridDim.x * gridDim.y * gridDim.z, gid = bid * n + tid;                    \
  const u32 lane = tid % 32, warp = tid / 32;                                                      \
  const u32 lanes = n - warp * 32 >= 32 ? 0xffffffffu : (1u << n % 32) - 1

// OpenCL has no recursion, so there each level is a function of its own.
#ifdef __OPENCL_VERSION__
#define INNER(room) (room - 1)
#else
#define INNER(room) room
#endif

// The sign and payload of a NaN differ among machines, so no NaN reaches an output.
static __device__ inline float tidy(float x) { return x == x ? x : 0.5f; }
static __device__ inline double tidy(double x) { return x == x ? x : 0.5; }

// One-to-one in `h`, so that later values never hide an earlier difference.
static __device__ inline u32 mix(u32 h, u32 x) { return (h ^ h >> 15) * 0x2c1b3c6du + x; }
static __device__ inline u32 mix(u32 h, i32 x) { return mix(h, (u32)x); }
static __device__ inline u32 mix(u32 h, u64 x) { return mix(mix(h, (u32)x), (u32)(x >> 32)); }
static __device__ inline u32 mix(u32 h, i64 x) { return mix(h, (u64)x); }
static __device__ inline u32 mix(u32 h, float x) { return mix(h, __float_as_uint(tidy(x))); }
static __device__ inline u32 mix(u32 h, double x) { return mix(h, __double_as_longlong(tidy(x))); }

// In an address, NVIDIA's compiler widens the terms of a sum before it has wrapped.
static __device__ inline i32 wrap(u32 sum) {
#ifdef __CUDACC_RTC__
  asm("" : "+r"(sum));
#elif defined(__OPENCL_VERSION__)
  const volatile u32 hidden = sum;
  sum = hidden;
#endif
  return (i32)sum;
}

static __device__ inline bool hasLane(u32 mask, u32 lane) { return mask >> lane % 32 & 1; }
