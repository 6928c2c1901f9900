#include <streamexecutor/detail/Native.h>

#include "api/Handles.h"
#include "memory/Guards.h"
#include "queue/EventRecord.h"

namespace streamexecutor::detail {
namespace {

Error noSuchHandle(const DriverDevice &device, const char *type) noexcept {
  return fail(ErrorCode::Unsupported, "{} has no handle of the type {}", device.id(), type);
}

Expected<void *> ask(const DriverDevice &device, const char *type, void *object) {
  if (!device.api.interop.getNative)
    return noSuchHandle(device, type);
  void *native = nullptr;
  if (Error error = device.call(std::string("getting a ") + type, device.api.interop.getNative,
                                type, object, &native))
    return error;
  return native;
}

Expected<void *> wrap(const DriverDevice &device, const char *type, void *native,
                      std::size_t bytes) {
  if (!device.api.interop.wrapNative)
    return noSuchHandle(device, type);
  const std::string operation = std::string("wrapping a foreign ") + type;
  void *object = nullptr;
  if (Error error =
          device.call(operation, device.api.interop.wrapNative, type, native, bytes, &object))
    return error;
  return object;
}

/// Gives out what `ask` says a range's memory is called. From then on, work may reach the memory
/// without naming it.
template <typename Ask>
Expected<NativeMemory> expose(const Endpoint &range, std::size_t elementBytes,
                              std::string_view operation, Ask ask) {
  if (isForked())
    return forkedError(operation);
  const Expected<Allocation *> checked = checkDeviceRange(range, "memory");
  if (!checked)
    return addContext(operation, checked.takeError());
  Allocation &allocation = **checked;
  const Expected<void *> native = ask(allocation);
  if (!native || !allocation.handle)
    return native ? Expected<NativeMemory>(NativeMemory{}) : native.takeError();
  if (allocation.guardBytes > 0)
    watchGuardsAlways(allocation);
  allocation.exposed = true;
  return NativeMemory{*native, allocation.guardBytes + range.extent.offset * elementBytes};
}

/// What wrapped memory keeps until queued work is done with it.
struct Wrapping {
  Wrapping(const DriverDevice &on, std::shared_ptr<const void> kept) noexcept
      : device(on), owner(std::move(kept)) {}
  Wrapping(const Wrapping &) = delete;
  ~Wrapping() {
    if (wrapped && device.api.interop.unwrapMemory)
      device.api.interop.unwrapMemory(device.handle, wrapped);
  }

  const DriverDevice &device;
  const std::shared_ptr<const void> owner;
  SeMemory *wrapped = nullptr;
};

} // namespace

Expected<void *> getNative(const Device &handle, const char *type) noexcept {
  return with(handle, type, [&](DeviceImpl &device) { return ask(device, type, nullptr); });
}

Expected<void *> getNative(const Stream &handle, const char *type) noexcept {
  return with(handle, type, [&](StreamImpl &stream) -> Expected<void *> {
    if (stream.recorder)
      return invalid("a stream that is recording a graph has no {}", type);
    Expected<void *> native = ask(stream.device, type, stream.getHandle());
    if (!native || stream.isShared())
      return native;
    // Foreign code that waits for the stream would not deliver a staged download.
    Error error = stream.wait(stream.staging.getLastDownload());
    if (error || (error = stream.submitter.shareWithForeignCode()))
      return addContext(std::string("getting a ") + type, error);
    return native;
  });
}

Expected<void *> getNative(const Event &handle, const char *type) noexcept {
  return with(handle, type, [&](const EventImpl &event) -> Expected<void *> {
    const EventImpl::Latest latest = event.getLatest();
    if (!latest)
      return latest.takeError();
    const std::shared_ptr<EventRecord> &record = *latest;
    if (!record)
      return invalid("an event that was never recorded has no {}", type);
    Error error = record->stream.progress.waitUntilIssued(record->ticket);
    if (!error && !record->canWaitOnDevice(event.device))
      error = record->wait();
    if (error || (error = record->getInheritedError()))
      return error;
    return ask(event.device, type, record->getEvent().get());
  });
}

Expected<NativeMemory> getNativeMemory(const Endpoint &range, std::size_t elementBytes,
                                       const char *type) noexcept {
  const auto askHandle = [&](const Allocation &memory) {
    return memory.handle ? ask(*memory.device, type, memory.handle) : nullptr;
  };
  return guard([&] { return expose(range, elementBytes, type, askHandle); });
}

Expected<void *> getDeviceAddress(AllocationHeader *header, const Extent &extent,
                                  std::size_t elementBytes) noexcept {
  constexpr std::string_view operation = "getDevicePointer";
  const auto askAddress = [&](const Allocation &memory) -> Expected<void *> {
    const DriverDevice &device = *memory.device;
    std::uint64_t address = 0;
    Error error = device.require(Capability::DevicePointers, operation);
    if (!error && memory.handle)
      error = device.call(operation, device.api.memory.getAddress, memory.getMemory(), &address);
    return error ? error : Expected<void *>(reinterpret_cast<void *>(address));
  };
  const Expected<NativeMemory> native = guard([&] {
    return expose({Place::Device, header, extent}, elementBytes, operation, askAddress);
  });
  if (!native)
    return native.takeError();
  return static_cast<std::byte *>(native->handle) + native->byteOffset;
}

Expected<Stream> wrapNativeStream(const Device &handle, const char *type, void *native) noexcept {
  return with(handle, type, [&](DeviceImpl &device) -> Expected<Stream> {
    const Expected<void *> stream = wrap(device, type, native, 0);
    if (!stream)
      return stream.takeError();
    return device.streams.open(static_cast<SeStream *>(*stream), /*foreign=*/true);
  });
}

Expected<AllocationRef> wrapNativeMemory(const Device &handle, const char *type, void *native,
                                         std::size_t count, std::size_t elementBytes,
                                         std::shared_ptr<const void> owner) noexcept {
  // The caller is the likeliest to have the code of the owner's deleter.
  const void *const ownerCode = owner ? __builtin_return_address(0) : nullptr;
  return with(handle, "wrapMemory", [&](DeviceImpl &device) -> Expected<AllocationRef> {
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
    AllocationRef allocation = adoptMemory(device, memory, bytes, wrapping, ownerCode);
    // A borrower's drop waits, and must not wait for streams that never heard of the memory.
    Allocation::from(allocation.get())->borrowed = borrowed;
    Allocation::from(allocation.get())->exposed = !borrowed;
    return allocation;
  });
}

} // namespace streamexecutor::detail
