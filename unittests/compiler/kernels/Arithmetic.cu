// Operations whose result C++ leaves undefined. The operands come from memory, so that no compiler
// can work them out ahead. In each kernel thread i combines x[i] and y[i] into x[i].

#define BINARY(name, T, operation)                                                                 \
  __global__ void name(T *x, const T *y) {                                                         \
    x[threadIdx.x] = x[threadIdx.x] operation y[threadIdx.x];                                      \
  }

BINARY(quotient, int, /)
BINARY(modulo, int, %)
BINARY(unsignedQuotient, unsigned, /)
BINARY(longQuotient, long long, /)
BINARY(longModulo, long long, %)
BINARY(left, int, <<)
BINARY(right, int, >>)
BINARY(unsignedRight, unsigned, >>)
BINARY(longLeft, long long, <<)
BINARY(longRight, long long, >>)

// Scalar code, since all lanes have the same operands.
__global__ void uniformQuotient(int *x, const int *y) { x[blockIdx.x] /= y[blockIdx.x]; }

// Each thread writes seven results.
__global__ void convert(long long *out, const double *in) {
  const double wide = in[threadIdx.x];
  const float narrow = wide;
  out += 7 * threadIdx.x;
  out[0] = (int)narrow;
  out[1] = (unsigned)narrow;
  out[2] = (long long)narrow;
  out[3] = (int)wide;
  out[4] = (unsigned long long)wide;
  out[5] = __float2int_rz(narrow);
  out[6] = __double2int_rz(wide);
}
