/// \file
/// The loop that runs a host kernel's threads, and what it does at a barrier or an exception.
#pragma once

#include <streamexecutor/detail/HostScheduler.h>

#include <cinttypes>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <new>
#include <type_traits>

namespace streamexecutor::detail {

struct HostIndex {
  std::uint64_t x;
  std::uint64_t y;
  std::uint64_t z;
};

constexpr HostIndex toHostIndex(const std::uint32_t (&size)[3]) noexcept {
  return {size[0], size[1], size[2]};
}

constexpr std::uint32_t flattenIndex(HostIndex thread, HostIndex size) noexcept {
  return static_cast<std::uint32_t>((thread.z * size.y + thread.y) * size.x + thread.x);
}

constexpr HostIndex unflattenIndex(std::uint64_t index, HostIndex size) noexcept {
  if (index < size.x)
    return {index, 0, 0};
  return {index % size.x, index / size.x % size.y, index / size.x / size.y};
}

/// Unwinds a thread whose block has already failed.
struct HostAbort {
  SeStatus status;
};

/// Turns the exception being handled into the call's message and a status.
[[gnu::cold]] inline SeStatus reportHostException(const SeHostCall &call, std::uint64_t block,
                                                  std::uint32_t thread) noexcept {
  const auto report = [&](SeStatus status, const char *what) {
    const HostIndex b = unflattenIndex(block, toHostIndex(call.grid));
    const HostIndex t = unflattenIndex(thread, toHostIndex(call.block));
    std::snprintf(call.message, call.messageCapacity,
                  "block (%" PRIu64 ", %" PRIu64 ", %" PRIu64 "), thread (%" PRIu64 ", %" PRIu64
                  ", %" PRIu64 ") threw an exception: %s",
                  b.x, b.y, b.z, t.x, t.y, t.z, what);
    return status;
  };
  try {
    throw;
  } catch (const HostAbort &abort) {
    return abort.status;
  } catch (const std::bad_alloc &exception) {
    return report(SE_OUT_OF_MEMORY, exception.what());
  } catch (const std::exception &exception) {
    return report(SE_DEVICE_FAULT, exception.what());
  } catch (...) {
    return report(SE_DEVICE_FAULT, "it is not a std::exception");
  }
}

/// The state of the running block. Unless the kernel has a barrier its address goes nowhere, so
/// the optimiser removes it and leaves a bare loop.
class HostBlock : protected SeHostBlock {
public:
  void barrier(std::uint32_t thread, std::uint32_t line) {
    waited_ = true;
    const SeHostScheduler *scheduler = call_.scheduler;
    if (scheduler && seHostTryBarrier(scheduler, line))
      return;
    SeHostWait wait{SE_HOST_WAIT_BLOCK, line, 0, 0, 0};
    if (const SeStatus status =
            scheduler ? scheduler->wait(scheduler, this, thread, &wait) : refuseBarrier())
      throw HostAbort{status};
  }

  /// Calls `body(Thread)` for each thread of the call's blocks from `firstBlock` on, and stops at a
  /// failure. `bound` is an integer that the body may compare globalX with, or else null. Any value
  /// is correct.
  template <typename Thread, typename Body, typename Bound>
  [[gnu::always_inline]] static SeStatus runAll(const SeHostCall &call, std::uint64_t firstBlock,
                                                const Body &body, Bound bound) noexcept {
    HostBlock block(call, &body, &runOnFiber<Thread, Body>);
    const HostIndex size = toHostIndex(call.block);
    const HostIndex grid = toHostIndex(call.grid);
    HostIndex at = unflattenIndex(firstBlock, grid);
    const std::uint64_t end = call.firstBlock + call.blockCount;
    for (block.index = firstBlock; block.index < end; ++block.index) {
      if (const SeStatus status = block.runBlock<Thread>(body, bound, at, size, grid))
        return status;
      if (++at.x == grid.x)
        at = at.y + 1 == grid.y ? HostIndex{0, 0, at.z + 1} : HostIndex{0, at.y + 1, at.z};
    }
    return SE_OK;
  }

  /// Whether the launch is of the usual kind: one dimension, and blocks of whole warps.
  static bool hasWholeWarps(const SeHostCall &call) noexcept {
    return call.block[0] % warpSize == 0 &&
           (call.block[1] | call.block[2] | call.grid[1] | call.grid[2]) == 1;
  }

  /// As runAll for such a launch, with no remainder to the loop and next to nothing between one
  /// block and the next. It leaves `next` at the first block that is not wholly below the bound.
  template <typename Thread, typename Body, typename Bound>
  [[gnu::always_inline]] static SeStatus runWholeWarps(const SeHostCall &call, std::uint64_t &next,
                                                       const Body &body, Bound bound) noexcept {
    HostBlock block(call, &body, &runOnFiber<Thread, Body>);
    const HostIndex size{std::uint64_t{call.block[0] / warpSize} * warpSize, 1, 1};
    const HostIndex grid{call.grid[0], 1, 1};
    const std::uint64_t end = call.firstBlock + call.blockCount;
    std::uint64_t index = next;
    for (; index < end; ++index) {
      const std::uint64_t first = index * size.x;
      const std::uint64_t last = first + size.x;
      if constexpr (std::is_integral_v<Bound>) {
        if (bound <= 0 || last > static_cast<std::uint64_t>(bound))
          break;
      }
      block.index = index;
      if (const SeStatus status = block.runWarps<Thread>(body, bound, first, last, size, grid))
        return status;
    }
    next = index;
    return SE_OK;
  }

private:
  static constexpr std::uint32_t warpSize = 32;

