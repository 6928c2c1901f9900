#include "host/runtime/Memory.h"

#include <streamexecutor/kit/Machine.h>

#include <fmt/format.h>

#include <malloc.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>

namespace streamexecutor::host {
namespace {

constexpr std::uint64_t alignment = 256;
constexpr std::uint64_t hugePageBytes = std::uint64_t{2} << 20;
/// From this size on, asking Linux what is available costs little beside the page faults.
constexpr std::uint64_t largeBytes = std::uint64_t{16} << 20;

} // namespace

Allocator::Allocator() : total_(kit::getTotalMemory()) {}

Expected<void *> Allocator::allocate(std::uint64_t bytes) {
  const bool large = bytes >= largeBytes;
  const std::uint64_t room = large ? getFreeBytes() : getUnpromisedBytes();
  if (bytes > room)
    return make_error(ErrorCode::OutOfMemory,
                      fmt::format("{} bytes were asked for, and {} of the host's {} are free",
                                  bytes, room, total_));
  // The C heap, unlike a mapping, lets ASan see a kernel overrun the block.
  void *memory = nullptr;
  if (posix_memalign(&memory, large ? hugePageBytes : alignment, bytes) != 0)
    return make_error(ErrorCode::OutOfMemory,
                      fmt::format("the system refused to allocate {} bytes", bytes));
  if (large)
    madvise(memory, bytes, MADV_HUGEPAGE);
  used_ += malloc_usable_size(memory);
  return memory;
}

void Allocator::free(void *memory) noexcept {
  used_ -= malloc_usable_size(memory);
  std::free(memory);
}

std::uint64_t Allocator::getFreeBytes() const {
  return std::min(getUnpromisedBytes(), kit::getAvailableMemory());
}

std::uint64_t Allocator::getUnpromisedBytes() const noexcept {
  return total_ - std::min(total_, used_.load());
}

} // namespace streamexecutor::host
