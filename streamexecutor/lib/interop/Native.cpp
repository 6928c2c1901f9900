#include <streamexecutor/detail/Native.h>

#include "memory/Allocation.h"
#include "memory/ForeignMemory.h"
#include "stream/EventRecord.h"
#include "stream/StreamAccess.h"
#include "stream/StreamRegistry.h"

namespace streamexecutor::detail {
namespace {

Error noSuchHandle(const DeviceImpl &device, const char *type) noexcept {
  return fail(ErrorCode::Unsupported, "{} has no handle of the type {}", device.id(), type);
}

Expected<void *> ask(const DeviceImpl &device, const char *type, void *object) {
  if (!device.api.interop.getNative)
    return noSuchHandle(device, type);
  void *native = nullptr;
  if (Error error = device.check(device.api.interop.getNative(device.handle, type, object, &native),
                                 std::string("getting a ") + type))
    return error;
  return native;
}

Expected<void *> wrap(const DeviceImpl &device, const char *type, void *native, std::size_t bytes) {
  if (!device.api.interop.wrapNative)
    return noSuchHandle(device, type);
  const std::string operation = std::string("wrapping a foreign ") + type;
  void *object = nullptr;
  if (Error error = device.check(
          device.api.interop.wrapNative(device.handle, type, native, bytes, &object), operation))
    return error;
  return object;
}

/// What wrapped memory keeps until queued work is done with it.
struct Wrapping {
  Wrapping(const DeviceImpl &on, std::shared_ptr<const void> kept) noexcept
      : device(on), owner(std::move(kept)) {}
  Wrapping(const Wrapping &) = delete;
  ~Wrapping() {
    if (wrapped && device.api.interop.unwrapMemory)
      device.api.interop.unwrapMemory(device.handle, wrapped);
  }

  const DeviceImpl &device;
  const std::shared_ptr<const void> owner;
  SeMemory *wrapped = nullptr;
};

} // namespace

Expected<void *> getNative(const Device &handle, const char *type) noexcept {
  return withDevice(handle, type, [&](DeviceImpl &device) { return ask(device, type, nullptr); });
}

Expected<void *> getNative(const Stream &handle, const char *type) noexcept {
  return withStream(handle, type, [&](StreamImpl &stream) -> Expected<void *> {
    if (stream.recording)
      return invalid("a stream that is recording a graph has no {}", type);
    Expected<void *> native = ask(stream.device, type, stream.getHandle());
    if (!native || stream.isShared())
      return native;
    // Foreign code that waits for the stream would not make a staged download land.
    Error error = stream.wait(stream.staging.getLastLanding());
    if (error || (error = stream.shareWithForeignCode()))
      return addContext(std::string("getting a ") + type, error);
    return native;
  });
}

Expected<void *> getNative(const Event &handle, const char *type) noexcept {
  const EventImpl *const event = Access::impl(handle).get();
  if (!event)
    return emptyHandle(type, "Event");
  return withDevice(Access::make<Device>(&event->device), type,
                    [&](DeviceImpl &device) -> Expected<void *> {
                      const EventImpl::Latest latest = event->getLatest();
                      if (!latest)
                        return latest.takeError();
                      const std::shared_ptr<EventRecord> &record = *latest;
                      if (!record)
                        return invalid("an event that was never recorded has no {}", type);
                      Error error = record->stream.waitUntilIssued(record->ticket);
                      if (!error && !record->canWaitOnDevice(device))
                        error = record->wait();
                      if (error || (error = record->getInheritedError()))
                        return error;
                      return ask(device, type, record->getEvent().get());
                    });
}

Expected<NativeMemory> getNativeMemory(const Endpoint &range, std::size_t elementBytes,
                                       const char *type) noexcept {
  return guard([&]() -> Expected<NativeMemory> {
    if (isForked())
      return forkedError(type);
    const Expected<Allocation *> checked = checkDeviceRange(range, "memory");
    if (!checked)
      return addContext(type, checked.takeError());
    Allocation &allocation = **checked;
    if (!allocation.handle)
      return NativeMemory{};
    const Expected<void *> native = ask(*allocation.device, type, allocation.handle);
    if (!native)
      return native.takeError();
    expose(allocation);
    return NativeMemory{*native, allocation.guardBytes + range.extent.offset * elementBytes};
  });
}

Expected<Stream> wrapNativeStream(const Device &handle, const char *type, void *native) noexcept {
  return withDevice(handle, type, [&](DeviceImpl &device) -> Expected<Stream> {
    const Expected<void *> stream = wrap(device, type, native, 0);
    if (!stream)
      return stream.takeError();
    return device.streams->open(static_cast<SeStream *>(*stream), /*foreign=*/true);
  });
}

Expected<AllocationRef> wrapNativeMemory(const Device &handle, const char *type, void *native,
                                         std::size_t count, std::size_t elementBytes,
                                         std::shared_ptr<const void> owner) noexcept {
  return withDevice(handle, "wrapMemory", [&](DeviceImpl &device) -> Expected<AllocationRef> {
    std::size_t bytes = 0;
    if (__builtin_mul_overflow(count, elementBytes, &bytes) || bytes > PTRDIFF_MAX)
      return invalid("wrapMemory on {}: {} elements of {} bytes overflow a size", device.id(),
                     count, elementBytes);
    if (bytes == 0)
      return allocateEmpty(device);
    if (!native)
      return invalid("wrapMemory on {}: the {} of {} bytes is null", device.id(), type, bytes);

    const bool borrowed = !owner;
    const auto wrapping = std::make_shared<Wrapping>(device, std::move(owner));
    auto *memory = static_cast<SeMemory *>(native);
    if (!device.info.has(Capability::HostAddressable) || type != std::string_view("address")) {
      const Expected<void *> wrapped = wrap(device, type, native, bytes);
      if (!wrapped)
        return wrapped.takeError();
      memory = wrapping->wrapped = static_cast<SeMemory *>(*wrapped);
    }
    AllocationRef allocation = adoptMemory(device, memory, bytes, wrapping);
    // A borrower's drop waits, and must not wait for streams that never heard of the memory.
    Allocation::from(allocation.get())->borrowed = borrowed;
    Allocation::from(allocation.get())->exposed = !borrowed;
    return allocation;
  });
}

} // namespace streamexecutor::detail
