// Each kernel checks CUDA's documented behaviour with assert.
#include <assert.h>
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <math_constants.h>

namespace cg = cooperative_groups;
constexpr unsigned all = 0xffffffff;

__global__ void shuffles() {
  const int lane = (threadIdx.y * blockDim.x + threadIdx.x) % warpSize;
  assert(__shfl_sync(all, lane, 5) == 5);
  assert(__shfl_sync(all, lane, 9, 8) == lane / 8 * 8 + 1);
  assert(__shfl_up_sync(all, lane, 3) == (lane < 3 ? lane : lane - 3));
  assert(__shfl_down_sync(all, lane, 3, 16) == (lane % 16 < 13 ? lane + 3 : lane));
  assert(__shfl_xor_sync(all, lane + 0.5, 1) == (lane ^ 1) + 0.5);
  assert(__shfl_xor_sync(all, lane, 8, 8) == (lane & ~8));
  const unsigned half = lane % 2 ? 0xaaaaaaaa : 0x55555555;
  for (int turn = 0; turn <= lane % 2; ++turn)
    assert(__shfl_sync(half, lane + turn, 6 + lane % 2) == 6 + lane % 2 + turn);
  __syncwarp();
}

__global__ void votes() {
  const int rank = threadIdx.y * blockDim.x + threadIdx.x, lane = rank % warpSize;
  assert(__ballot_sync(all, lane < 4) == 0xf);
  assert(__any_sync(all, lane == 31) && !__any_sync(all, 0));
  assert(__all_sync(all, 1) && !__all_sync(all, lane != 31));
  assert(__match_any_sync(all, lane / 4) == 0xfU << lane / 4 * 4);
  assert(__reduce_add_sync(all, lane) == 496 && __reduce_max_sync(all, -lane) == 0);
  assert(__syncthreads_count(rank < 40) == 40);
  assert(__syncthreads_or(rank == 63) && !__syncthreads_and(rank != 63) && __syncthreads_and(1));
  if (lane % 4 == 0)
    assert(__activemask() == 0x11111111);
  assert(__activemask() == all);
  if (lane >= 20)
    return;
  assert(__ballot_sync(all, 1) == 0xfffff);
  assert(__syncthreads_count(1) == 40);
}

__device__ int sumOf(cg::thread_group group, int *room, int value) {
  room[group.thread_rank()] = value;
  group.sync();
  int sum = 0;
  for (unsigned i = 0; i < group.size(); ++i)
    sum += room[i];
  cg::sync(group);
  return sum;
}

__global__ void groups() {
  __shared__ int room[64];
  const cg::thread_block block = cg::this_thread_block();
  const int rank = block.thread_rank();
  assert(sumOf(block, room, 1) == 64);
  assert(sumOf(cg::tiled_partition(block, 4), room + rank / 4 * 4, rank) == rank / 4 * 16 + 6);
  const cg::thread_block_tile<8> tile = cg::tiled_partition<8>(block);
  assert(tile.meta_group_rank() == rank / 8 && tile.meta_group_size() == 8);
  assert(tile.shfl(make_float3(0, 0, rank), 2).z == rank / 8 * 8 + 2);
  assert(tile.shfl_down(rank, 1) == (rank % 8 == 7 ? rank : rank + 1));
  assert(tile.ballot(rank % 2) == 0xaa);
  assert(cg::reduce(tile, rank, cg::greater<int>()) == (rank | 7));
  assert(cg::exclusive_scan(tile, 2) == rank % 8 * 2);
  if (rank % 3 == 0 && rank < 32) {
    const cg::coalesced_group active = cg::coalesced_threads();
    assert(active.size() == 11 && active.thread_rank() == rank / 3 && active.shfl(rank, 2) == 6);
  }
  assert(cg::this_grid().thread_rank() == blockIdx.x * 64 + rank);
}

extern __shared__ __align__(16) unsigned char bytes[];
#define DYNAMIC(T, name) extern __shared__ T name[]
template <typename T> __device__ __noinline__ T *getDynamic() {
  DYNAMIC(T, typed);
  return typed;
}

__global__ void sharedMemory() {
  extern volatile __shared__ int rows[][16], flat[];
  static __shared__ int fixed[64];
  const int rank = threadIdx.y * blockDim.x + threadIdx.x;
  rows[threadIdx.y][threadIdx.x] = rank + blockIdx.x;
  fixed[rank] = -rank;
  __syncthreads();
  assert(getDynamic<int>()[63 - rank] == 63 - rank + blockIdx.x && fixed[63 - rank] == rank - 63);
  assert((void *)getDynamic<int>() == bytes && (void *)flat == bytes);
  assert(sizeof("extern __shared__ int a[];") == 27);
}

