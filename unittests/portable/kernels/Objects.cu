// Objects, pointers and integers that OpenCL C has no word for.

__device__ void addOne(int *where) { ++*where; }

CHECKED(pointerIntoAnyMemory) {
  BEGIN;
  __shared__ int shared[64];
  __shared__ int *kept[64];
  static const int table[] = {5, 6, 7};
  int own[2] = {1, 1};
  shared[t] = 1;
  kept[t] = t % 3 == 0 ? &own[in[0]] : t % 3 == 1 ? &shared[t] : &outcome;
  __syncthreads();
  addOne(kept[t]);
  const int sum = own[1] + 10 * shared[t] + 100 * outcome;
  outcome = 1;
  CHECK(sum == (t % 3 == 0 ? 112 : t % 3 == 1 ? 121 : 211));
  const int *read = t % 2 ? table : in;
  CHECK(read[in[0]] == (t % 2 ? 6 : 2));
}

CHECKED(nullBesideSharedMemory) {
  BEGIN;
  __shared__ int shared[1];
  shared[0] = 3;
  const int *maybe = in[t] % 2 ? shared : nullptr;
  CHECK((maybe ? *maybe : 0) == (t % 2 ? 0 : 3));
}

CHECKED(biasedPointerIntoSharedMemory) {
  BEGIN;
  __shared__ int bins[64];
  bins[t] = t;
  __syncthreads();
  const unsigned lowest = 3000000000U * in[0], key = lowest + in[t] % 8;
  CHECK((bins - lowest)[key] == (t + 1) % 8);
}

struct Shape {
  __device__ virtual ~Shape() {}
  __device__ virtual int getArea() const = 0;
  __device__ virtual int getBothSides() const { return 2 * getArea(); }
};
struct Square : Shape {
  int side = 3;
  __device__ int getArea() const override { return side * side; }
};
struct Strip : Shape {
  __device__ int getArea() const override { return threadIdx.x; }
};
__device__ int twice(int x) { return 2 * x; }

CHECKED(callsThroughPointers) {
  BEGIN;
  const Square square;
  const Strip strip;
  const Shape &shape = in[t] % 2 ? static_cast<const Shape &>(square) : strip;
  CHECK(shape.getArea() == (t % 2 ? threadIdx.x : 9));
  CHECK(shape.getBothSides() == 2 * shape.getArea());
  int (*const functions[])(int) = {twice, [](int x) { return -x; }};
  CHECK(functions[in[t] % 2](7) == (t % 2 ? 14 : -7));
}

template <int Tag> __device__ int *getScratch() {
  __shared__ int scratch[64];
  return scratch;
}

CHECKED(sharedMemoryOfFunctions) {
  BEGIN;
  getScratch<0>()[t] = t;
  getScratch<1>()[t] = -t;
  __syncthreads();
  CHECK(getScratch<0>()[count - 1] - getScratch<1>()[1] == count);
}

struct __attribute__((packed)) Packed {
  char tag;
  int number;
  unsigned low : 3, high : 21;
};

CHECKED(packedStructsAndBitFields) {
  BEGIN;
  Packed all[3] = {};
  Packed &one = all[in[t] % 3];
  one.number = -in[t], one.low = 9, one.high = t;
  const Packed copy = all[(t + 1) % 3];
  CHECK(copy.tag == 0 && copy.number == -1 - t && copy.low == 1 && copy.high == t);
}

CHECKED(wideIntegers) {
  BEGIN;
  const unsigned __int128 big = (unsigned __int128)in[t] << (60 + in[9]) | 5;
  CHECK((big * 3 - 15) >> 70 == 3 * (t + 1) && big % in[t] == 5 % (t + 1));
  CHECK(-(__int128)big >> 100 == -1 && __umul64hi(1ULL << 63, 2 * in[t]) == t + 1);
}

CHECKED(copiesOfAnyLength) {
  BEGIN;
  char bytes[80];
  memset(bytes, 9, sizeof bytes);
  memcpy(bytes + 1, in, in[t]);
  CHECK(bytes[0] == 9 && bytes[1] == 1 && bytes[t + 1] == (t % 4 ? 0 : t / 4 + 1) &&
        bytes[t + 2] == 9);
}

CHECKED(atomicsThatOpenCLLacks) {
  BEGIN;
  __shared__ unsigned short halves[2];
  __shared__ unsigned wrapped;
  if (t == 0)
    halves[0] = 7, halves[1] = 0, wrapped = 0;
  __syncthreads();
  for (unsigned short old = 0, seen;
       (seen = atomicCAS(&halves[1], old, (unsigned short)(old + 1))) != old;)
    old = seen;
  atomicInc(&wrapped, 4);
  __syncthreads();
  CHECK(halves[0] == 7 && halves[1] == count && wrapped == count % 5);
}

CHECKED(largeAlignments) {
  BEGIN;
  __shared__ __align__(512) char shared[3];
  const volatile size_t address = (size_t)shared;
  CHECK(address % 512 == 0);
}

// The bounds are those of CUDA's programming guide.
CHECKED(fastMathIsAsExactAsCudas) {
  BEGIN;
  const float x = in[t] / 21.0f;
  CHECK(fabsf(__expf(x) / expf(x) - 1) < 1e-6f && fabsf(__logf(x) - logf(x)) < 1e-6f);
  CHECK(fabsf(__sinf(x) - sinf(x)) < 1e-6f && fabsf(__cosf(x) - cosf(x)) < 1e-6f);
}
