// What a cooperative group can do together. See CooperativeGroups.cuh.
#pragma once
#pragma GCC system_header

#include "Groups.cuh"

namespace cooperative_groups {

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

template <class T, class Combine>
T reduce(const coalesced_group &group, T value, Combine combine, __SE_LINE) {
  return __se::reduceLanes(group.__getLanes(), value, combine, line);
}

// A tile's size is known, so every lane takes the same steps.
template <unsigned count, class T, class Combine>
T reduce(const __SmallTile<count> &tile, T value, Combine combine, __SE_LINE) {
  for (unsigned bit = 1; bit < count; bit *= 2) {
    const T other = tile.shfl_xor(value, bit, line);
    value = tile.thread_rank() & bit ? combine(other, value) : combine(value, other);
  }
  return value;
}

template <unsigned count, class T, class Combine>
T reduce(const __LargeTile<count> &tile, T value, Combine combine, __SE_LINE) {
  value = reduce(__SmallTile<warpSize>(tile), value, combine, line);
  return tile.__combineWarps(value, count / warpSize, combine);
}

// Combines the values of each rank and all before it.
template <class Group, class T, class Combine>
T __scan(const Group &group, T value, Combine combine, unsigned line) {
  for (unsigned delta = 1; delta < group.size(); delta *= 2) {
    const T earlier = group.shfl_up(value, delta, line);
    if (group.thread_rank() >= delta)
      value = combine(earlier, value);
  }
  return value;
}

// Gives what comes before the caller's warp in the tile. For the first warp it means nothing.
template <unsigned count, class T, class Combine>
T __scanWarps(const __LargeTile<count> &tile, T scanned, Combine combine) {
  return tile.__combineWarps(scanned, tile.thread_rank() / warpSize, combine);
}

template <class Group, class T, class Combine = plus<T>>
T inclusive_scan(const Group &group, T value, Combine combine = {}, __SE_LINE) {
  if constexpr (__is_base_of(coalesced_group, Group)) {
    return __scan(group, value, combine, line);
  } else {
    value = __scan(__SmallTile<warpSize>(group), value, combine, line);
    const T before = __scanWarps(group, value, combine);
    return group.thread_rank() < warpSize ? value : combine(before, value);
  }
}

template <class Group, class T, class Combine = plus<T>>
T exclusive_scan(const Group &group, T value, Combine combine = {}, __SE_LINE) {
  value = inclusive_scan(group, value, combine, line);
  if constexpr (__is_base_of(coalesced_group, Group)) {
    value = group.shfl_up(value, 1, line);
  } else {
    const T before = __scanWarps(group, value, [](T, T later) { return later; });
    value = __shfl_up_sync(~0U, value, 1, warpSize, line);
    value = __se::getLane() == 0 ? before : value;
  }
  return group.thread_rank() == 0 ? T() : value;
}

template <class Group, class Function, class... Arguments>
void invoke_one(const Group &group, Function &&function, Arguments &&...arguments) {
  if (group.thread_rank() == 0)
    function(static_cast<Arguments &&>(arguments)...);
}
template <class Group, class Function, class... Arguments>
auto invoke_one_broadcast(const Group &group, Function &&function, Arguments &&...arguments) {
  const auto call = [&] { return function(static_cast<Arguments &&>(arguments)...); };
  return group.shfl(group.thread_rank() == 0 ? call() : decltype(call())(), 0);
}

// These apply an operator to one of libcu++'s atomics, and give its old value.
#define __SE_FETCH_WITH(name, fetch)                                                               \
  template <class Atomic, class T, class Operand> T __fetch(Atomic &&to, T value, name<Operand>) { \
    return to.fetch(value);                                                                        \
  }
__SE_FETCH_WITH(plus, fetch_add)
__SE_FETCH_WITH(less, fetch_min)
__SE_FETCH_WITH(greater, fetch_max)
__SE_FETCH_WITH(bit_and, fetch_and)
__SE_FETCH_WITH(bit_or, fetch_or)
__SE_FETCH_WITH(bit_xor, fetch_xor)

template <class Group, class Atomic, class T, class Combine>
void reduce_update_async(const Group &group, Atomic &&to, T value, Combine combine, __SE_LINE) {
  value = reduce(group, value, combine, line);
  invoke_one(group, [&] { __fetch(to, value, combine); });
}
template <class Atomic, class T> auto __put(Atomic &to, T value) -> decltype(to.store(value)) {
  to.store(value);
}
template <class Place, class T> void __put(Place *to, T value) { *to = value; }
template <class Group, class Place, class T, class Combine>
void reduce_store_async(const Group &group, Place &&to, T value, Combine combine, __SE_LINE) {
  value = reduce(group, value, combine, line);
  invoke_one(group, [&] { __put(to, value); });
}

// Combines the group's total into `to`, and gives all of its threads what was there before.
template <class Group, class Atomic, class T, class Combine>
T __claim(const Group &group, Atomic &&to, T value, Combine combine, unsigned line) {
  value = reduce(group, value, combine, line);
  return invoke_one_broadcast(group, [&] { return __fetch(to, value, combine); });
}
template <class Group, class Atomic, class T, class Combine = plus<T>>
T inclusive_scan_update(const Group &group, Atomic &&to, T value, Combine combine = {}, __SE_LINE) {
  const T before = __claim(group, to, value, combine, line);
  return combine(before, inclusive_scan(group, value, combine, line));
}
template <class Group, class Atomic, class T, class Combine = plus<T>>
T exclusive_scan_update(const Group &group, Atomic &&to, T value, Combine combine = {}, __SE_LINE) {
  const T before = __claim(group, to, value, combine, line);
  const T scanned = exclusive_scan(group, value, combine, line);
  return group.thread_rank() == 0 ? before : combine(before, scanned);
}

template <class T> constexpr unsigned __alignmentOf = alignof(T);
template <> inline constexpr unsigned __alignmentOf<void> = 1;

// Each thread makes its share of the copy at once, so waiting for it is only a barrier.
template <class Group, class T>
void memcpy_async(const Group &group, T *to, const T *from, size_t bytes) {
  using Piece = typename __se::Piece<__alignmentOf<T>>::Type;
  const size_t whole = bytes / sizeof(Piece);
  for (size_t i = group.thread_rank(); i < whole; i += group.size())
    ((Piece *)to)[i] = ((const Piece *)from)[i];
  for (size_t i = whole * sizeof(Piece) + group.thread_rank(); i < bytes; i += group.size())
    ((char *)to)[i] = ((const char *)from)[i];
}
template <class Group, class T>
void memcpy_async(const Group &group, T *to, size_t toCount, const T *from, size_t fromCount) {
  memcpy_async(group, to, from, min(toCount, fromCount) * sizeof(T));
}
template <class Group> void wait(const Group &group) { group.sync(); }
template <unsigned, class Group> void wait_prior(const Group &group) { group.sync(); }

} // namespace cooperative_groups
