#pragma once

#include "host/runtime/Limits.h"
#include "host/runtime/fibers/Scheduler.h"

#include <streamexecutor/plugin/PlatformDevice.h>

#include <array>
#include <atomic>
#include <limits>
#include <string>

namespace streamexecutor::host {

/// Host code, and what its past launches say about how many cores the next one deserves.
class Kernel final : public plugin::PlatformKernel {
public:
  /// The function's context is borrowed.
  Kernel(std::string name, const SeHostFunction &function);

  /// Runs the whole grid. The call's blocks, message and scheduler are filled in here.
  Error run(SeHostCall &call, std::uint64_t blockCount, bool isSelfContained) {
    return blockCount == 1 ? runBlocks(call, 0, 1) : runMany(call, blockCount, isSelfContained);
  }

  /// Whether such a launch is expected to be brief, and to need no worker that is not running.
  bool isBriefNow(std::uint64_t blockThreads, std::uint64_t blockCount) const noexcept;

private:
  [[gnu::always_inline]] Error runBlocks(SeHostCall &call, std::uint64_t begin,
                                         std::uint64_t end) const {
    std::array<char, 1024> message;
    message[0] = '\0';
    Scheduler scheduler(call);
    call.firstBlock = begin;
    call.blockCount = end - begin;
    call.message = message.data();
    call.messageCapacity = message.size();
    call.scheduler = &scheduler;
    if (const SeStatus status = function_.invoke(function_.context, &call)) [[unlikely]]
      return describeFailure(status, message.data());
    return Error::success();
  }

  [[gnu::cold]] Error describeFailure(SeStatus status, const char *message) const noexcept;
  Error runMany(SeHostCall &call, std::uint64_t blockCount, bool isSelfContained);
  Error runAlone(SeHostCall &call, std::uint64_t blockCount);
  Error runOnAllCores(const SeHostCall &call, std::uint64_t begin, std::uint64_t end,
                      bool isSelfContained);
  void recordCost(const SeHostCall &call, std::uint64_t blockCount, std::int64_t nanoseconds);
  float predictNanoseconds(const SeHostCall &call, std::uint64_t blockCount) const;

  SeHostFunction function_;
  std::string name_;
  /// Kept away from the function, which every core reads.
  alignas(cacheLineBytes) std::atomic<float> nanosecondsPerThread_{
      std::numeric_limits<float>::infinity()};
  std::atomic<bool> costIsInDoubt_{false};
};

} // namespace streamexecutor::host
