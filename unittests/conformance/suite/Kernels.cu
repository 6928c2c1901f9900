// The conformance suite's kernels in CUDA C++.

using Word = unsigned;
using Index = unsigned long long;

struct Odd {
  unsigned char bytes[3];
};

struct alignas(16) Padded {
  unsigned char tag;
  Index wide;
  unsigned short narrow;
};

struct Reference {
  Index address;
  Index count;
};

extern __shared__ Word scratch[];

static __device__ Index globalX() { return Index{blockIdx.x} * blockDim.x + threadIdx.x; }

static __device__ void store(Word *out, dim3 value) {
  out[0] = value.x;
  out[1] = value.y;
  out[2] = value.z;
}

extern "C" {

__global__ void affine(Word *out, const Word *in, Word factor, Word addend, Index count) {
  if (const Index i = globalX(); i < count)
    out[i] = in[i] * factor + addend;
}

__global__ void locate(Word *out) {
  const Index y = blockIdx.y * blockDim.y + threadIdx.y;
  const Index z = blockIdx.z * blockDim.z + threadIdx.z;
  out += 12 * ((z * gridDim.y * blockDim.y + y) * gridDim.x * blockDim.x + globalX());
  store(out, threadIdx);
  store(out + 3, blockIdx);
  store(out + 6, blockDim);
  store(out + 9, gridDim);
}

__global__ void lastThread(Index *out) {
  if (blockIdx.x == gridDim.x - 1 && threadIdx.x == blockDim.x - 1)
    *out = globalX();
}

__global__ void echoValues(signed char a, long long *out, long long b, short c, Odd odd,
                           Padded padded, float d) {
  out[0] = a;
  out[1] = b;
  out[2] = c;
  out[3] = odd.bytes[0] | odd.bytes[1] << 8 | odd.bytes[2] << 16;
  out[4] = padded.tag;
  out[5] = padded.wide;
  out[6] = padded.narrow;
  out[7] = static_cast<long long>(d * 4);
}

#define ECHO_WORDS(total)                                                                          \
  struct Words##total {                                                                            \
    Word words[(total - 8) / 4];                                                                   \
  };                                                                                               \
  __global__ void echo##total(Word *out, const Words##total value) {                               \
    _Pragma("unroll 1") for (int i = 0; i < (total - 8) / 4; ++i) out[i] = value.words[i];         \
  }
ECHO_WORDS(1024)
ECHO_WORDS(4096)
#if __CUDA_ARCH__ >= 700 && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1201
ECHO_WORDS(32764)
#endif

__global__ void sumShared(Word *out, Word words) {
  for (Word i = 0; i < words; ++i)
    scratch[i] = i + blockIdx.x;
  Word sum = 0;
  for (Word i = 0; i < words; ++i)
    sum += static_cast<volatile Word *>(scratch)[i];
  out[blockIdx.x] = sum;
}

__global__ void reverseBlocks(Word *data) {
  scratch[threadIdx.x] = data[globalX()];
  __syncthreads();
  data[globalX()] = scratch[blockDim.x - 1 - threadIdx.x];
}

__global__ void gather(Word *out, Reference from) {
  if (const Index i = globalX(); i < from.count)
    out[i] = reinterpret_cast<const Word *>(from.address)[i];
}
}
