/// \file
/// The host device's limits. They are no lower than a current GPU's, so its kernels run here.
#pragma once

#include <cstddef>
#include <cstdint>

namespace streamexecutor::host {

inline constexpr std::uint32_t maxThreadsPerBlock = 1024;
inline constexpr std::uint32_t warpSize = 32;
inline constexpr std::size_t maxSharedBytes = std::size_t{256} << 10;
inline constexpr std::size_t maxParameterBytes = 32764;
inline constexpr std::size_t maxFillPatternBytes = 128;
inline constexpr std::size_t cacheLineBytes = 64;

/// `alignment` is a power of two.
constexpr std::size_t alignUp(std::size_t value, std::size_t alignment) noexcept {
  return (value + alignment - 1) & ~(alignment - 1);
}

} // namespace streamexecutor::host
