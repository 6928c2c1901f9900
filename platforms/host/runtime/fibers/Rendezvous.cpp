#include "host/runtime/fibers/Rendezvous.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace streamexecutor::host {
namespace {

template <typename Visit> void forEachThread(std::uint32_t warp, std::uint32_t lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1)
    visit(warp * warpSize + std::countr_zero(lanes));
}

/// The lanes of `warp` whose threads are numbered below `thread`.
std::uint32_t getLanesBelow(std::uint32_t warp, std::uint32_t thread) {
  const std::uint32_t first = warp * warpSize;
  if (thread <= first)
    return 0;
  return thread - first >= warpSize ? ~0U : (1U << (thread - first)) - 1;
}

} // namespace

void Rendezvous::begin(std::uint32_t first, std::uint32_t threadCount) noexcept {
  warpCount_ = (threadCount + warpSize - 1) / warpSize;
  live_ = threadCount - first;
  votes_ = line_ = head_ = tail_ = 0;
  linesDiffer_ = false;
  for (std::uint32_t warp = 0; warp < warpCount_; ++warp) {
    warps_[warp] = {getLanesBelow(warp, threadCount) & ~getLanesBelow(warp, first), 0};
    makeReady(warp, warps_[warp].live & ~getLanesBelow(warp, first + 1));
  }
}

void Rendezvous::releaseCompleteWaits(std::uint32_t warp) noexcept {
  forEachThread(warp, warps_[warp].atWarpWait,
                [&](std::uint32_t waiter) { releaseWarpIfComplete(waiter); });
}

void Rendezvous::releaseAll() noexcept {
  head_ = tail_ = 0;
  for (std::uint32_t warp = 0; warp < warpCount_; ++warp) {
    warps_[warp].atWarpWait = 0;
    makeReady(warp, warps_[warp].live);
  }
}

void Rendezvous::makeReady(std::uint32_t warp, std::uint32_t lanes) noexcept {
  const std::uint32_t start = tail_ % maxThreadsPerBlock;
  if (lanes == ~0U && start + warpSize <= maxThreadsPerBlock) {
    std::iota(ready_.data() + start, ready_.data() + start + warpSize,
              static_cast<std::uint16_t>(warp * warpSize));
    tail_ += warpSize;
    return;
  }
  forEachThread(warp, lanes, [&](std::uint32_t thread) {
    ready_[tail_++ % maxThreadsPerBlock] = static_cast<std::uint16_t>(thread);
  });
}

/// No thread is ready, so the barrier is complete unless some are at a warp operation instead.
bool Rendezvous::releaseWaiting() noexcept {
  if (std::any_of(warps_.begin(), warps_.begin() + warpCount_,
                  [](const Warp &warp) { return warp.atWarpWait != 0; }))
    return releaseActiveLanes();
  if (linesDiffer_)
    return false;
  barrierResult_ = std::uint64_t{live_} << 32 | votes_;
  votes_ = line_ = 0;
  releaseAll();
  return true;
}

void Rendezvous::arriveInWarp(std::uint32_t thread, const SeHostWait &wait) noexcept {
  waits_[thread] = wait;
  warps_[thread / warpSize].atWarpWait |= getBit(thread);
  releaseWarpIfComplete(thread);
}

/// The lanes that wait for the same thing as `thread`.
std::uint32_t Rendezvous::findPartners(std::uint32_t thread) const noexcept {
  const SeHostWait &own = waits_[thread];
  std::uint32_t lanes = 0;
  forEachThread(thread / warpSize, warps_[thread / warpSize].atWarpWait, [&](std::uint32_t other) {
    const SeHostWait &wait = waits_[other];
    if (wait.kind == own.kind &&
        (own.kind == SE_HOST_WAIT_ACTIVE ? wait.line == own.line : wait.mask == own.mask))
      lanes |= getBit(other);
  });
  return lanes;
}

std::uint32_t Rendezvous::findLanesWith(std::uint32_t warp, std::uint32_t lanes,
                                        std::uint64_t value) const noexcept {
  std::uint32_t found = 0;
  forEachThread(warp, lanes, [&](std::uint32_t thread) {
    found |= waits_[thread].value == value ? getBit(thread) : 0;
  });
  return found;
}

