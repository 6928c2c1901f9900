// <cooperative_groups.h>, with its reduce.h and scan.h.
#pragma once
#pragma GCC system_header

// Sources often choose a type with a macro of this name.
#pragma push_macro("T")
#undef T

#ifdef __SE_COMPILER
#pragma clang force_cuda_host_device begin
#endif

namespace cooperative_groups {

// A whole block, or some lanes of one warp.
class thread_group {
public:
  explicit thread_group(unsigned lanes) : lanes_(lanes) {}

  // A group's threads may meet from different lines.
  void sync() const { lanes_ ? __syncwarp(lanes_, 0) : __syncthreads(0); }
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
  static void sync() { __syncthreads(0); }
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

template <unsigned count, class Parent = void> class thread_block_tile : public coalesced_group {
  static_assert(count != 0 && count <= warpSize && (count & (count - 1)) == 0,
                "on the host a tile has 1, 2, 4, 8, 16 or 32 threads");

public:
  explicit thread_block_tile(const thread_group &parent) : coalesced_group(parent, count) {}
  template <class Other>
  thread_block_tile(const thread_block_tile<count, Other> &other) : coalesced_group(other) {}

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

class grid_group {
public:
  __attribute__((unavailable("the host cannot run a barrier across the grid"))) void sync() const;
  static bool is_valid() { return false; }
  static dim3 block_index() { return blockIdx; }
  static dim3 dim_blocks() { return gridDim; }
  static dim3 group_dim() { return gridDim; }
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
inline thread_block_tile<1> this_thread() { return thread_block_tile<1>(thread_block()); }
inline coalesced_group coalesced_threads(__SE_LINE) { return coalesced_group(__activemask(line)); }

template <unsigned count, class Parent>
thread_block_tile<count, Parent> tiled_partition(const Parent &parent) {
  return thread_block_tile<count, Parent>(static_cast<const thread_group &>(parent));
}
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

template <class Group> void sync(const Group &group) { group.sync(); }
template <class Group> auto thread_rank(const Group &group) { return group.thread_rank(); }
template <class Group> auto group_size(const Group &group) { return group.size(); }

#define __SE_OPERATOR(name, result)                                                                \
  template <class T> struct name {                                                                 \
    T operator()(T a, T b) const { return result; }                                                \
  };
__SE_OPERATOR(plus, a + b)
__SE_OPERATOR(less, b < a ? b : a)
__SE_OPERATOR(greater, a < b ? b : a)
__SE_OPERATOR(bit_and, a &b)
__SE_OPERATOR(bit_or, a | b)
__SE_OPERATOR(bit_xor, a ^ b)

template <class Group, class T, class Combine = plus<T>>
T inclusive_scan(const Group &group, T value, Combine combine = {}, __SE_LINE) {
  for (unsigned delta = 1; delta < group.size(); delta *= 2) {
    const T earlier = group.shfl_up(value, delta, line);
    if (group.thread_rank() >= delta)
      value = combine(earlier, value);
  }
  return value;
}

template <class Group, class T, class Combine = plus<T>>
T exclusive_scan(const Group &group, T value, Combine combine = {}, __SE_LINE) {
  const T earlier = group.shfl_up(inclusive_scan(group, value, combine, line), 1, line);
  return group.thread_rank() == 0 ? T() : earlier;
}

template <class T, class Combine>
T reduce(const coalesced_group &group, T value, Combine combine, __SE_LINE) {
  return __se::reduceLanes(group.__getLanes(), value, combine, line);
}

// A tile's size is known, so every lane takes the same steps.
template <unsigned count, class Parent, class T, class Combine>
T reduce(const thread_block_tile<count, Parent> &tile, T value, Combine combine, __SE_LINE) {
  for (unsigned bit = 1; bit < count; bit *= 2) {
    const T other = tile.shfl_xor(value, bit, line);
    value = tile.thread_rank() & bit ? combine(other, value) : combine(value, other);
  }
  return value;
}

} // namespace cooperative_groups

#ifdef __SE_COMPILER
#pragma clang force_cuda_host_device end
#endif

#pragma pop_macro("T")
