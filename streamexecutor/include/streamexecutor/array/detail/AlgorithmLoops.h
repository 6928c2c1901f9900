/// \file
/// As HostLoops.h, for scatters and for the positions of extremes.
#pragma once

#include <streamexecutor/array/detail/AlgorithmNodes.h>
#include <streamexecutor/array/detail/HostLoops.h>

#include <algorithm>
#include <vector>

namespace streamexecutor::detail {

/// The store is atomic only because another chunk may name the same place.
template <typename Node> void scatterOnHost(const HostChunk &chunk) {
  using T = typename Node::Type;
  const Node node = bindNode<Node>(chunk);
  auto *const output = static_cast<T *>(chunk.output);
  for (std::size_t i = chunk.begin, end = chunk.end; i < end; ++i) {
    const std::uint64_t place = node.place[i];
    T value = node.value[i];
    if (place != node::nowhere)
      __atomic_store(output + place, &value, __ATOMIC_RELAXED);
  }
}

template <typename T> void addAtomically(T *total, T term) {
  if constexpr (std::is_integral_v<T>) {
    __atomic_fetch_add(total, term, __ATOMIC_RELAXED);
  } else {
    T seen, sum;
    __atomic_load(total, &seen, __ATOMIC_RELAXED);
    do
      sum = seen + term;
    while (
        !__atomic_compare_exchange(total, &seen, &sum, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
  }
}

/// Cores would fight over a small destination, so each chunk adds up its own share first.
template <typename Node> void scatterAddOnHost(const HostChunk &chunk) {
  using T = typename Node::Type;
  const Node node = bindNode<Node>(chunk);
  auto *const output = static_cast<T *>(chunk.output);
  const auto forEachTerm = [&](auto add) {
    for (std::size_t i = chunk.begin, end = chunk.end; i < end; ++i) {
      const std::uint64_t place = node.place[i];
      const T value = node.value[i];
      if (place != node::nowhere)
        add(place, value);
    }
  };
  const std::size_t size = node.place.size;
  if (size > chunk.end - chunk.begin)
    return forEachTerm([&](std::size_t place, T value) { addAtomically(output + place, value); });

  std::vector<HostTotal<T>> totals(size);
  forEachTerm([&](std::size_t place, T value) {
    totals[place] = operation::Add::apply<HostTotal<T>>(totals[place], value);
  });
  for (std::size_t place = 0; place < size; ++place)
    if (totals[place] != 0)
      addAtomically(output + place, static_cast<T>(totals[place]));
}

/// Whether `a` is strictly better than `b`, for Min or Max. A NaN is better than any number.
template <typename Combine, typename T> [[gnu::always_inline]] inline bool beats(T a, T b) {
  const bool isNoBetter = std::is_same_v<Combine, operation::Min> ? a >= b : a <= b;
  return !isNoBetter && !operation::IsNan::apply(b);
}

/// Writes the chunk's extreme and its first position. Most strips only need the answer, which is
/// vectorised, that none of their elements beats the best so far.
template <typename Combine, typename Node> void findOnHost(const HostChunk &chunk) {
  using T = typename Node::Type;
  using Count = std::conditional_t<sizeof(T) == 1, unsigned char, T>;
  constexpr bool findsLeast = std::is_same_v<Combine, operation::Min>;
  const Node node = bindNode<Node>(chunk);
  const std::size_t end = chunk.end;
  T best = operation::getNeutral<Combine, T>();
  std::size_t i = chunk.begin, position = i;
  const auto takeUpTo = [&](std::size_t last) {
    for (; i < last; ++i)
      if (const T value = node[i]; beats<Combine>(value, best)) {
        best = value;
        position = i;
      }
  };
  while (end - i >= hostLanes) {
    constexpr std::size_t columns = 16 / sizeof(T);
    Count better[columns]{};
    for (std::size_t row = 0; row < hostLanes; row += columns)
      for (std::size_t lane = 0; lane < columns; ++lane) {
        const T value = node[i + row + lane];
        better[lane] = (findsLeast ? value >= best : value <= best) ? better[lane] : Count{1};
      }
    std::uint64_t words[2];
    std::memcpy(words, better, sizeof words);
    if ((words[0] | words[1]) != 0)
      takeUpTo(i + hostLanes);
    else
      i += hostLanes;
  }
  takeUpTo(end);
  static_cast<T *>(chunk.output)[chunk.index] = best;
  getChunkValues<std::uint64_t, Node>(chunk)[chunk.index] = position;
}

/// The second pass, in one chunk: moves the position of the best extreme to the front.
template <typename Combine, typename T> void pickOnHost(const HostChunk &chunk) {
  const auto *const extremes = static_cast<const T *>(chunk.arrays[0]);
  auto *const positions = static_cast<std::uint64_t *>(chunk.arrays[1]);
  const auto *const best = std::min_element(extremes, extremes + chunk.end, beats<Combine, T>);
  positions[0] = positions[best - extremes];
}

} // namespace streamexecutor::detail
