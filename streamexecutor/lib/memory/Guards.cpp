#include "memory/Guards.h"

#include "memory/CopyShape.h"

#include <set>

namespace streamexecutor::detail {
namespace {

constexpr std::size_t smallestGuard = 4096;

/// Varies, so that a stray fill with any one value shows.
std::byte getGuardByte(std::size_t index) noexcept {
  return static_cast<std::byte>(0xA5 ^ (index * 37 & 0x3E));
}

struct Watched {
  Mutex mutex; ///< Held during a check, so that a drop cannot free what is being read.
  std::set<const Allocation *> allocations SE_GUARDED_BY(mutex);
} &watched = *new Watched; // Never destroyed, since static destructors drop memory.

std::size_t getGuardOffset(const Allocation &allocation, bool after) noexcept {
  return after ? allocation.guardBytes + allocation.bytes : 0;
}

} // namespace

Error checkGuards(const Allocation &allocation, std::string_view buffer) {
  std::vector<std::byte> found(allocation.guardBytes);
  for (const bool after : {true, false}) {
    if (Error error = allocation.device->transfers.copy(
            makeLinearCopy(SE_COPY_D2H, allocation.handle, getGuardOffset(allocation, after),
                           found.data(), 0, found.size())))
      return error;
    for (std::size_t distance = 0; distance < found.size(); ++distance) {
      const std::size_t index = after ? distance : found.size() - 1 - distance;
      if (found[index] == getGuardByte(index))
        continue;
      consumeError(writeGuards(allocation));
      return fail(ErrorCode::DeviceFault, "the kernel wrote {} of {}, at byte {} of its {}",
                  after ? "past the end" : "before the start", buffer,
                  after ? static_cast<std::int64_t>(allocation.bytes + distance)
                        : -static_cast<std::int64_t>(distance + 1),
                  allocation.bytes);
    }
  }
  return Error::success();
}

std::size_t getGuardBytes(const MemoryDevice &device) noexcept {
  return std::max(smallestGuard, device.info.sliceAlignment);
}

Error writeGuards(const Allocation &allocation) {
  std::vector<std::byte> pattern(allocation.guardBytes);
  for (std::size_t i = 0; i < pattern.size(); ++i)
    pattern[i] = getGuardByte(i);
  for (const bool after : {false, true})
    if (Error error = allocation.device->transfers.copy(
            makeLinearCopy(SE_COPY_H2D, pattern.data(), 0, allocation.handle,
                           getGuardOffset(allocation, after), pattern.size())))
      return error;
  return Error::success();
}

void watchGuardsAlways(Allocation &allocation) {
  const Lock lock(watched.mutex);
  watched.allocations.insert(&allocation);
}

void stopWatchingGuards(Allocation &allocation) noexcept {
  const Lock lock(watched.mutex);
  watched.allocations.erase(&allocation);
}

Error checkWatchedGuards(const MemoryDevice &device) {
  const Lock lock(watched.mutex);
  for (const Allocation *exposed : watched.allocations)
    if (exposed->device == &device)
      if (Error error = checkGuards(*exposed, "a buffer that it reached by its address"))
        return error;
  return Error::success();
}

} // namespace streamexecutor::detail