  HostBlock(const SeHostCall &call, const void *body, decltype(runThread) run) noexcept
      : SeHostBlock{0, run}, call_(call), body_(body) {}

  /// A block wholly below the bound gets its own copy of the loop, in which the compiler can drop
  /// the usual `if (i < n)` and so vectorise without masked stores.
  template <typename Thread, typename Body, typename Bound>
  [[gnu::always_inline]] SeStatus runBlock(const Body &body, [[maybe_unused]] Bound bound,
                                           HostIndex at, HostIndex size, HostIndex grid) noexcept {
    const std::uint64_t first = at.x * size.x;
    const std::uint64_t end = first + size.x;
    if constexpr (std::is_integral_v<Bound>) {
      if (bound > 0 && end <= static_cast<std::uint64_t>(bound))
        return runInLoop<Thread>(body, bound, first, end, at, size, grid);
    }
    return runInLoop<Thread>(body, nullptr, first, end, at, size, grid);
  }

  template <typename Thread, typename Body, typename Bound>
  [[gnu::always_inline]] SeStatus runInLoop(const Body &body, Bound bound, std::uint64_t first,
                                            std::uint64_t end, HostIndex at, HostIndex size,
                                            HostIndex grid) noexcept {
    for (std::uint64_t z = 0; z < size.z; ++z)
      for (std::uint64_t y = 0; y < size.y; ++y)
        for (std::uint64_t x = first; x < end; ++x) {
          assumeBelow(x, bound);
          const SeStatus status = runOne(body, Thread(*this, {x - first, y, z}, at, size, grid));
          if (waited_)
            return finish(status);
          if (status != SE_OK)
            return status;
        }
    return SE_OK;
  }

  template <typename Thread, typename Body, typename Bound>
  [[gnu::always_inline]] SeStatus runWarps(const Body &body, Bound bound, std::uint64_t first,
                                           std::uint64_t end, HostIndex size,
                                           HostIndex grid) noexcept {
    const HostIndex at{index, 0, 0};
#if defined(__OPTIMIZE__) && !defined(__clang__) && !defined(__CUDACC__) // Clang needs no asking.
#pragma GCC unroll 4
#endif
    for (std::uint64_t x = first; x < end; ++x) {
      assumeBelow(x, bound);
      const SeStatus status = runOne(body, Thread(*this, {x - first, 0, 0}, at, size, grid));
      if (waited_)
        return finish(status);
      if (status != SE_OK)
        return status;
    }
    return SE_OK;
  }

  template <typename Bound>
  [[gnu::always_inline]] static void assumeBelow([[maybe_unused]] std::uint64_t x,
                                                 [[maybe_unused]] Bound bound) noexcept {
#ifdef __clang__ // GCC works these out for itself.
    if constexpr (std::is_integral_v<Bound>) {
      __builtin_assume(x < static_cast<std::uint64_t>(bound));
      __builtin_assume(static_cast<Bound>(x) < bound);
    }
#endif
  }

  template <typename Thread, typename Body>
  static SeStatus runOnFiber(SeHostBlock *base, std::uint32_t thread) noexcept {
    auto &block = *static_cast<HostBlock *>(base);
    const HostIndex size = toHostIndex(block.call_.block);
    const HostIndex grid = toHostIndex(block.call_.grid);
    return block.runOne(
        *static_cast<const Body *>(block.body_),
        Thread(block, unflattenIndex(thread, size), unflattenIndex(block.index, grid), size, grid));
  }

  template <typename Thread, typename Body>
  [[gnu::always_inline]] SeStatus runOne(const Body &body, const Thread &thread) noexcept {
    try {
      body(thread);
      return SE_OK;
    } catch (...) {
      return reportHostException(call_, index, flattenIndex(thread.threadIdx, thread.blockDim));
    }
  }

  [[gnu::always_inline]] SeStatus finish(SeStatus status) noexcept {
    waited_ = false;
    return call_.scheduler ? call_.scheduler->finish(call_.scheduler, status) : refuseBarrier();
  }

  [[gnu::always_inline]] SeStatus refuseBarrier() const noexcept {
    std::snprintf(call_.message, call_.messageCapacity,
                  "the kernel reached a barrier, and this device has no barriers for host code");
    return SE_UNSUPPORTED;
  }

  const SeHostCall &call_;
  const void *body_;
  bool waited_ = false;
};

} // namespace streamexecutor::detail
