// A cooperative group of several warps. See CooperativeGroups.cuh. The block's other warps may be
// anywhere meanwhile, so its barrier is a count in shared memory, on which a lane of each warp
// spins.
#pragma once
#pragma GCC system_header

namespace cooperative_groups {

class thread_block;

struct __TileMemory {
  unsigned arrivals[32]; // For tile i of n threads, at 1024 / n + i.
  alignas(16) char values[32][32];
};
#ifdef __SE_COMPILER
inline __TileMemory &__getTileMemory() {
  static __shared__ __TileMemory memory;
  return memory;
}
#else
__SE_REFUSED("a tile of several warps with the system's compiler") __TileMemory &__getTileMemory();
#endif

template <unsigned count> class __LargeTile {
public:
  template <class Parent>
  explicit __LargeTile(const Parent &parent)
      : metaRank_(parent.thread_rank() / count), metaSize_(parent.size() / count) {
    if constexpr (__is_same(Parent, thread_block)) {
      parent.sync();
      if (parent.thread_rank() < 32)
        __getTileMemory().arrivals[parent.thread_rank()] = 0;
      parent.sync();
    }
  }

  static unsigned thread_rank() { return __se::getThreadRank() % count; }
  static constexpr unsigned num_threads() { return count; }
  static constexpr unsigned size() { return count; }
  unsigned meta_group_rank() const { return metaRank_; }
  unsigned meta_group_size() const { return metaSize_; }

  void sync() const {
    __syncwarp(~0U, 0);
    if (__se::getLane() == 0) {
      unsigned *arrivals = &__getTileMemory().arrivals[(1024 + __se::getThreadRank()) / count];
      const unsigned round = atomicAdd(arrivals, 1U) / warps;
      while (atomicAdd(arrivals, 0U) / warps == round) {
      }
    }
    __syncwarp(~0U, 0);
  }

  // As in CUDA, all threads name the same rank.
  template <class T> T shfl(T value, unsigned rank) const {
    value = __shfl_sync(~0U, value, rank, warpSize, 0);
    return __combineWarps(value, rank % count / warpSize + 1, [](T, T later) { return later; });
  }
  int any(int predicate) const {
    return __combineWarps(__any_sync(~0U, predicate, 0), warps, [](int a, int b) { return a | b; });
  }
  int all(int predicate) const { return !any(!predicate); }

  // Combines the values of the last lanes of the first `end` warps, but at least of the first.
  template <class T, class Combine> T __combineWarps(T value, unsigned end, Combine combine) const {
    static_assert(sizeof(T) <= 32, "a tile's threads exchange values of at most 32 bytes");
    auto *values = __getTileMemory().values + __se::getThreadRank() / count * warps;
    if (__se::getLane() == warpSize - 1)
      __builtin_memcpy(values[thread_rank() / warpSize], &value, sizeof(T));
    sync();
    T total = value;
    __builtin_memcpy((void *)&total, values[0], sizeof(T));
    for (unsigned warp = 1; warp < end; ++warp) {
      __builtin_memcpy((void *)&value, values[warp], sizeof(T));
      total = combine(total, value);
    }
    sync();
    return total;
  }

private:
  static constexpr unsigned warps = count / warpSize;
  unsigned metaRank_, metaSize_;
};

} // namespace cooperative_groups
