#include "code/cpu/Race.h"

#include <algorithm>
#include <chrono>
#include <cmath>

namespace streamexecutor::detail {
namespace {

/// Samples come in pairs. The first pair has only the first form, and the second warms up the
/// other.
constexpr unsigned warmUpPairs = 2;
constexpr unsigned maxPairs = 16;
/// One pair, which an interrupt may have spoilt, cannot decide alone.
constexpr double maxLeadOfPair = 1;
constexpr double decisiveLead = 3;
constexpr double shortestSampleNanoseconds = 10'000;
/// Fibers take at least this long for each thread.
constexpr double fiberNanoseconds = 30;

} // namespace

SeStatus Race::runUndecided(const Invocation &invocation,
                            const compiler::KernelCode &code) noexcept {
  const SeHostCall &call = invocation.call;
  if (code.second.layout == compiler::Layout::Thread && !call.scheduler) {
    winner_.store(&code.first, std::memory_order_relaxed);
    return runBlocks(invocation, code.first, call.firstBlock, call.blockCount);
  }
  std::uint64_t next = call.firstBlock;
  const std::uint64_t end = next + call.blockCount;
  std::unique_lock lock(mutex_, std::try_to_lock);
  while (lock && next < end && !winner_.load(std::memory_order_relaxed)) {
    // A pair has neighbouring blocks, which are the likeliest to be alike, and pairs take turns at
    // which form goes first.
    const unsigned form = samples_ < 2 ? 0 : (samples_ ^ samples_ / 2) % 2;
    const std::uint64_t left = end - next;
    const std::uint64_t count = std::min(sampleBlocks_, samples_ % 2 == 0 ? (left + 1) / 2 : left);
    const auto start = std::chrono::steady_clock::now();
    if (const SeStatus status =
            runBlocks(invocation, form == 0 ? code.first : code.second, next, count))
      return status;
    const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
    next += count;
    nanosecondsPerBlock_[form] = std::max(time.count(), 1.0) / static_cast<double>(count);
    if (++samples_ % 2 == 0)
      judge(code, call.block[0] * call.block[1] * call.block[2]);
  }
  lock = {};
  const compiler::Code *winner = winner_.load(std::memory_order_relaxed);
  return next == end ? SeStatus{SE_OK}
                     : runBlocks(invocation, winner ? *winner : code.first, next, end - next);
}

void Race::judge(const compiler::KernelCode &code, double threadsInBlock) noexcept {
  const auto [first, second] = nanosecondsPerBlock_;
  sampleBlocks_ = static_cast<std::uint64_t>(std::ceil(shortestSampleNanoseconds / first));
  const unsigned pairs = samples_ / 2;
  if (pairs > warmUpPairs)
    lead_ += std::clamp(std::log2(second / first), -maxLeadOfPair, maxLeadOfPair);
  const bool beatsFibers =
      code.second.layout == compiler::Layout::Thread && first < fiberNanoseconds * threadsInBlock;
  if (beatsFibers || std::abs(lead_) >= decisiveLead || pairs == maxPairs)
    winner_.store(beatsFibers || lead_ >= 0 ? &code.first : &code.second,
                  std::memory_order_relaxed);
}

} // namespace streamexecutor::detail
