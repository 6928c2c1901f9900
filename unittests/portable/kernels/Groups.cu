// Cooperative groups, in blocks of 128 threads.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

CHECKED(partitions) {
  BEGIN;
  const auto whole = cg::tiled_partition<32>(cg::this_thread_block());
  const auto quarter = cg::tiled_partition<8>(whole);
  const int before = cg::exclusive_scan(quarter, 2);
  const int leader = cg::invoke_one_broadcast(quarter, [&] { return t / 8; });
  CHECK(quarter.meta_group_rank() == lane / 8 && before == t % 8 * 2 && leader == t / 8);
  const auto third = cg::labeled_partition(whole, lane % 3);
  const int least = cg::reduce(third, lane, cg::less<int>());
  CHECK(third.thread_rank() == lane / 3 && least == lane % 3);
  CHECK(cg::this_grid().thread_index().x == blockIdx.x * count + t);
}

CHECKED(copies) {
  BEGIN;
  __shared__ int tile[100];
  const cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, tile, in, sizeof(int) * 60);
  cg::memcpy_async(block, tile + 60, 40, in + 60, 68);
  cg::wait(block);
  CHECK(tile[t % 100] == t % 100 + 1);
}

#if !defined(__SE_HOST__) || defined(__SE_COMPILER)
__device__ void neverCalled() { cg::this_grid().sync(); }

CHECKED(largeTiles) {
  BEGIN;
  __shared__ cg::block_tile_memory<128> memory;
  const auto half = cg::tiled_partition<64>(cg::this_thread_block(memory));
  // The halves do different things.
  if (half.meta_group_rank() == 0) {
    const int total = cg::reduce(half, in[t], cg::plus<int>());
    CHECK(total == 64 * 65 / 2);
  } else {
    const int before = cg::exclusive_scan(half, in[1]), chosen = half.shfl(t, 40);
    CHECK(before == 2 * (t - 64) && chosen == 104);
  }
}
#endif
