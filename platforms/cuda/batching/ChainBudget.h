/// \file
/// Bounds what a device's chains cost, in memory and in time.
///
/// The driver keeps graphs in pools that grow and never shrink. To grow one it waits for all work
/// on the device, and keeps other threads out meanwhile, which a launch must not do. So the pools
/// are grown when the device opens, and this class counts what is in them.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>

namespace streamexecutor::cuda {

class ChainBudget {
public:
  /// Room in the driver's pools.
  struct Size {
    std::size_t graphs = 0;
    std::size_t nodes = 0;
  };
  /// For all the chains of a device. A node takes about 7 KiB of the host's memory and 4 KiB of the
  /// device's. The pool for nodes starts with room for 4,000.
  static constexpr Size limit{96, 3072};

  struct Refund {
    Size size;
    bool isChain;
    void operator()(ChainBudget *budget) const { budget->giveBack(size, isChain); }
  };
  /// Room that is in use until this is destroyed.
  using Share = std::unique_ptr<ChainBudget, Refund>;

  /// Null if the device's chains would pass the limit.
  Share takeForChain(std::size_t nodes);
  /// Counts a graph of the user's, which the driver has just built in the same pools.
  Share addGraph(std::size_t nodes);
  /// Whether the pools are known to have room for all the shares that are out.
  bool fitsPools() const;
  /// Takes note that the driver has built a graph for every share.
  void notePoolsGrown();

  /// Building a node costs about as much as one direct launch. Launches earn the credit for it, so
  /// a program whose chains are never used again still spends only a few hundredths on them.
  void earn(std::size_t launches);
  /// False, with nothing spent, if there is too little.
  bool spend(std::size_t nodes);

private:
  static constexpr std::int64_t launchesPerNode = 32;
  static constexpr std::int64_t mostCredit = 1024 * launchesPerNode;

  void giveBack(Size size, bool isChain);

  mutable std::mutex mutex_; ///< Guards the sizes.
  Size chains_;
  Size all_;
  Size pools_ = limit;
  std::atomic<std::int64_t> credit_ = mostCredit; ///< In launches.
};

} // namespace streamexecutor::cuda
