// RUN: --explain
// CHECK-DAG: passed over Triage.cu:[[@LINE+1]]:{{.*}} 'Handle'
Handle handle;
// What follows from leaving one declaration out is left out in turn.
struct Session {
  Handle handle;
};
Session *sessions[2];

// CHECK-DAG: passed over Triage.cu:[[@LINE+1]]:{{.*}} 'nothingOfTheKind'
__device__ int broken() { return nothingOfTheKind; }
__device__ int callsBroken() { return broken(); }
constexpr int brokenConstant() { return nothingOfTheKind; }

template <class T> __device__ int first(T x) { return x.first; }
__device__ int instantiatesBadly() { return first(1); }
__device__ long double wide(long double x) { return x; }

#define TWO(name)                                                                                  \
  Handle name##Handle;                                                                             \
  __device__ int name() { return 7; }
namespace outer::inner {
extern "C" {
TWO(seven)
}
} // namespace outer::inner

typedef struct alignas(8) Box {
  int value;
  void send(Handle to) const;
  static Handle shared;
  __device__ int get() const { return value; }
  __device__ int bad() const { return nothingOfTheKind; }
} Box;

// Declaring one of CUDA's own functions again does no harm.
extern __device__ int __popc(unsigned);
extern __device__ void __syncthreads(void);

// A parameter may have the name of a variable that was left out.
// CHECK-DAG: kernel 'k' runs
__global__ void k(int *handle, Box box) {
  __syncthreads();
  *handle = __popc(box.get()) + outer::inner::seven();
}

int main() { k<<<1, 1>>>(whatever); }

// FAIL(BODY): -DBODY
#ifdef BODY
// BODY-NOT: Handle
// BODY: Triage.cu:11:{{.*}} 'nothingOfTheKind'
// BODY: host code was passed over
__global__ void needsBody(int *x) { *x = callsBroken(); }
#endif

// FAIL(FIELD): -DFIELD
#ifdef FIELD
// FIELD: Triage.cu:6:{{.*}} 'Handle'
__global__ void needsLayout(int *x) { *x = sizeof(Session); }
#endif

// In each of these, leaving the declaration out would compile, and mean something else.
// FAIL(OVERLOAD): -DOVERLOAD
#ifdef OVERLOAD
__device__ int pick(float) { return 1; }
// OVERLOAD: Triage.cu:[[@LINE+1]]:{{.*}} 'Precise'
__device__ int pick(Precise) { return 2; }
__global__ void picks(int *x) { *x = pick(1.0); }
#endif

// FAIL(OUTER): -DOUTER
#ifdef OUTER
constexpr int width = 1;
namespace outer {
// OUTER: Triage.cu:[[@LINE+1]]:{{.*}} 'WIDTH'
constexpr int width = WIDTH;
__global__ void reads(int *x) { *x = width; }
} // namespace outer
#endif

// FAIL(TWICE): -DTWICE
#ifdef TWICE
// TWICE: Triage.cu:[[@LINE+1]]:{{.*}} redefinition of 'float3'
struct float3 {
  double x, y, z;
};
__global__ void measures(int *x) { *x = sizeof(float3); }
#endif

// FAIL(SPECIAL): -DSPECIAL
#ifdef SPECIAL
template <class T> constexpr int bytes = 1;
// SPECIAL: Triage.cu:[[@LINE+1]]:{{.*}} 'flaot'
template <> constexpr int bytes<flaot> = 4;
__global__ void special(int *x) { *x = bytes<float>; }
#endif

// FAIL(HIDING): -DHIDING
#ifdef HIDING
struct Larger : Box {
  // HIDING: Triage.cu:[[@LINE+1]]:{{.*}} 'Handle'
  __device__ int get(Handle = 0) const { return 2; }
};
__global__ void hides(int *x) { *x = Larger().get(); }
#endif

// FAIL(USING): -DUSING
#ifdef USING
// USING: Triage.cu:[[@LINE+1]]:{{.*}} namespace
using namespace otuer;
#endif

// FAIL(OPEN): -DOPEN=(
#ifdef OPEN
// OPEN: Triage.cu:[[@LINE+1]]:{{.*}} never closed
void opens() { OPEN; }
#endif

// FAIL(ASSERTION): -DASSERTION
#ifdef ASSERTION
// ASSERTION: the box is small
static_assert(sizeof(Box) > 8, "the box is small");
#endif

// FAIL(KERNEL): -DKERNEL
// RUN(ONLY): -DKERNEL --only-exports --kernel=k --explain
#ifdef KERNEL
// KERNEL: Triage.cu:[[@LINE+3]]:{{.*}} 'tex2D'
// ONLY-NOT: kernel 'samples'
// ONLY: kernel 'k' runs
__global__ void samples(float *x) { *x = tex2D(*x); }
#endif

// FAIL(INSTANCE): "--kernel=each<int>"
// INSTANCE: Triage.cu:[[@LINE+1]]:{{.*}} 'nothingOfTheKind'
template <class T> __global__ void each(T *x) { *x = nothingOfTheKind; }

// Another object might call any device function.
// FAIL(OBJECT): --object
// OBJECT: Triage.cu:11:{{.*}} 'nothingOfTheKind'
