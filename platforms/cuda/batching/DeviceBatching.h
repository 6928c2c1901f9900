/// \file
/// What the Batchers of one device share.
#pragma once

#include "cuda/batching/Chain.h"
#include "cuda/batching/ChainBudget.h"
#include "cuda/batching/WordKernels.h"
#include "cuda/runtime/Holds.h"

namespace streamexecutor::cuda {

/// A chain, with the room that it takes.
struct CountedChain {
  ChainBudget::Share share;
  std::unique_ptr<Chain> chain;
};

/// Any thread may call any method.
class DeviceBatching {
public:
  static constexpr std::size_t readyChainLength = 8;

  /// Does all that may wait for the device, which has none of our work yet. `context` is current.
  DeviceBatching(CUcontext context, Holds &holds);

  /// False if the driver is too old, or refused. No stream batches then.
  bool canBuildChains() const { return testChain_ != nullptr; }
  CUcontext getContext() const { return context_; }
  /// Not null if canBuildChains.
  WordKernels *getWordKernels() { return wordKernels_.get(); }

  /// \name Which launches may be held
  /// @{

  /// Finds out whether chains can take a new kernel. The context is current.
  void examine(Kernel &kernel);
  /// Whether a chain can take the launch, and the driver has accepted one like it. A launch that
  /// it would refuse thus goes directly, and fails in the call that queues it.
  static bool isKnownToFitChains(const SeLaunch &launch);
  /// Takes note that the driver has accepted a direct launch.
  static void noteAccepted(const SeLaunch &launch) noexcept;

  /// Whether a handle or an address of this device has passed between us and other code.
  bool hasForeignCode() const { return hasForeignCode_.load(std::memory_order_relaxed); }
  /// Ends batching on streams in Auto mode. The driver has all that they held when it returns.
  void noteForeignCode();
  /// @}

  /// Hands over what any stream holds, ahead of a driver call that waits for the whole device and
  /// keeps other threads out. A running kernel may be waiting for a held one.
  void flushAll() const;
  /// Destroys the chains that name a kernel of these modules, before they are unloaded. The driver
  /// might read such a kernel, and a new one may get its address.
  void discardChains(ModuleMask modules) const;

  /// \name For ChainCache
  /// @{
  ChainBudget &getBudget() { return budget_; }
  /// One short chain is built in advance, so that a program gains before it has launched enough to
  /// pay for building any. Only the first caller gets it.
  CountedChain takeReadyChain();
  /// If need be, streams that have long been quiet give up their chains. Null if there is no room.
  ChainBudget::Share takeRoomForChain(std::size_t nodes);
  /// For `stream`, whose Batcher is locked and has taken room. Null if the driver refuses, or might
  /// have to wait for the device.
  std::unique_ptr<Chain> buildChain(CUstream stream, const LaunchRange &launches,
                                    const EarlyStarts &earlyStarts);
  /// @}

private:
  void forEachBatcher(auto use) const;
  bool growPools(const LaunchRange &placeholder) const;
  bool becomesIdle(CUstream callersStream) const;

  const CUcontext context_;
  Holds &holds_;
  ChainBudget budget_;
  std::unique_ptr<WordKernels> wordKernels_;
  std::atomic<bool> hasForeignCode_ = false;
  std::once_flag flushedForForeignCode_;

  std::atomic<bool> hasReadyChain_ = false;
  CountedChain readyChain_;

  std::mutex testMutex_;             ///< Guards the use of the test chain.
  std::unique_ptr<Chain> testChain_; ///< One node, which is never replayed.
};

} // namespace streamexecutor::cuda
