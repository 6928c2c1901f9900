// NVIDIA's compilers accept these, and Clang does once a word is added.
// RUN: --describe
// CHECK: "Box"
typedef struct {
  int value;
  __device__ int get() const { return value; }
} Box;

struct Traits {
  using Type = int;
};

template <class T> __device__ int apply(int x) {
  T::Type y = x;
  return y;
}

struct Counter {
  __device__ int first(int);
  __host__ __device__ int second(int);
  int third(int);
};
int Counter::first(int x) { return x + 1; }
int Counter::second(int x) { return x + 2; }
__device__ int Counter::third(int x) { return x + 3; }
template <class T> __device__ T twice(T x);
template <class T> T twice(T x) { return 2 * x; }

template <class T> __device__ int kind() { return 100; }
template <> int kind<float>() { return 0; }
template <class T> struct Of {
  __device__ int kind() { return 200; }
};
template <> int Of<float>::kind() { return 0; }
__host__ __device__ int same(int x);
__device__ int same(int x) { return x; }

// clang-format off
extern "C"__global__ void add(int *x) {
  asm("add.s32 %0, %1, %2;" : "=r"(x[0]) : "r"(x[1]) "r"(x[2]));
}
// clang-format on

#if __GNUC__ < 9
#error no toolkit supports this GCC
#endif

// RUN(SUM): --print-after=optimize
// SUM: store i32 12,
__global__ void sum(int *x) {
  Counter counter;
  *x = twice(counter.first(counter.second(counter.third(0)))) +
       same(kind<float>() + Of<float>().kind());
}

__global__ void k(int *x, Box box) { *x = apply<Traits>(box.get()); }
