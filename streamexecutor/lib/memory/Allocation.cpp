#include "memory/Guards.h"
#include "support/Process.h"

namespace streamexecutor::detail {
namespace {

/// False if there was no memory for a stamp.
bool stampAllStreams(Allocation &allocation) noexcept {
  return runWithReserve([&] {
    allocation.device->forEachTimeline([&](Timeline &stream) {
      if (const Ticket end = stream.getEnd(); !stream.isComplete(end))
        allocation.stamps.claim(&stream).ticket = end;
    });
  });
}

} // namespace

Allocation::~Allocation() {
  if (handle)
    device->allocations.remove(*this);
}

void Allocation::setMemory(SeMemory *memory) noexcept {
  handle = memory;
  device->allocations.add(*this);
}

Expected<std::size_t> countBytes(const MemoryDevice &device, std::string_view operation,
                                 std::size_t count, std::size_t elementBytes) noexcept {
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, elementBytes, &bytes))
    return invalid("{} on {}: {} elements of {} bytes overflow a size", operation, device.id(),
                   count, elementBytes);
  return bytes;
}

AllocationRef allocateEmpty(MemoryDevice &device) { return AllocationRef(new Allocation(device)); }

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

bool waitBeforeReturning(const MemoryDevice &device, const StampList &stamps, std::string_view what,
                         std::size_t bytes) noexcept {
  bool unused = true;
  stamps.forEach([&](const Stamp &stamp) {
    if (stamp == currentTask || !stamp.timeline->wait(stamp.ticket))
      return;
    const bool isOwn = stamp.timeline == currentTask.timeline;
    stamp.timeline->failAfter(
        invalid("a callback on {} dropped {} of {} bytes that {} needs", device.id(), what, bytes,
                isOwn ? "later work on its own stream" : "work which is waiting for it"),
        isOwn ? currentTask.ticket : stamp.timeline->getIssued());
    // That work is now skipped, unless the plugin has it.
    unused = unused && !stamp.timeline->isIssued(stamp.ticket);
  });
  return unused;
}

AllocationRef adoptMemory(MemoryDevice &device, SeMemory *memory, std::size_t bytes,
                          std::shared_ptr<const void> owner, const void *ownerCode) {
  auto *allocation = new Allocation(device);
  allocation->bytes = bytes;
  allocation->setMemory(memory);
  allocation->foreignOwner = std::move(owner);
  allocation->ownerCode = ownerCode;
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
    return allocation->device->pool.giveBack(*allocation);
  if (allocation->borrowed)
    waitBeforeReturning(*allocation->device, allocation->stamps, "borrowed device memory",
                        allocation->bytes);
  // Even an empty one waits, since a launch in a backlog reads its handle.
  allocation->device->reaper.add(allocation->stamps,
                                 {.call = [allocation] { delete allocation; },
                                  .mayWaitForDevice = allocation->handle != nullptr,
                                  .userCode = allocation->ownerCode});
}

} // namespace streamexecutor::detail
