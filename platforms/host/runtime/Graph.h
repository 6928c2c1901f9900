#pragma once

#include "host/runtime/Stream.h"

#include <memory>
#include <span>

namespace streamexecutor::host {

/// A graph's nodes as ready-made commands, which a stream runs in order from one queue entry.
class Graph final : public plugin::PlatformGraph {
public:
  /// Replays that are already queued keep the nodes that they had.
  void setNodes(std::span<const SeGraphNode *const> nodes);
  Error launch(Stream &stream) const;

private:
  class Program;
  class ReplayCommand;

  std::shared_ptr<const Program> program_;
};

} // namespace streamexecutor::host
