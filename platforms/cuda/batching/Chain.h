/// \file
/// A CUDA graph whose kernel nodes run one after another.
///
/// The driver lets a node's kernel, shape and arguments be patched between replays, so a chain can
/// run any launches of its length. Replays that are already queued keep what they had.
#pragma once

#include "cuda/batching/LaunchHistory.h"
#include "cuda/batching/LaunchList.h"

#include <bitset>
#include <memory>

namespace streamexecutor::cuda {

/// The nodes of a chain that may start before the one ahead has ended.
using EarlyStarts = std::bitset<LaunchHistory::longestBatch>;

/// Those that the launches allow. The first node follows other work of the stream, so it never may.
EarlyStarts findEarlyStarts(const LaunchRange &launches);

/// The context is current in every method. A chain serves one stream, since the driver runs the
/// replays of a graph one after another even on different streams.
class Chain {
public:
  /// Null if the driver refuses. It may wait for the whole device: see ChainBudget.
  static std::unique_ptr<Chain> build(CUcontext context, const LaunchRange &launches,
                                      const EarlyStarts &earlyStarts);

  /// Whether it is as long as the launches, and starts none early that does not allow it.
  bool fits(const LaunchRange &launches) const;
  /// Patches the nodes that differ from `launches`, which fit. After a failure, or an exception,
  /// the nodes are in no known state and the chain must be destroyed.
  [[nodiscard]] bool load(const LaunchRange &launches);
  /// Whether the driver lets the first node be patched to `kernel`. The node is then put back.
  bool accepts(const Kernel &kernel);
  CUresult replay(CUstream stream) const { return cu.GraphLaunch.raw(executable_.get(), stream); }

  const LaunchList &getLaunches() const { return launches_; }
  /// Whether a node may ever have had a kernel of one of these modules. The graph that the chain
  /// was built from keeps its first kernels, however the nodes are patched.
  bool mayHaveUsed(ModuleMask modules) const { return (modules_ & modules) != 0; }

private:
  Chain() = default;
  bool addNode(const StoredLaunch &launch, bool startsEarly);
  bool patch(std::size_t index, const StoredLaunch &launch);

  GraphOwner graph_; ///< A patch names its node by a handle that belongs to this.
  ExecutableOwner executable_;
  std::vector<CUgraphNode> nodes_;
  LaunchList launches_; ///< What the nodes hold now.
  EarlyStarts earlyStarts_;
  ModuleMask modules_ = 0;
};

} // namespace streamexecutor::cuda
