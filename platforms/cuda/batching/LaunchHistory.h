/// \file
/// Finds the loop in a stream's recent launches, and so where its batches should end.
///
/// A chain is cheapest when it replays the launches that it replayed last time. In a loop of 7
/// kernels, batches of 128 would start at each of the 7 in turn, and batches of 126 are all alike.
/// Nothing here affects results: a wrong guess only means that more nodes are patched.
#pragma once

#include <streamexecutor/plugin/Abi.h>

#include <array>
#include <cstddef>
#include <cstdint>

namespace streamexecutor::cuda {

/// Hashes that tell a batch from others, in more and less detail.
struct BatchKeys {
  std::uint64_t kernels = 0;
  std::uint64_t kernelsAndMemory = 0;
};

class LaunchHistory {
public:
  /// Each batch costs the GPU about two kernels' time, so a loop has long ones. Without a loop, a
  /// long batch would take too long to patch.
  static constexpr std::size_t batchWithLoop = 128;
  static constexpr std::size_t batchWithoutLoop = 64;
  static constexpr std::size_t longestBatch = 192;
  static constexpr std::size_t longestLoop = 512;

  void add(const SeLaunch &launch);
  /// The keys of the latest `count` launches.
  BatchKeys getKeys(std::size_t count) const;

  /// How many launches of a burst should have been queued when the batch ends that starts after
  /// `position` of them. A burst is the launches since the stream was last idle.
  std::uint64_t findBatchEnd(std::uint64_t position);
  /// Whether findBatchEnd last saw a loop.
  bool hasLoop() const { return loopLength_ != 0; }

private:
  static constexpr std::size_t capacity = 2 * longestLoop;
  using Hashes = std::array<std::uint16_t, capacity>; ///< A ring, indexed by the launch's number.

  std::uint16_t getRecent(const Hashes &hashes, std::size_t age) const {
    return hashes[(count_ - 1 - age) % capacity];
  }
  std::size_t countKnown() const { return count_ < capacity ? count_ : capacity; }
  std::size_t findLoopLength(const Hashes &hashes) const;
  bool isMostlyInLoop(const Hashes &hashes) const;
  void lookForLoop();

  Hashes kernels_{};
  Hashes kernelsAndMemory_{};
  Hashes wholeLaunches_{};
  std::uint64_t count_ = 0;
  std::uint64_t nextLook_ = 16;
  std::size_t loopLength_ = 0;
  bool loopRepeatsValues_ = false;
};

} // namespace streamexecutor::cuda