void Rendezvous::releaseWarpIfComplete(std::uint32_t thread) noexcept {
  const std::uint32_t warp = thread / warpSize;
  const std::uint32_t kind = waits_[thread].kind;
  const std::uint32_t lanes = waits_[thread].mask & warps_[warp].live;
  if (kind == SE_HOST_WAIT_ACTIVE || (lanes & getBit(thread)) == 0 ||
      (lanes & ~warps_[warp].atWarpWait) != 0 || (lanes & ~findPartners(thread)) != 0)
    return;

  const std::uint64_t vote = std::uint64_t{lanes} << 32 | (lanes & ~findLanesWith(warp, lanes, 0));
  std::array<std::uint64_t, warpSize> results;
  forEachThread(warp, lanes, [&](std::uint32_t member) {
    const SeHostWait &wait = waits_[member];
    std::uint64_t &result = results[member % warpSize];
    if (kind == SE_HOST_WAIT_VOTE)
      result = vote;
    else if (kind == SE_HOST_WAIT_MATCH)
      result = findLanesWith(warp, lanes, wait.value);
    else if ((lanes & getBit(wait.sourceLane)) != 0)
      result = waits_[warp * warpSize + wait.sourceLane % warpSize].value;
    else
      result = wait.value;
  });
  forEachThread(warp, lanes,
                [&](std::uint32_t member) { waits_[member].value = results[member % warpSize]; });
  warps_[warp].atWarpWait &= ~lanes;
  makeReady(warp, lanes);
}

/// Nothing else can run, so every lane that could join a group has. The earliest line goes first,
/// which gives its lanes the chance to catch up with those further on.
bool Rendezvous::releaseActiveLanes() noexcept {
  for (std::uint32_t warp = 0; warp < warpCount_; ++warp) {
    std::uint32_t lanes = 0;
    std::uint32_t line = ~0U;
    forEachThread(warp, warps_[warp].atWarpWait, [&](std::uint32_t thread) {
      if (waits_[thread].kind == SE_HOST_WAIT_ACTIVE && waits_[thread].line < line) {
        line = waits_[thread].line;
        lanes = findPartners(thread);
      }
    });
    forEachThread(warp, lanes, [&](std::uint32_t thread) { waits_[thread].value = lanes; });
    warps_[warp].atWarpWait &= ~lanes;
    makeReady(warp, lanes);
  }
  return hasReady();
}

std::array<std::uint32_t, 2> Rendezvous::findConflict() const noexcept {
  for (std::uint32_t warp = 0; warp < warpCount_; ++warp) {
    if (warps_[warp].atWarpWait == 0)
      continue;
    const std::uint32_t thread = warp * warpSize + std::countr_zero(warps_[warp].atWarpWait);
    const std::uint32_t absent = waits_[thread].mask & warps_[warp].live & ~findPartners(thread);
    if (absent == 0 || (waits_[thread].mask & getBit(thread)) == 0)
      return {thread, thread};
    return {thread, warp * warpSize + std::countr_zero(absent)};
  }
  // All are at barriers, so two of those are on different lines.
  std::array<std::uint32_t, 2> found{};
  std::size_t count = 0;
  for (std::uint32_t warp = 0; warp < warpCount_; ++warp)
    forEachThread(warp, warps_[warp].live, [&](std::uint32_t thread) {
      const std::uint32_t line = lines_[thread];
      if (line != 0 && (count == 0 || (count == 1 && line != lines_[found[0]])))
        found[count++] = thread;
    });
  return found;
}

SeHostWait Rendezvous::getWait(std::uint32_t thread) const noexcept {
  const bool atBarrier = (warps_[thread / warpSize].atWarpWait & getBit(thread)) == 0;
  return atBarrier ? SeHostWait{SE_HOST_WAIT_BLOCK, lines_[thread], 0, 0, 0} : waits_[thread];
}

} // namespace streamexecutor::host
