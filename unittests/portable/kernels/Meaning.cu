// Code that is also valid C, and would mean something else there.
#include <stdint.h>

enum Mask { Low = 1, All = ~0u };
enum Bits { Shift = 31, Top = 1u << Shift };
enum Signed { Negative = -1, Next };
enum Past { Largest = 0x7fffffff, Beyond };

__device__ int pick(char) { return 1; }
__device__ int pick(unsigned char) { return 2; }
__device__ int pick(short) { return 3; }
__device__ int pick(int) { return 4; }
__device__ int pick(float x) { return 10 + pick(int(x)); }

// `one` is 1, which the compiler does not know.
__global__ void findTypes(int one, int *out) {
  const char letters[] = {'a', 'b'};
  const uint8_t byte = one;
  const uchar4 pixel = {1, 2, 3, 4};
  short s = one;
  *out++ = pick('a');
  *out++ = pick(one ? letters[0] : letters[1]);
  *out++ = pick(one ? byte : pixel.y);
  *out++ = pick(one ? s : byte);
  *out++ = pick(++s);
  *out++ = pick(-s);
  *out++ = pick(byte + byte);
  *out++ = pick(one * 0.5f);
  *out++ = sizeof('a') + sizeof(one < 2) + sizeof(!one) + sizeof(one && s);
  *out++ = sizeof((one < 2) + (one < 3));
  *out++ = sizeof(Mask) + sizeof(Bits) + sizeof(Signed);
  *out++ = Low - 2 * one > 0;
  *out++ = Next - one < 0;
  *out++ = one * 0.5f ? 7 : 8;
  *out++ = sizeof(nullptr) + (out == (int *)NULL);
  *out++ = Largest - Beyond > 0;
}

__device__ const int *getPrimes() {
  static const int primes[] = {2, 3, 5, 7, 11, 13};
  return primes;
}

__global__ void readStatics(int one, int *out) {
  const int *table = getPrimes();
  out[0] = table[4 * one];
  if (one) {
    static const int squares[] = {0, 1, 4, 9};
    table = squares;
  }
  out[1] = table[3 * one];
}

struct Halves {
  short low, high;
};

// Each write is through another type than the read that follows. `zero` is 0.
__global__ void pun(float *x, unsigned *bits, int zero, float *out) {
  extern __shared__ float reals[];
  x[0] = 1;
  ((int *)x)[zero] = 0x40000000;
  out[0] = x[0];
  bits[0] = 1;
  reinterpret_cast<float2 *>(bits)[zero].x = 0;
  out[1] = bits[0];
  bits[1] = 1;
  ((Halves *)bits)[zero + 1].low = 5;
  out[2] = bits[1];
  reals[0] = 1;
  uint32_t *const words = (uint32_t *)reals;
  words[zero] = 0x40400000;
  out[3] = reals[0];
}

// The usual way to get an atomic that CUDA lacks.
__device__ float atomicMax(float *address, float value) {
  int *const bits = (int *)address;
  int old = *bits, assumed;
  do {
    assumed = old;
    old = atomicCAS(bits, assumed, __float_as_int(fmaxf(value, __int_as_float(assumed))));
  } while (assumed != old);
  return __int_as_float(old);
}

// The operands are ints, which must not choose the 32-bit overloads.
__global__ void applyWideAtomics(unsigned long long *words, long long *numbers, float *largest) {
  __shared__ int count;
  const int t = threadIdx.x;
  if (t == 0)
    count = 0;
  __syncthreads();
  atomicMax(&count, t);
  atomicMax(&words[0], t);
  atomicMin(&words[1], t + 2);
  atomicAnd(&words[2], 6);
  atomicOr(&words[3], -t);
  atomicXor(&words[4], t == 0 ? -1 : 0);
  atomicMax(&numbers[0], t);
  atomicMin(&numbers[1], -t);
  atomicMax(largest, t);
}

// Kahan's sum, which reassociation would turn into a plain one.
__global__ void sumCarefully(const float *x, int n, float *out) {
  float sum = 0, lost = 0;
  for (int i = 0; i < n; ++i) {
    const float term = x[i] - lost, next = sum + term;
    lost = (next - sum) - term;
    sum = next;
  }
  out[0] = sum;
  out[1] = expf(x[1]);
}
