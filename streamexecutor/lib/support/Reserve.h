#pragma once

#include <atomic>
#include <cstdlib>
#include <exception>

namespace streamexecutor::detail {

inline constexpr std::size_t reserveBytes = std::size_t{64} << 10;
inline std::atomic<void *> reserve{std::malloc(reserveBytes)};

/// Runs the bookkeeping of a drop, which has nobody to report a failure to. If the heap is full, it
/// frees some memory that was set aside for this, and tries once more. False if that fails too.
template <typename Body> bool runWithReserve(Body &&body) noexcept {
  for (int attempt = 0; attempt < 2; ++attempt) {
    try {
      body();
      if (!reserve.load(std::memory_order_relaxed))
        std::free(reserve.exchange(std::malloc(reserveBytes)));
      return true;
    } catch (const std::exception &) {
      std::free(reserve.exchange(nullptr));
    }
  }
  return false;
}

} // namespace streamexecutor::detail
