// CUB's warp and block primitives, in blocks of 64 threads.
#include <cub/block/block_discontinuity.cuh>
#include <cub/block/block_exchange.cuh>
#include <cub/block/block_histogram.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_shuffle.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

constexpr int threads = 64, each = 2, total = threads * each;

#define WITH(name, ...)                                                                            \
  __shared__ __VA_ARGS__::TempStorage name##Storage;                                               \
  __VA_ARGS__ name(name##Storage)

// Puts 0 to total - 1 in another order.
__device__ int scramble(int i) { return (i * 37 + 11) % total; }

struct Larger {
  template <class T> __device__ T operator()(T a, T b) const { return a > b ? a : b; }
};
struct IsLess {
  __device__ bool operator()(int a, int b) const { return a < b; }
};
struct Differs {
  __device__ bool operator()(int a, int b) const { return a != b; }
};

CHECKED(warpPrimitives) {
  BEGIN;
  __shared__ cub::WarpReduce<int>::TempStorage sums[2];
  const int sum = cub::WarpReduce<int>(sums[warp]).Sum(in[t]);
  CHECK(lane != 0 || sum == 528 + 1024 * warp);
  __shared__ cub::WarpScan<long long, 8>::TempStorage scans[8];
  long long before;
  cub::WarpScan<long long, 8>(scans[t / 8]).ExclusiveSum((long long)in[t % 8] << 31, before);
  CHECK(before == (long long)(t % 8 * (t % 8 + 1) / 2) << 31);
}

CHECKED(reduceAndScan) {
  BEGIN;
  WITH(reduce, cub::BlockReduce<float, threads>);
  const float largest = reduce.Reduce(float(scramble(in[t]) / 2), Larger());
  __syncthreads();
  const float sum = reduce.Sum(float(in[t]), 50);
  CHECK(t != 0 || (largest == 63 && sum == 1275));

  WITH(scan, cub::BlockScan<int, threads>);
  int items[each] = {in[2 * t], in[2 * t + 1]}, all;
  scan.InclusiveSum(items, items, all);
  CHECK(items[1] == (2 * t + 2) * (2 * t + 3) / 2 && all == total * (total + 1) / 2);
}

CHECKED(radixSort) {
  BEGIN;
  WITH(sorter, cub::BlockRadixSort<float, threads, each, int>);
  float keys[each];
  int values[each];
  for (int i = 0; i < each; ++i)
    values[i] = each * t + i, keys[i] = scramble(in[values[i]] - 1) - 40.5f;
  sorter.Sort(keys, values);
  for (int i = 0; i < each; ++i)
    CHECK(keys[i] == each * t + i - 40.5f && scramble(values[i]) == each * t + i);
}

CHECKED(mergeSort) {
  BEGIN;
  WITH(sorter, cub::BlockMergeSort<int, threads, each>);
  int keys[each] = {scramble(in[2 * t]), scramble(in[2 * t + 1])};
  sorter.Sort(keys, IsLess());
  CHECK(keys[0] == 2 * t && keys[1] == 2 * t + 1);
}

CHECKED(movement) {
  BEGIN;
  int items[each], others[each];
  WITH(load, cub::BlockLoad<int, threads, each, cub::BLOCK_LOAD_WARP_TRANSPOSE>);
  load.Load(in, items, 101, -1);
  CHECK(items[1] == (t < 50 ? 2 * t + 2 : -1));
  cub::BlockLoad<int, threads, each, cub::BLOCK_LOAD_VECTORIZE>().Load(in, items);
  WITH(exchange, cub::BlockExchange<int, threads, each>);
  exchange.BlockedToStriped(items, others);
  CHECK(others[0] == t + 1 && others[1] == t + 1 + threads);

  WITH(shuffle, cub::BlockShuffle<int, threads>);
  shuffle.Rotate(items[0], others[0], 5);
  __shared__ int stored[total];
  WITH(store, cub::BlockStore<int, threads, each, cub::BLOCK_STORE_TRANSPOSE>);
  store.Store(stored, items);
  CHECK(stored[t] == t + 1 && others[0] == (t + 5) % threads * 2 + 1);
}

CHECKED(counting) {
  BEGIN;
  int items[each] = {in[2 * t] / 5, in[2 * t + 1] / 5}, heads[each];
  WITH(edges, cub::BlockDiscontinuity<int, threads>);
  edges.FlagHeads(heads, items, Differs());
  CHECK(heads[0] == (t == 0 || (2 * t + 1) % 5 == 0) && heads[1] == ((2 * t + 2) % 5 == 0));

  __shared__ unsigned bins[26];
  WITH(histogram, cub::BlockHistogram<int, threads, each, 26, cub::BLOCK_HISTO_ATOMIC>);
  histogram.Histogram(items, bins);
  __syncthreads();
  CHECK(t >= 26 || bins[t] == (t == 0 || t == 25 ? 4 : 5));
}
