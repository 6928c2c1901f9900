// Places where C++ and OpenCL C disagree. Every platform must give CUDA's answer.
#include <math.h>
#include <stddef.h>
#include <stdint.h>

struct Inner {
  bool flag;
  float3 position;
};

struct Record {
  char tag;
  Inner inner;
  long long big;
  size_t length;
  alignas(16) short local[3];
  float4 wide;
};
static_assert(sizeof(Inner) == 16, "a float3 has 12 bytes");

__global__ void measureTypes(int *out) {
  const int sizes[] = {sizeof(float3),    alignof(float3),  sizeof(char3),
                       alignof(short4),   alignof(double2), sizeof(longlong3),
                       sizeof(long long), sizeof(size_t),   sizeof(bool),
                       sizeof(1LL),       sizeof(Record),   offsetof(Record, local)};
  for (unsigned i = 0; i < sizeof sizes / sizeof sizes[0]; ++i)
    out[i] = sizes[i];
}

__global__ void passValues(bool yes, Record record, bool no, float3 position, size_t length,
                           long long big, Record *out) {
  out[0] = record;
  Record made = {};
  made.tag = yes + 2 * no;
  made.inner = Inner{yes, position};
  made.big = big;
  made.length = length;
  out[1] = made;
}

struct Span {
  SE_GLOBAL int *data;
  int count;
};

__global__ void fillSpan(const Span span, int value) {
  if (threadIdx.x < span.count)
    span.data[threadIdx.x] = value;
}

enum Side { Left, Right };
typedef unsigned int uint;
using Real = float;
constexpr int Count = 2 * 2;
static const Real Half = Real(1) / 2;
__device__ const int squares[Count] = {0, 1, 4, 9};

__device__ int twice(int x) { return 2 * x; }
__device__ float twice(float x) { return 2 * x + Half; }
__device__ float2 min(float2 a, float2 b) { return {min(a.x, b.x), min(a.y, b.y)}; }
__device__ int second(int, int x);

// `one` is 1, which the compiler does not know.
__global__ void evaluate(int one, double *out) {
  const Side side = Side(one - 1);
  static const int primes[] = {2, 3, 5};
  const char *text = "__global__ long long"; // Neither this float3 nor that text is code.
  float4 partial = {Real(one)};
  int kernel = 3, constant = 4;
  *out++ = abs(-one) - 2;
  *out++ = side - 1;
  *out++ = min(-one, 1u);
  *out++ = max(NAN * one, 1.0f);
  *out++ = abs(-1.5f * one);
  *out++ = sqrtf(2.0 * one) == sqrt(2.0 * one);
  *out++ = twice(one) + twice(float(one));
  *out++ = min(make_float2(1, 5), make_float2(3, one + 1)).y;
  *out++ = squares[one + 2] + primes[one];
  *out++ = text[11 * one];
  *out++ = partial.x + partial.y;
  *out++ = second(kernel, constant) * 1'000;
  *out++ = isnan(NAN * one) + isinf(INFINITY * one);
  *out++ = (1LL * one << 40) >> 38;
  *out++ = __popc(0xf0 * one) + __clz(one) + __ffs(8 * one) + __ffs(one - 1);
  *out++ = __brev(0x12345678u * one);
  *out++ = __float2int_rn(2.5f * one) + __float2int_rd(-0.5f * one);
  *out++ = __float_as_int(Real(one));
  *out++ = (int)__umulhi(0x80000000u * one, 6) + __mul24(-3 * one, 5);
  *out++ = __fadd_rn(__fmul_rn(4097.0f * one, 4097.0f), -16785408.0f);
  *out++ = __saturatef(3.0f * one) + roundf(2.5f * one) + rintf(2.5f * one);
  partial = {2, 3};
  *out++ = partial.y + partial.w;
  memset(&kernel, one, sizeof kernel);
  memcpy(&constant, &kernel, 2);
  *out++ = constant;
  switch (one) {
  case Right:
    int doubled;
    doubled = twice(one);
    *out++ = doubled;
  }
}

__device__ int second(int, int x) { return x; }

// The test defines MATH(F) as F(call) for each of its calls.
__global__ void applyMath(double x, double *out) {
  const float xf = x;
#define STORE(call) *out++ = call;
  MATH(STORE)
}

#define DEFINE_SCALE(T)                                                                            \
  __global__ void scale_##T(T *x, T factor) { x[threadIdx.x] *= factor; }
DEFINE_SCALE(int)
DEFINE_SCALE(float)

#define KERNEL extern "C" __global__ void
#define BUFFER(T) T *__restrict__

KERNEL applyAtomics(BUFFER(int) ints, BUFFER(uint) counters, BUFFER(float) sum) {
  __shared__ float partial;
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x == 0)
    partial = 0;
  __syncthreads();
  atomicAdd(&partial, 0.5f);
  atomicSub(&ints[0], 2);
  atomicMin(&ints[1], -t);
  atomicMax(&ints[2], t);
  atomicOr(&ints[3], 1 << t % 20);
  atomicXor(&ints[4], t + 1);
  if (atomicCAS(&ints[5], 0, 7) == 0)
    atomicAdd(&ints[6], 1);
  atomicInc(&counters[0], 9);
  atomicDec(&counters[1], 9);
  __syncthreads();
  if (threadIdx.x == 0)
    atomicAdd(sum, partial);
}

// Cuts one dynamic allocation in two, and reverses a block's elements through both parts.
__global__ void reverseTwice(float4 *vectors, int *numbers) {
  extern __shared__ __align__(16) unsigned char bytes[];
  float4 *first = reinterpret_cast<float4 *>(bytes);
  int *rest = (int *)&first[blockDim.x];
  first[threadIdx.x] = vectors[threadIdx.x];
  rest[threadIdx.x] = numbers[threadIdx.x];
  __syncthreads();
  vectors[threadIdx.x] = first[blockDim.x - 1 - threadIdx.x];
  numbers[threadIdx.x] = rest[blockDim.x - 1 - threadIdx.x];
}

__global__ void listIndices(uint3 *threads, uint3 *blocks) {
  const uint block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const uint i =
      ((block * blockDim.z + threadIdx.z) * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  threads[i] = make_uint3(threadIdx.x, threadIdx.y, threadIdx.z);
  blocks[i] = make_uint3(blockIdx.x, blockIdx.y, blockIdx.z);
}