__device__ bool near(double a, double b) { return fabs(a - b) <= 1e-6 * fabs(b); }

__global__ void math() {
  static_assert(sizeof(float3) == 12 && alignof(float4) == 16 && alignof(uchar4) == 4, "");
  static_assert(sizeof(sqrt(2.0f)) == 4 && sizeof(sqrt(2)) == 8 && sizeof(pow(2, 2.0)) == 8, "");
  static_assert(sizeof(blockIdx.x * blockDim.x + threadIdx.x) == 4, "");
  const float one = gridDim.z;
  assert(near(rsqrtf(4 * one), 0.5) && near(__expf(one), M_E) && near(norm3df(one, 2, 2), 3));
  assert(sinpif(3 * one) == 0 && cospi(1.5 * one) == 0 && sinpi(-2.5 * one) == -1);
  assert(near(erfinv(erf(0.1 * one)), 0.1) && near(erfinvf(erff(-one)), -1));
  assert(near(normcdfinv(normcdf(-7.0 * one)), -7));
  assert(fminf(CUDART_NAN_F, one) == 1 && max(one, NAN) == 1 && min(-1, 2U) == 2);
  assert(isinf(one / 0) && isnan(nanf("")) && abs(-one / 2) == 0.5f && __saturatef(2 * one) == 1);
  float sine, cosine;
  __sincosf(0 * one, &sine, &cosine);
  assert(sine == 0 && cosine == 1);
  assert(__float2int_rn(2.5f * one) == 2 && __float2int_rz(1e20f * one) == INT_MAX);
  assert(__float2uint_rd(-one) == 0 && __float_as_uint(one) == 0x3f800000);
  assert(__clz(0) == 32 && __ffs(8) == 4 && __brev(3) == 0xc0000000 && __mul24(0xffffff, 2) == -2);
  assert(__byte_perm(0x33221100, 0x77665544, 0x0741) == 0x00774411 && __umulhi(1U << 31, 4) == 2);
  const float above = one + FLT_EPSILON;
  assert(__fadd_rn(__fmul_rn(above, above), -(one + 2 * FLT_EPSILON)) == 0);
}

__global__ void atomics(int *counts, float *sum) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&counts[0], 1);
  atomicMax(&counts[1], i);
  atomicInc((unsigned *)&counts[2], 999);
  for (int old = 0, seen; (seen = atomicCAS(&counts[3], old, old + 2)) != old;)
    old = seen;
  atomicAdd(sum, 0.5f);
}

// Blocks from 2^21 on take another path, where 32-bit indices can wrap.
__global__ void lastThread(size_t *out, size_t n) {
  const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i + 1 == n)
    *out = i;
}

__global__ void mark(int *out, bool waits, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (waits && threadIdx.x >= 5)
    __syncthreads();
  out[i] += i < n ? 1 : 2;
}

// A C++ compiler may assume that no call, such as a barrier, changes what `values` points to.
__global__ void broadcast(int *__restrict__ values) {
  const int before = values[8];
  __syncthreads();
  if (threadIdx.x == 3)
    values[8] = 7;
  __syncthreads();
  values[threadIdx.x] = values[8] - before;
}

__global__ void failAt(unsigned thread, int barriersBefore) {
  for (int turn = 0; turn < 2; ++turn) {
    assert(blockIdx.x != 2 || threadIdx.x != thread || turn != barriersBefore);
    __syncthreads();
  }
}

__global__ void deadlock(int kind) {
  if (blockIdx.x != gridDim.x / 3)
    return;
  if (kind == 0 && threadIdx.x == 37)
    __syncthreads();
  else if (kind == 1 && threadIdx.x == 37)
    __syncwarp();
  else if (kind == 2 && threadIdx.x == 37)
    __syncwarp(1);
  __syncthreads();
}

__global__ void __launch_bounds__(128, 2) bounded() { printf("thread %d\n", threadIdx.x); }

namespace filter {
__constant__ int weights[3] = {1, 2, 3};
}
__device__ int total;
static __device__ int hidden = 5;
__constant__ const int fixed[2] = {8, 9};
__global__ void weigh() { total = filter::weights[2] * hidden + fixed[1]; }
