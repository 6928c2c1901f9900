#pragma once

#include "graph/Recording.h"

#include <mutex>
#include <span>

namespace streamexecutor::detail {

/// A run of a graph's operations with no host task among them, replayed as one. Immutable.
///
/// The versions of a segment that updates make share one plugin graph. Each loads its own arguments
/// into it when it is issued, so a replay that waits in a backlog is not touched by an update.
class GraphSegment {
public:
  /// The calls from `first` up to `last`. `previous` is the version that this one updates, or null.
  static Expected<std::shared_ptr<const GraphSegment>> make(DeviceImpl &device,
                                                            const Recording &recording,
                                                            std::size_t first, std::size_t last,
                                                            const GraphSegment *previous);

  Error issue(StreamImpl &stream) const noexcept;
  std::uint64_t getLaunchCount() const noexcept { return launches_; }
  /// In an order that one stream may run them in.
  std::span<const Operation> getOperations() const noexcept { return operations_; }

private:
  struct NativeGraph;
  class Nodes;

  Error createNative(DeviceImpl &device);
  bool load(const DeviceImpl &device) const noexcept;

  /// A copy, and none of the graph's memory: a stream's worker may be the last to drop a segment,
  /// and must not wait in that drop.
  std::vector<Operation> operations_;
  std::uint64_t launches_ = 0;
  std::shared_ptr<const Nodes> nodes_;
  std::shared_ptr<NativeGraph> native_; ///< Null if the core replays the operations.
};

} // namespace streamexecutor::detail
