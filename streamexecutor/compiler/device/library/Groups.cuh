// The kinds of cooperative group, and the ways to make them. See CooperativeGroups.cuh.
#pragma once
#pragma GCC system_header

#include "LargeTile.cuh"

namespace cooperative_groups {

// A whole block, or some lanes of one warp.
class thread_group {
public:
  explicit thread_group(unsigned lanes) : lanes_(lanes) {}

  // A group's threads may meet from different lines.
  void sync() const { lanes_ ? __syncwarp(lanes_, 0) : __se::waitAtBarrier(0); }
  unsigned thread_rank() const {
    return lanes_ ? __popc(lanes_ & ((1U << __se::getLane()) - 1)) : __se::getThreadRank();
  }
  unsigned num_threads() const {
    return lanes_ ? __popc(lanes_) : blockDim.x * blockDim.y * blockDim.z;
  }
  unsigned size() const { return num_threads(); }

  // The lanes of the caller's tile, if this group is cut into tiles of `count`.
  unsigned __getTile(unsigned count) const {
    if (count == 0 || count > warpSize || (count & (count - 1)) != 0)
      __se::fail("cooperative_groups.h", 1, "a tile has 1, 2, 4, 8, 16 or 32 threads", "");
    if (lanes_ == 0)
      return ~0U >> (warpSize - count) << (__se::getLane() & -count);
    const unsigned first = thread_rank() & -count;
    unsigned tile = 0;
    for (unsigned rank = first; rank < first + count && rank < size(); ++rank)
      tile |= 1U << getLaneOf(rank);
    return tile;
  }

protected:
  unsigned getLaneOf(unsigned rank) const {
    unsigned lanes = lanes_;
    for (; rank != 0; --rank)
      lanes &= lanes - 1;
    return __builtin_ctz(lanes);
  }

  unsigned lanes_; // Zero for a block.
};

class thread_block : public thread_group {
public:
  thread_block() : thread_group(0) {}
  static void sync() { __se::waitAtBarrier(0); }
  // All of the waiting is left to the second half.
  struct arrival_token {};
  static arrival_token barrier_arrive() { return {}; }
  static void barrier_wait(arrival_token &&) { sync(); }

  static unsigned thread_rank() { return __se::getThreadRank(); }
  static unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
  static unsigned size() { return num_threads(); }
  static dim3 group_index() { return blockIdx; }
  static dim3 thread_index() { return threadIdx; }
  static dim3 dim_threads() { return blockDim; }
  static dim3 group_dim() { return blockDim; }
};

class coalesced_group : public thread_group {
public:
  explicit coalesced_group(unsigned lanes, unsigned rank = 0, unsigned count = 1)
      : thread_group(lanes), metaRank_(rank), metaSize_(count) {}
  coalesced_group(const thread_group &parent, unsigned size)
      : coalesced_group(parent.__getTile(size), parent.thread_rank() / size,
                        (parent.size() + size - 1) / size) {}

  void sync() const { __syncwarp(lanes_, 0); }
  unsigned meta_group_rank() const { return metaRank_; }
  unsigned meta_group_size() const { return metaSize_; }

  template <class T> T shfl(T value, unsigned rank, __SE_LINE) const {
    return __se::shuffle(lanes_, value, getLaneOf(rank % size()), line);
  }
  template <class T> T shfl_up(T value, unsigned delta, __SE_LINE) const {
    return shuffleWithin(value, thread_rank() - delta, line);
  }
  template <class T> T shfl_down(T value, unsigned delta, __SE_LINE) const {
    return shuffleWithin(value, thread_rank() + delta, line);
  }
  template <class T> T shfl_xor(T value, unsigned bits, __SE_LINE) const {
    return shuffleWithin(value, thread_rank() ^ bits, line);
  }
  int any(int predicate, __SE_LINE) const { return __any_sync(lanes_, predicate, line); }
  int all(int predicate, __SE_LINE) const { return __all_sync(lanes_, predicate, line); }
  unsigned ballot(int predicate, __SE_LINE) const {
    return toRanks(__ballot_sync(lanes_, predicate, line));
  }
  template <class T> unsigned match_any(T value, __SE_LINE) const {
    return toRanks(__match_any_sync(lanes_, value, line));
  }
  template <class T> unsigned match_all(T value, int &same, __SE_LINE) const {
    return toRanks(__match_all_sync(lanes_, value, &same, line));
  }

  unsigned __getLanes() const { return lanes_; }

private:
  template <class T> T shuffleWithin(T value, unsigned rank, unsigned line) const {
    return shfl(value, rank < size() ? rank : thread_rank(), line);
  }

  unsigned toRanks(unsigned lanes) const {
    unsigned ranks = 0;
    for (unsigned rank = 0; rank < size(); ++rank)
      ranks |= (lanes >> getLaneOf(rank) & 1) << rank;
    return ranks;
  }

