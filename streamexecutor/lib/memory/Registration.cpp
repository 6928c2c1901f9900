#include "memory/Registration.h"

#include "memory/Allocation.h"
#include "platform/PlatformImpl.h"
#include "stream/Reaper.h"
#include "stream/StreamAccess.h"

namespace streamexecutor {
namespace detail {
namespace {

constexpr std::align_val_t hostAlignment{256};

Expected<std::size_t> countBytes(const DeviceImpl &device, std::string_view operation,
                                 std::size_t count, std::size_t elementBytes) noexcept {
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, elementBytes, &bytes))
    return invalid("{} on {}: {} elements of {} bytes overflow a size", operation, device.id(),
                   count, elementBytes);
  return bytes;
}

} // namespace

std::shared_ptr<Registration> Registration::make(DeviceImpl &device, std::size_t bytes,
                                                 bool allocated) {
  return {new Registration(device, bytes, allocated), &drop};
}

Error Registration::list() {
  if (const auto obstacle = device.platform.registeredRanges.add({pointer, bytes}))
    return invalid("registerHostMemory on {}: the {} bytes at {} overlap the {} bytes at {:#x}, "
                   "which are already registered",
                   device.id(), bytes, pointer, obstacle->end - obstacle->begin, obstacle->begin);
  listed_ = true;
  return Error::success();
}

Expected<std::shared_ptr<RegistrationHeader>> Registration::allocate(DeviceImpl &device,
                                                                     std::size_t bytes) {
  std::shared_ptr<Registration> self = make(device, bytes, /*allocated=*/true);
  if (bytes == 0)
    return self;
  const auto attempt = [&] {
    if (bytes < SIZE_MAX / 2 && device.info.has(Capability::PinnedAllocation)) {
      void *memory = nullptr;
      const SeStatus status = device.api.memory.allocatePinned(device.handle, bytes, &memory);
      self->pinned = status == SE_OK;
      self->pointer = self->pinned ? memory : nullptr;
      return device.check(status, fmt::format("allocateHostMemory of {} bytes", bytes));
    }
    if (bytes < SIZE_MAX / 2)
      self->pointer = operator new(bytes, hostAlignment, std::nothrow);
    return self->pointer ? Error::success()
                         : fail(ErrorCode::OutOfMemory,
                                "allocateHostMemory on {}: the host has no room for {} bytes",
                                device.id(), bytes);
  };
  Error error = attempt();
  if (error.getCode() == ErrorCode::OutOfMemory) {
    device.reaper->drain(Patience::DeviceWorkOnly);
    error = attempt();
  }
  if (error || (error = self->list()))
    return error;
  if (self->pinned)
    device.platform.registeredRanges.markPinned({self->pointer, bytes});
  return self;
}

Expected<std::shared_ptr<RegistrationHeader>> Registration::adopt(DeviceImpl &device, void *memory,
                                                                  std::size_t bytes) {
  std::shared_ptr<Registration> self = make(device, bytes, /*allocated=*/false);
  self->pointer = memory;
  if (bytes == 0)
    return self;
  if (const HostRange range(memory, bytes); !memory || range.end < range.begin)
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
      device.platform.registeredRanges.markPinned({memory, bytes});
  }
  return self;
}

Registration::~Registration() {
  // Allocated memory leaves the list first, since its address may be handed out again at once.
  if (pinned && !allocated)
    device.api.memory.unregisterPinned(device.handle, pointer);
  if (listed_)
    device.platform.registeredRanges.remove({pointer, bytes});
  if (allocated && pinned)
    device.api.memory.freePinned(device.handle, pointer);
  else if (allocated)
    operator delete(pointer, hostAlignment);
}

void Registration::drop(Registration *self) noexcept {
  if (isForked())
    return;
  if (self->allocated || !waitBeforeReturning(self->stamps, "a registration", self->bytes))
    self->device.reaper->add(&self->stamps, [self] { delete self; });
  else
    delete self;
}

} // namespace detail

using namespace detail;

Expected<Device::Registration> Device::allocateHostBytes(std::size_t count,
                                                         std::size_t elementBytes) const noexcept {
  return withDevice(*this, "allocateHostMemory", [&](DeviceImpl &device) {
    const Expected<std::size_t> bytes =
        countBytes(device, "allocateHostMemory", count, elementBytes);
    return bytes ? detail::Registration::allocate(device, *bytes) : bytes.takeError();
  });
}

Expected<Device::Registration> Device::registerBytes(const void *pointer, std::size_t count,
                                                     std::size_t elementBytes) const noexcept {
  return withDevice(*this, "registerHostMemory", [&](DeviceImpl &device) {
    const Expected<std::size_t> bytes =
        countBytes(device, "registerHostMemory", count, elementBytes);
    return bytes ? detail::Registration::adopt(device, const_cast<void *>(pointer), *bytes)
                 : bytes.takeError();
  });
}

} // namespace streamexecutor
