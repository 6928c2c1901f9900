#include "code/cpu/Scratch.h"

#include <streamexecutor/kit/detail/Mapping.h>

#include <algorithm>

namespace streamexecutor::detail {

std::optional<Scratch> getScratch(std::uint64_t staticSharedBytes, std::uint64_t dynamicSharedBytes,
                                  std::uint64_t privateBytes, std::uint64_t frameBytes) noexcept {
  // What one kernel with large arrays has touched is given back when a usual one comes.
  constexpr std::size_t usualBytes = 16 << 20;
  constexpr std::size_t pageBytes = 4096;
  constexpr std::size_t cacheLineBytes = 64;
  const auto alignUp = [](std::size_t value, std::size_t alignment) {
    return (value + alignment - 1) / alignment * alignment;
  };
  const std::size_t shared = compiler::scratchMargin + alignUp(staticSharedBytes, pageBytes);
  const std::size_t privates =
      shared + std::max(compiler::reservedSharedBytes, alignUp(dynamicSharedBytes, pageBytes));
  const std::size_t frames = privates + alignUp(privateBytes, cacheLineBytes);
  const std::size_t bytes = std::max(frames + frameBytes + compiler::scratchMargin, usualBytes);

  thread_local std::optional<kit::Mapping> memory;
  if (!memory || memory->size() < bytes || (bytes == usualBytes && memory->size() > usualBytes))
      [[unlikely]] {
    try {
      memory.emplace(bytes);
    } catch (const std::bad_alloc &) {
      return std::nullopt;
    }
  }
  std::byte *start = memory->data();
  return Scratch{start + shared, start + privates, start + frames};
}

} // namespace streamexecutor::detail
