__global__ void k(int *x) { x[threadIdx.y * blockDim.x + threadIdx.x] = blockDim.x; }

// RUN(WHOLE): --print-after=vectorize --block=64
// WHOLE-NOT: masked
// WHOLE: store <32 x i32> <i32 64,
// WHOLE-NOT: masked

// Four short rows share a vector.
// RUN(PACKED): --print-after=vectorize --block=8,8
// PACKED: define {{.*}}.warps(
// PACKED-NOT: masked
// PACKED: store <32 x i32> <i32 8,

// RUN(PARTIAL): --print-after=vectorize --block=40
// RUN(PARTIAL): --print-after=vectorize
// PARTIAL: @llvm.masked.store
