/// \file
/// Work that is recorded once and replayed many times, for far less than it costs to queue again.
///
///     se::Graph step = getOrDie(device.createGraph([&](se::Stream &s) {
///       s.thenLaunchFor(n, diffuse, a, b, n).thenLaunchFor(n, diffuse, b, a, n);
///     }));
///     stream.thenLaunchGraph(step);
///
/// Arguments are copied when they are recorded, and the graph keeps its kernels and memory alive.
#pragma once

#include <streamexecutor/Error.h>
#include <streamexecutor/detail/Export.h>

#include <functional>
#include <memory>
#include <string>

namespace streamexecutor {
class Stream;
namespace detail {
class GraphImpl;
}

/// A shared handle from Device::createGraph, safe to use from several threads and to drop while
/// replays are queued.
class SE_API Graph {
public:
  Graph() noexcept = default;
  /// False for an empty handle: one that is default-constructed or moved from.
  explicit operator bool() const noexcept { return impl_ != nullptr; }

  /// Records the same steps with new arguments, sizes and memory, for later replays only. If the
  /// steps differ, the error names the first difference and the graph is unchanged.
  Error update(const std::function<void(Stream &)> &record) const noexcept;
  /// The steps and their order, as Graphviz text.
  Expected<std::string> toGraphviz() const noexcept;

private:
  friend struct detail::Access;
  explicit Graph(std::shared_ptr<detail::GraphImpl> impl) noexcept : impl_(std::move(impl)) {}

  std::shared_ptr<detail::GraphImpl> impl_;
};

} // namespace streamexecutor
