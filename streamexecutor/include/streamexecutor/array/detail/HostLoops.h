/// \file
/// The loops that run an expression on a device that takes C++ functions. They are compiled with
/// the user's program. Inner loops have a constant length, so that GCC vectorises them at -O2.
#pragma once

#include <streamexecutor/array/detail/Nodes.h>

#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wpass-failed" // A loop that calls sin stays as it is.
#endif

namespace streamexecutor::detail {

inline constexpr std::size_t hostLanes = 64;

template <typename Node> [[gnu::always_inline]] inline Node bindNode(const HostChunk &chunk) {
  node::Cursor cursor{chunk.arrays, chunk.constants, chunk.begin,
                      Node::counts.checksIndices ? chunk.arrays[Node::counts.arrays] : nullptr};
  return Node(cursor);
}

/// The memory that has a value for each chunk.
template <typename T, typename Node> T *getChunkValues(const HostChunk &chunk) {
  return static_cast<T *>(chunk.arrays[Node::counts.arrays + Node::counts.checksIndices]);
}

/// Floats are added up as doubles, wherever that is not the inner loop.
template <typename T> using HostTotal = std::conditional_t<std::is_same_v<T, float>, double, T>;

/// The output is either apart from an operand or the very same elements.
template <typename Node> void mapOnHost(const HostChunk &chunk) {
  const Node node = bindNode<Node>(chunk);
  auto *const output = static_cast<typename Node::Type *>(chunk.output);
  const std::size_t end = chunk.end;
  std::size_t i = chunk.begin;
  if constexpr (Node::counts.checksIndices) {
    // A gather waits for memory. With fewer instructions to each element, more loads are in flight.
    for (; end - i >= 4; i += 4) {
      output[i] = node[i];
      output[i + 1] = node[i + 1];
      output[i + 2] = node[i + 2];
      output[i + 3] = node[i + 3];
    }
  }
  for (; !Node::counts.checksIndices && end - i >= hostLanes; i += hostLanes) {
#if defined(__clang__)
#pragma clang loop vectorize(assume_safety)
#elif !defined(__CUDACC__)
#pragma GCC ivdep
#endif
    for (std::size_t lane = 0; lane < hostLanes; ++lane)
      output[i + lane] = node[i + lane];
  }
  for (; i < end; ++i)
    output[i] = node[i];
}

template <typename Combine, typename Node> void reduceOnHost(const HostChunk &chunk) {
  using T = typename Node::Type;
  using Total = HostTotal<T>;
  constexpr std::size_t rows = 8;
  constexpr T neutral = operation::getNeutral<Combine, T>();
  const Node node = bindNode<Node>(chunk);
  const std::size_t end = chunk.end;
  std::size_t i = chunk.begin;

  Total totals[hostLanes];
  for (Total &total : totals)
    total = neutral;
  while (end - i >= rows * hostLanes) {
    T columns[hostLanes];
    for (T &column : columns)
      column = neutral;
    for (std::size_t row = 0; row < rows; ++row, i += hostLanes)
      for (std::size_t lane = 0; lane < hostLanes; ++lane)
        columns[lane] = Combine::apply(columns[lane], node[i + lane]);
    for (std::size_t lane = 0; lane < hostLanes; ++lane)
      totals[lane] = Combine::template apply<Total>(totals[lane], columns[lane]);
  }
  for (; i < end; ++i)
    totals[i % hostLanes] = Combine::template apply<Total>(totals[i % hostLanes], node[i]);
  for (std::size_t width = hostLanes / 2; width > 0; width /= 2)
    for (std::size_t lane = 0; lane < width; ++lane)
      totals[lane] = Combine::apply(totals[lane], totals[lane + width]);
  static_cast<T *>(chunk.output)[chunk.index] = static_cast<T>(totals[0]);
}

template <bool inclusive, typename Node> void scanOnHost(const HostChunk &chunk) {
  using T = typename Node::Type;
  const Node node = bindNode<Node>(chunk);
  auto *const output = static_cast<T *>(chunk.output);
  const auto *const totals = getChunkValues<T, Node>(chunk);
  HostTotal<T> before = chunk.index > 0 ? totals[chunk.index - 1] : 0;
  for (std::size_t i = chunk.begin, end = chunk.end; i < end; ++i) {
    const auto after = operation::Add::apply<HostTotal<T>>(before, node[i]);
    output[i] = static_cast<T>(inclusive ? after : before);
    before = after;
  }
}

} // namespace streamexecutor::detail

#ifdef __clang__
#pragma clang diagnostic pop
#endif
