#include "trace/Guards.h"

#include "memory/CopyShape.h"
#include "memory/Transfers.h"

#include <set>

namespace streamexecutor::detail {
namespace {

constexpr std::size_t smallestGuard = 4096;

/// Varies, so that a stray fill with any one value shows.
std::byte getGuardByte(std::size_t index) noexcept {
  return static_cast<std::byte>(0xA5 ^ (index * 37 & 0x3E));
}

struct Watched {
  static Watched &get() {
    static auto *const watched = new Watched;
    return *watched;
  }
  std::mutex mutex; ///< Held during a check, so that a drop cannot free what is being read.
  std::set<const Allocation *> allocations;
};

std::size_t getGuardOffset(const Allocation &allocation, bool after) noexcept {
  return after ? allocation.guardBytes + allocation.bytes : 0;
}

Error check(const LaunchOp &launch, const Allocation &allocation, const std::string &buffer) {
  std::vector<std::byte> found(allocation.guardBytes);
  for (const bool after : {true, false}) {
    if (Error error = allocation.device->transfers->copy(
            makeLinearCopy(SE_COPY_D2H, allocation.handle, getGuardOffset(allocation, after),
                           found.data(), 0, found.size())))
      return error;
    for (std::size_t distance = 0; distance < found.size(); ++distance) {
      const std::size_t index = after ? distance : found.size() - 1 - distance;
      if (found[index] == getGuardByte(index))
        continue;
      consumeError(writeGuards(allocation));
      return fail(ErrorCode::DeviceFault,
                  "launch of '{}' on {}: the kernel wrote {} of {}, at byte {} of its {}",
                  launch.kernel->name, allocation.device->id(),
                  after ? "past the end" : "before the start", buffer,
                  after ? static_cast<std::int64_t>(allocation.bytes + distance)
                        : -static_cast<std::int64_t>(distance + 1),
                  allocation.bytes);
    }
  }
  return Error::success();
}

} // namespace

std::size_t getGuardBytes(const DeviceImpl &device) noexcept {
  return std::max(smallestGuard, device.info.sliceAlignment);
}

Error writeGuards(const Allocation &allocation) {
  std::vector<std::byte> pattern(allocation.guardBytes);
  for (std::size_t i = 0; i < pattern.size(); ++i)
    pattern[i] = getGuardByte(i);
  for (const bool after : {false, true})
    if (Error error = allocation.device->transfers->copy(
            makeLinearCopy(SE_COPY_H2D, pattern.data(), 0, allocation.handle,
                           getGuardOffset(allocation, after), pattern.size())))
      return error;
  return Error::success();
}

void watchGuardsAlways(Allocation &allocation) {
  const std::lock_guard lock(Watched::get().mutex);
  Watched::get().allocations.insert(&allocation);
}

void stopWatchingGuards(Allocation &allocation) noexcept {
  const std::lock_guard lock(Watched::get().mutex);
  Watched::get().allocations.erase(&allocation);
}

Error checkGuards(const LaunchOp &launch) {
  for (const std::uint32_t index : launch.kernel->memoryParameters) {
    const Allocation &named = *Allocation::fromHandleAddress(launch.launch.addresses[index]);
    if (named.guardBytes > 0)
      if (Error error = check(launch, named, fmt::format("the buffer in argument {}", index + 1)))
        return error;
  }
  const std::lock_guard lock(Watched::get().mutex);
  for (const Allocation *exposed : Watched::get().allocations)
    if (exposed->device == launch.kernel->device)
      if (Error error = check(launch, *exposed, "a buffer that it reached by its address"))
        return error;
  return Error::success();
}

} // namespace streamexecutor::detail