  unsigned metaRank_, metaSize_;
};

template <unsigned count> class __SmallTile : public coalesced_group {
public:
  template <class Parent>
  explicit __SmallTile(const Parent &parent)
      : coalesced_group(~0U >> (warpSize - count) << (__se::getLane() & -count),
                        parent.thread_rank() / count, (parent.size() + count - 1) / count) {}

  static unsigned thread_rank() { return __se::getLane() % count; }
  static constexpr unsigned num_threads() { return count; }
  static constexpr unsigned size() { return count; }

  // A tile's lanes are neighbours, so these need not search for a rank's lane.
  template <class T> T shfl(T value, unsigned rank, __SE_LINE) const {
    return __shfl_sync(lanes_, value, rank, count, line);
  }
  template <class T> T shfl_up(T value, unsigned delta, __SE_LINE) const {
    return __shfl_up_sync(lanes_, value, delta < count ? delta : 0, count, line);
  }
  template <class T> T shfl_down(T value, unsigned delta, __SE_LINE) const {
    return __shfl_down_sync(lanes_, value, delta < count ? delta : 0, count, line);
  }
  template <class T> T shfl_xor(T value, unsigned bits, __SE_LINE) const {
    return __shfl_xor_sync(lanes_, value, bits < count ? bits : 0, count, line);
  }
  unsigned ballot(int predicate, __SE_LINE) const {
    return __ballot_sync(lanes_, predicate, line) >> (__se::getLane() & -count);
  }
};

template <unsigned count, bool = (count > warpSize)> struct __TileOf {
  using Type = __SmallTile<count>;
};
template <unsigned count> struct __TileOf<count, true> { using Type = __LargeTile<count>; };

template <unsigned count, class Parent = void>
class thread_block_tile : public __TileOf<count>::Type {
  static_assert(count != 0 && count <= 1024 && (count & (count - 1)) == 0,
                "a tile's size is a power of two, up to 1024");
  using Base = typename __TileOf<count>::Type;

public:
  explicit thread_block_tile(const Base &tile) : Base(tile) {}
  template <class Other>
  thread_block_tile(const thread_block_tile<count, Other> &other)
      : Base(static_cast<const Base &>(other)) {}
};

// Large tiles have memory of their own.
template <unsigned = 1024> struct block_tile_memory {};

class grid_group {
public:
  struct arrival_token {};
  __SE_REFUSED("a barrier across the grid") void sync() const;
  __SE_REFUSED("a barrier across the grid") arrival_token barrier_arrive() const;
  __SE_REFUSED("a barrier across the grid") void barrier_wait(arrival_token &&) const;

  static bool is_valid() { return false; }
  static dim3 block_index() { return blockIdx; }
  static dim3 dim_blocks() { return gridDim; }
  static dim3 group_dim() { return gridDim; }
  static dim3 dim_threads() {
    return {gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z};
  }
  static dim3 thread_index() {
    return {blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
            blockIdx.z * blockDim.z + threadIdx.z};
  }
  static unsigned long long num_blocks() { return 1ULL * gridDim.x * gridDim.y * gridDim.z; }
  static unsigned long long block_rank() {
    return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static unsigned long long num_threads() { return num_blocks() * thread_block().size(); }
  static unsigned long long size() { return num_threads(); }
  static unsigned long long thread_rank() {
    return block_rank() * thread_block().size() + __se::getThreadRank();
  }
};

inline grid_group this_grid() { return {}; }
inline thread_block this_thread_block() { return {}; }
template <unsigned most> thread_block this_thread_block(block_tile_memory<most> &) { return {}; }
inline coalesced_group coalesced_threads(__SE_LINE) { return coalesced_group(__activemask(line)); }

template <unsigned count, class Parent>
thread_block_tile<count, Parent> tiled_partition(const Parent &parent) {
  return thread_block_tile<count, Parent>(typename __TileOf<count>::Type(parent));
}
inline thread_block_tile<1> this_thread() { return tiled_partition<1>(thread_block()); }
inline coalesced_group tiled_partition(const thread_group &parent, unsigned count) {
  return {parent, count};
}
template <class Label>
coalesced_group labeled_partition(const coalesced_group &parent, Label label, __SE_LINE) {
  return coalesced_group(__match_any_sync(parent.__getLanes(), label, line));
}
inline coalesced_group binary_partition(const coalesced_group &parent, bool side, __SE_LINE) {
  return labeled_partition(parent, side, line);
}

__SE_REFUSED("a barrier across the grid") void sync(const grid_group &);
template <class Group> void sync(const Group &group) { group.sync(); }
template <class Group> auto thread_rank(const Group &group) { return group.thread_rank(); }
template <class Group> auto group_size(const Group &group) { return group.size(); }

} // namespace cooperative_groups
