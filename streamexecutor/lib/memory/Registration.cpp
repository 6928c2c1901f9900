#include "memory/Registration.h"

#include "support/MachineMemory.h"
#include "support/Process.h"

namespace streamexecutor::detail {
namespace {

constexpr std::size_t hostAlignment = 256;

/// The host memory that all devices have allocated and not yet freed.
std::atomic<std::uint64_t> allocatedHostBytes{0};

} // namespace

std::shared_ptr<Registration> Registration::make(MemoryDevice &device, std::size_t bytes,
                                                 bool allocated) {
  return {new Registration(device, bytes, allocated), &drop};
}

Error Registration::list() {
  if (const auto obstacle = device.registeredRanges.add(ByteRun::at(pointer, bytes)))
    return invalid("registerHostMemory on {}: the {} bytes at {} overlap the {} bytes at {:#x}, "
                   "which are already registered",
                   device.id(), bytes, pointer, obstacle->end - obstacle->begin, obstacle->begin);
  listed_ = true;
  return Error::success();
}

Error Registration::count() {
  // Linux grants more than it has, and ends the process when the pages are touched.
  static const std::uint64_t limit = readMemoryLimit();
  for (std::uint64_t held = allocatedHostBytes; !counted_;) {
    if (bytes > limit - held)
      return fail(
          ErrorCode::OutOfMemory,
          "allocateHostMemory on {}: {} bytes were asked for, {} are allocated already, and "
          "the machine or its control group has {}",
          device.id(), bytes, held, limit);
    counted_ = allocatedHostBytes.compare_exchange_weak(held, held + bytes);
  }
  return Error::success();
}

Expected<std::shared_ptr<RegistrationHeader>> Registration::allocate(MemoryDevice &device,
                                                                     std::size_t bytes) {
  std::shared_ptr<Registration> self = make(device, bytes, /*allocated=*/true);
  if (bytes == 0)
    return self;
  device.reaper.pollNewest();
  device.droppedHostBytes.wait(bytes);
  const auto attempt = [&] {
    if (Error error = self->count())
      return error;
    if (device.info.has(Capability::PinnedAllocation)) {
      void *memory = nullptr;
      const SeStatus status = device.api.memory.allocatePinned(device.handle, bytes, &memory);
      self->pinned = status == SE_OK;
      self->pointer = self->pinned ? memory : nullptr;
      return device.check(status, fmt::format("allocateHostMemory of {} bytes", bytes));
    }
    std::size_t room = bytes + hostAlignment;
    self->storage_.reset(new (std::nothrow) std::byte[room]);
    if (void *start = self->storage_.get())
      self->pointer = std::align(hostAlignment, bytes, start, room);
    return self->pointer ? Error::success()
                         : fail(ErrorCode::OutOfMemory,
                                "allocateHostMemory on {}: the host has no room for {} bytes",
                                device.id(), bytes);
  };
  Error error = attempt();
  if (error.getCode() == ErrorCode::OutOfMemory) {
    device.reaper.drain(WaitFor::DeviceWorkOnly);
    error = attempt();
  }
  if (error || (error = self->list()))
    return error;
  if (self->pinned)
    device.registeredRanges.markPinned(ByteRun::at(self->pointer, bytes));
  return self;
}

Expected<std::shared_ptr<RegistrationHeader>> Registration::adopt(MemoryDevice &device,
                                                                  void *memory, std::size_t bytes) {
  std::shared_ptr<Registration> self = make(device, bytes, /*allocated=*/false);
  self->pointer = memory;
  if (bytes == 0)
    return self;
  if (const ByteRun range = ByteRun::at(memory, bytes); !memory || range.end < range.begin)
    return invalid("registerHostMemory on {}: there cannot be {} bytes at {}", device.id(), bytes,
                   memory ? fmt::format("{}", memory) : "a null pointer");
  if (Error error = self->list())
    return error;
  if (device.info.has(Capability::PinnedRegistration)) {
    const SeStatus status = device.api.memory.registerPinned(device.handle, memory, bytes);
    if (status != SE_OK && status != SE_UNSUPPORTED)
      return device.check(status, "registerHostMemory");
    self->pinned = status == SE_OK;
    if (self->pinned)
      device.registeredRanges.markPinned(ByteRun::at(memory, bytes));
  }
  return self;
}

Registration::~Registration() {
  // Allocated memory leaves the list first, since its address may be handed out again at once.
  if (pinned && !allocated)
    device.api.memory.unregisterPinned(device.handle, pointer);
  if (listed_)
    device.registeredRanges.remove(ByteRun::at(pointer, bytes));
  if (allocated && pinned)
    device.holds.dispose(
        [&on = device, memory = pointer] { on.api.memory.freePinned(on.handle, memory); });
  storage_.reset();
  if (counted_)
    allocatedHostBytes -= bytes;
}

void Registration::drop(Registration *self) noexcept {
  if (isForked())
    return;
  MemoryDevice &device = self->device;
  if (!self->allocated && waitBeforeReturning(device, self->stamps, "a registration", self->bytes))
    return delete self;
  device.droppedHostBytes.add(self->bytes);
  const auto release = [self] {
    Backpressure &dropped = self->device.droppedHostBytes;
    const std::size_t bytes = self->bytes;
    delete self;
    dropped.remove(bytes);
  };
  device.reaper.add(self->stamps, {.call = release, .mayWaitForDevice = self->pinned});
}

} // namespace streamexecutor::detail
