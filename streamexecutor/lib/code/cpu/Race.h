/// \file
/// Finds which of a kernel's two forms is faster, by timing each on some of its real blocks.
///
/// That depends on the data, as when only one lane of a warp has work, so the compiler cannot know.
/// Both forms give the same results, and every block still runs once.
#pragma once

#include "code/cpu/Invocation.h"

#include <array>
#include <atomic>
#include <mutex>

namespace streamexecutor::detail {

class Race {
public:
  /// Runs the call's blocks. Several threads may call it at once.
  SeStatus run(const Invocation &invocation, const compiler::KernelCode &code) noexcept {
    const compiler::Code *winner =
        code.second.run ? winner_.load(std::memory_order_relaxed) : &code.first;
    if (!winner) [[unlikely]]
      return runUndecided(invocation, code);
    return runBlocks(invocation, *winner, invocation.call.firstBlock, invocation.call.blockCount);
  }

private:
  SeStatus runUndecided(const Invocation &invocation, const compiler::KernelCode &code) noexcept;
  void judge(const compiler::KernelCode &code, double threadsInBlock) noexcept;

  std::atomic<const compiler::Code *> winner_ = nullptr;
  std::mutex mutex_; ///< Guards the rest. A thread that finds it taken runs the first form.
  unsigned samples_ = 0;
  std::uint64_t sampleBlocks_ = 1;
  std::array<double, 2> nanosecondsPerBlock_{}; ///< In each form's latest sample.
  double lead_ = 0;                             ///< Of the first form, in powers of two.
};

} // namespace streamexecutor::detail
