#pragma once

#include "graph/Recording.h"

namespace streamexecutor::detail {

/// Turns the order of a run of calls into the edges between a plugin's nodes, one for each
/// operation.
///
/// A plugin has no node for a join or an empty call, so a node that follows one gets edges to all
/// that it stands for. From N branches to N branches, that would be N * N edges. So once a wide
/// join has been spelled out a few times, the latest node to follow it takes its place, and the
/// others wait for that node. They lose the chance to overlap it, and the edges stay linear.
class NodeOrder {
public:
  /// For the calls from `first` up to `last`. Those before are complete when these start.
  NodeOrder(const Recording &recording, std::size_t first, std::size_t last);

  /// The earlier nodes that one follows, ascending.
  std::span<const std::uint32_t> getDependencies(std::size_t node) const noexcept {
    return std::span(edges_).subspan(starts_[node], starts_[node + 1] - starts_[node]);
  }
  bool operator==(const NodeOrder &) const = default;

private:
  class Builder;

  std::vector<std::uint32_t> edges_;
  std::vector<std::size_t> starts_{0}; ///< Where each node's edges start, and then their end.
};

} // namespace streamexecutor::detail
