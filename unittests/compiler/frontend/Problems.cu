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

__global__ void k(int *x, Box box) { *x = apply<Traits>(box.get()); }
