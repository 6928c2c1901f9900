/// \file
/// The untyped calls behind the interop headers. `type` is the vendor's name for a handle.
#pragma once

#include <streamexecutor/Device.h>

#include <memory>

namespace streamexecutor::detail {

SE_API Expected<void *> getNative(const Device &device, const char *type) noexcept;
SE_API Expected<void *> getNative(const Stream &stream, const char *type) noexcept;
SE_API Expected<void *> getNative(const Event &event, const char *type) noexcept;

struct NativeMemory {
  void *handle = nullptr;
  std::size_t byteOffset = 0;
};
SE_API Expected<NativeMemory> getNativeMemory(const Endpoint &range, std::size_t elementBytes,
                                              const char *type) noexcept;

SE_API Expected<Stream> wrapNativeStream(const Device &device, const char *type,
                                         void *native) noexcept;
SE_API Expected<AllocationRef> wrapNativeMemory(const Device &device, const char *type,
                                                void *native, std::size_t count,
                                                std::size_t elementBytes,
                                                std::shared_ptr<const void> owner) noexcept;

template <typename Handle> Expected<Handle> castNative(const Expected<void *> &native) noexcept {
  if (!native)
    return native.takeError();
  return static_cast<Handle>(*native);
}

template <typename Range>
Expected<NativeMemory> getNativeMemory(const Range &range, const char *type) {
  const auto &plain = withoutHooks(range);
  using Typed = decltype(toEndpoint(plain));
  static_assert(Typed::onDevice, "only device memory has a native handle");
  return getNativeMemory(toEndpoint(plain), sizeof(typename Typed::Element), type);
}

} // namespace streamexecutor::detail
