/// \file
/// One stream's chains, and the choice of when to build another.
///
/// Against a direct launch of 4 us, patching a node's arguments costs 0.3 us and patching its
/// kernel 2 us. So a batch that recurs gets a chain of its own, and other batches share general
/// chains, whose lengths are powers of two. Keys only choose a chain: Chain::load compares every
/// launch in full.
#pragma once

#include "cuda/batching/DeviceBatching.h"

namespace streamexecutor::cuda {

/// A chain that is given out fits the launches, and lives
/// until it is discarded or has gone unused for thousands of launches.
class ChainCache {
public:
  ChainCache(DeviceBatching &device, CUstream stream) : device_(device), stream_(stream) {}

  /// The chain for this very sequence of kernels. Null if it has not recurred, or cannot be built.
  Chain *findOwn(const LaunchRange &launches, const BatchKeys &keys);
  /// A chain for one launch, or null. A kernel that is often launched alone has its own.
  Chain *findSingle(const LaunchRange &launch);
  /// A chain for any launches of this length, or null. There are two, so that one can be patched
  /// while another thread replays the other.
  Chain *findGeneral(const LaunchRange &launches, bool isSecond);
  /// A general chain that needs no building, or null. There are DeviceBatching::readyChainLength
  /// launches.
  Chain *findShort(const LaunchRange &launches);

  void discard(const Chain &chain) noexcept;
  void discardUsersOf(ModuleMask modules) noexcept;

private:
  struct Entry : CountedChain {
    std::uint64_t key;
    std::uint64_t lastUse; ///< The value of `launchCount_`.
  };
  struct Miss {
    std::uint64_t key = 0;
    unsigned count = 0;
  };

  Chain *find(std::uint64_t key, const LaunchRange &launches);
  unsigned countMiss(std::uint64_t key);
  Chain *build(std::uint64_t key, const LaunchRange &launches, const EarlyStarts &earlyStarts);
  Chain *add(std::uint64_t key, CountedChain counted);
  ChainBudget::Share makeRoom(std::size_t nodes);
  bool isStale(const Entry &entry) const;
  bool discardStalest();

  DeviceBatching &device_;
  const CUstream stream_;
  std::vector<Entry> entries_;
  std::vector<Miss> misses_; ///< A ring of the latest keys that had no chain.
  std::size_t nextMiss_ = 0;
  std::uint64_t launchCount_ = 0;
};

} // namespace streamexecutor::cuda
