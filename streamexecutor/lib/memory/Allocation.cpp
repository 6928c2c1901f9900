#include "memory/Allocation.h"

#include "memory/ForeignMemory.h"
#include "memory/MemoryPool.h"
#include "stream/Reaper.h"
#include "stream/StreamAccess.h"
#include "stream/StreamRegistry.h"
#include "support/Reserve.h"
#include "trace/Guards.h"

namespace streamexecutor {
namespace detail {
namespace {

/// False if there was no memory for a stamp.
bool stampAllStreams(Allocation &allocation) noexcept {
  return runWithReserve([&] {
    allocation.device->streams->forEach([&](StreamImpl &stream) {
      if (const Ticket end = stream.getEnd(); !stream.isComplete(end))
        allocation.stamps.claim(&stream).ticket = end;
    });
  });
}

Expected<AllocationRef> allocateElements(DeviceImpl &device, StreamImpl *stream, std::size_t count,
                                         std::size_t elementBytes) {
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, elementBytes, &bytes)) [[unlikely]]
    return invalid("allocation on {}: {} elements of {} bytes overflow a size", device.id(), count,
                   elementBytes);
  if (bytes == 0) [[unlikely]]
    return allocateEmpty(device);
  return device.pool->allocate(bytes, stream);
}

} // namespace

AllocationRef allocateEmpty(DeviceImpl &device) { return AllocationRef(new Allocation(device)); }

std::string describeOutOfRange(const Extent &extent) {
  return fmt::format("a slice of {} elements at offset {}, out of range of its parent's {}",
                     extent.count, extent.offset, extent.exceededCount);
}

Error checkRange(const Endpoint &range, std::string_view role) {
  if (!range.object)
    return invalid("the {} is an empty memory object (default-constructed or moved from)", role);
  if (range.extent.isOutOfRange())
    return invalid("the {} is {}", role, describeOutOfRange(range.extent));
  return Error::success();
}

Expected<Allocation *> checkDeviceRange(const Endpoint &range, std::string_view role) {
  if (Error error = checkRange(range, role))
    return error;
  return Allocation::from(static_cast<AllocationHeader *>(range.object));
}

bool waitBeforeReturning(const StampList &stamps, std::string_view what,
                         std::size_t bytes) noexcept {
  bool unused = true;
  stamps.forEach([&](const Stamp &stamp) {
    if (stamp == currentTask || !stamp.stream->wait(stamp.ticket))
      return;
    stamp.stream->failAfter(
        invalid("a callback on {} dropped {} of {} bytes that later work on its own stream needs",
                stamp.stream->device.id(), what, bytes),
        currentTask.ticket);
    unused = !stamp.stream->isShared(); // That work is now skipped, unless the plugin has it.
  });
  return unused;
}

void expose(Allocation &allocation) {
  if (allocation.guardBytes > 0)
    watchGuardsAlways(allocation);
  allocation.exposed = true;
}

AllocationRef adoptMemory(DeviceImpl &device, SeMemory *memory, std::size_t bytes,
                          std::shared_ptr<const void> owner) {
  auto *allocation = new Allocation(device);
  allocation->handle = memory;
  allocation->bytes = bytes;
  allocation->foreignOwner = std::move(owner);
  allocation->exposed = true;
  return AllocationRef(allocation);
}

void dropReference(AllocationHeader *header) noexcept {
  // A sole owner needs no atomic update: nobody else can add a reference.
  if (header->references.load(std::memory_order_acquire) != 1 &&
      header->references.fetch_sub(1, std::memory_order_acq_rel) != 1)
    return;
  Allocation *const allocation = Allocation::from(header);
  if (isForked()) [[unlikely]]
    return;
  if (allocation->exposed.load(std::memory_order_relaxed)) [[unlikely]] {
    if (allocation->guardBytes > 0)
      stopWatchingGuards(*allocation);
    if (!stampAllStreams(*allocation))
      return; // Leaking is all that is safe.
  }
  if (allocation->capacity > 0) [[likely]]
    return allocation->device->pool->giveBack(*allocation);
  if (allocation->borrowed)
    waitBeforeReturning(allocation->stamps, "borrowed device memory", allocation->bytes);
  if (allocation->handle)
    allocation->device->reaper->add(&allocation->stamps, [allocation] { delete allocation; });
  else
    delete allocation;
}

Expected<void *> getDeviceAddress(AllocationHeader *header, const Extent &extent,
                                  std::size_t elementBytes) noexcept {
  constexpr std::string_view operation = "getDevicePointer";
  return guard([&]() -> Expected<void *> {
    if (isForked())
      return forkedError(operation);
    const Expected<Allocation *> checked =
        checkDeviceRange({Place::Device, header, extent}, "memory");
    if (!checked)
      return addContext(operation, checked.takeError());
    Allocation &allocation = **checked;
    const DeviceImpl &device = *allocation.device;
    if (Error error = device.require(Capability::DevicePointers, operation))
      return error;
    if (!allocation.handle)
      return nullptr;
    std::uint64_t address = 0;
    if (Error error = device.check(
            device.api.memory.getAddress(device.handle, allocation.getMemory(), &address),
            operation))
      return error;
    expose(allocation);
    return reinterpret_cast<void *>(address + allocation.guardBytes + extent.offset * elementBytes);
  });
}

} // namespace detail

using namespace detail;

Expected<AllocationRef> Device::allocateBytes(std::size_t count,
                                              std::size_t elementBytes) const noexcept {
  return withDevice(*this, "allocateDeviceMemory", [&](DeviceImpl &device) {
    return allocateElements(device, nullptr, count, elementBytes);
  });
}

Expected<AllocationRef> Stream::allocateBytes(std::size_t count,
                                              std::size_t elementBytes) const noexcept {
  return withStream(*this, "Stream::allocate", [&](StreamImpl &stream) {
    // A graph may be replayed on any stream, so its memory must be ready on all.
    return allocateElements(stream.device, stream.recording ? nullptr : &stream, count,
                            elementBytes);
  });
}

Error Device::trimMemory() const noexcept {
  return withDevice(*this, "trimMemory", [](DeviceImpl &device) {
    device.pool->trim(Patience::DeviceWorkOnly);
    device.events->trim();
    return Error::success();
  });
}

} // namespace streamexecutor
