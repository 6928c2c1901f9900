#pragma once

#include "graph/Recording.h"
#include "queue/Interfaces.h"

namespace streamexecutor::detail {

/// A run of a graph's operations with no host task among them, replayed as one. Immutable.
///
/// The versions of a segment that updates make share one plugin graph. Each loads its own arguments
/// into it when it is issued, so a replay that waits in a backlog is not touched by an update.
///
/// It has a copy of the operations, and none of the graph's memory: a stream's worker may be the
/// last to drop a segment, and must not wait in that drop.
class GraphSegment final : public Segment {
public:
  /// The calls from `first` up to `last`. `previous` is the version that this one updates, or null.
  static Expected<std::shared_ptr<const GraphSegment>> make(MemoryDevice &device,
                                                            const Recording &recording,
                                                            std::size_t first, std::size_t last,
                                                            const GraphSegment *previous);

  explicit GraphSegment(const MemoryDevice &device) noexcept : users_(device) {}

  Error issue(StreamImpl &stream) const noexcept override;

private:
  struct NativeGraph;
  class Nodes;

  Error createNative(MemoryDevice &device);

  mutable StreamSet users_; ///< Those that its modules have been told of.
  std::shared_ptr<const Nodes> nodes_;
  std::shared_ptr<NativeGraph> native_; ///< Null if the core replays the operations.
};

} // namespace streamexecutor::detail
