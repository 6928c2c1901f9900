/// \file
/// One processor with its memory: the maker of streams, events, memory, kernels and graphs. What a
/// device makes belongs to it, and using that on another device is an error.
///
/// A "host range" is a contiguous range such as a vector, array or span, registered memory or a
/// slice of it, or a pointer when a count follows. A "device range" is memory, a slice or an array.
/// Counts are in elements, whose type is deduced and may also be given.
#pragma once

#include <streamexecutor/DeviceInfo.h>
#include <streamexecutor/Event.h>
#include <streamexecutor/Graph.h>
#include <streamexecutor/Kernel.h>
#include <streamexecutor/Stream.h>
#include <streamexecutor/detail/CopyRequest.h>

#include <initializer_list>
#include <span>

namespace streamexecutor {
class Module;
class MultiKernelLoaderSpec;
class Object;
class Source;
namespace detail {
class DeviceImpl;

/// A synchronous copy waits for all work on its memory, so it needs no hooks: only the slice.
template <typename Range> decltype(auto) withoutHooks(Range &&range) {
  if constexpr (Hooked<std::remove_cvref_t<Range>>)
    return range.asSlice();
  else
    return std::forward<Range>(range);
}
} // namespace detail

/// Whether a stream may hold small launches back for some microseconds, to give the driver many at
/// once. Results, order and the library's own waits are the same either way. Only CUDA batches.
enum class Batching {
  Auto, ///< While the program shows no sign of calling CUDA itself. SE_BATCH can override this.
  On,   ///< Even if it does. Call Stream::flush before a wait such as cudaDeviceSynchronize.
  Off,  ///< Each launch goes to the driver before thenLaunch returns, unless a callback is ahead.
};

/// How Device::createStream makes a stream.
struct [[gnu::abi_tag("v2")]] StreamOptions {
  /// From 0 up to the device's maxStreamPriority. Work with a higher one is started first.
  unsigned priority = 0;
  /// A stream whose native handle has been taken never batches, nor does any under SE_TRACE or
  /// SE_DEBUG.
  Batching batching = Batching::Auto;
};

/// A handle that costs a pointer, safe to use from several threads. The device behind it lives
/// until the process ends. On an empty handle, each call that can fail gives InvalidArgument.
class SE_API Device {
public:
  Device() noexcept = default;
  /// False for an empty handle: one that is default-constructed.
  explicit operator bool() const noexcept { return impl_ != nullptr; }
  /// Whether both name the same device.
  bool operator==(const Device &) const noexcept = default;

  /// The product's name. Empty for an empty handle.
  const std::string &getName() const noexcept { return getInfo().name; }
  /// Its limits and capabilities, which live until the process ends. Defaults for an empty handle.
  const DeviceInfo &getInfo() const noexcept;
  /// The totals so far. Does not wait. All zero for an empty handle.
  DeviceStats getStats() const noexcept;

  /// A stream that is ordered against no other. A priority is Unsupported without that capability,
  /// and InvalidArgument past the highest.
  Expected<Stream> createStream(const StreamOptions &options = {}) const noexcept;
  /// An event for this device's streams to record.
  Expected<Event> createEvent() const noexcept;

  /// Loads the best code in `spec` for this device, compiling it if need be. The spec may then be
  /// dropped. NotFound if it has no code for the device, and SignatureMismatch if KernelT's
  /// parameters are not the code's.
  template <typename KernelT>
  Expected<KernelT> createKernel(const MultiKernelLoaderSpec &spec) const noexcept {
    return detail::wrapKernel<KernelT>(
        loadKernel(spec, detail::KernelSignature<KernelT>::parameters));
  }

  /// Compiles source, or takes the result from the disk cache, and loads it. CompileFailed has the
  /// log. Unsupported if the device does not take the language.
  Expected<Module> compile(const Source &source) const noexcept;
  /// As compile, for source that may use, or be used by, other objects. Unsupported without
  /// Capability::Link.
  Expected<Object> compileObject(const Source &source) const noexcept;
  /// A new module of this device's objects, which may be dropped or linked again. An undefined or
  /// duplicate symbol is CompileFailed.
  Expected<Module> link(std::span<const Object> objects) const noexcept;
  /// The same for a braced list.
  Expected<Module> link(std::initializer_list<Object> objects) const noexcept;

  /// Calls `record`, before it returns, with a stream whose work is recorded instead of run. An
  /// error on that stream is the result.
  Expected<Graph> createGraph(const std::function<void(Stream &)> &record) const noexcept;

  /// Uninitialised memory, ready on every stream. When the device is full this waits for dropped
  /// memory and empties the pool before it reports OutOfMemory.
  template <typename T>
  Expected<GlobalDeviceMemory<T>> allocateDeviceMemory(std::size_t count) const noexcept {
    return detail::wrapMemory<T>(allocateBytes(count, sizeof(T)), count);
  }
  /// Waits for dropped memory that is still in use, and gives all that the pool holds back to the
  /// driver. Memory that is waiting behind a callback stays.
  Error trimMemory() const noexcept;

  /// Uninitialised host memory, pinned where the platform can, or OutOfMemory.
  template <typename T>
  Expected<RegisteredHostMemory<T>> allocateHostMemory(std::size_t count) const noexcept {
    return wrapHostMemory<T>(allocateHostBytes(count, sizeof(T)), count);
  }
  /// Registers a host range, and gives an Expected RegisteredHostMemory. The range stays yours, and
  /// must outlive the result. It is an error if it overlaps another registration of this platform.
  template <typename T = void, detail::PlainRange Range>
  auto registerHostMemory(Range &&range) const noexcept {
    static_assert(detail::BorrowedRange<Range>, "a temporary container cannot be registered");
    using Element = typename decltype(detail::toEndpoint(range))::Element;
    return registerHostMemory<std::conditional_t<std::is_void_v<T>, Element, T>>(
        std::ranges::data(range), std::ranges::size(range));
  }
  /// The same for `count` elements at `pointer`.
  template <typename T>
  Expected<RegisteredHostMemory<T>> registerHostMemory(T *pointer,
                                                       std::size_t count) const noexcept {
    return wrapHostMemory<T>(registerBytes(pointer, count, sizeof(T)), count);
  }

  /// \name Synchronous copies
  /// Each waits for queued work that names its device memory, and has landed when it returns.
  /// `amount` is a count or a CopyRegion. Without one, the sizes must be equal. A range that does
  /// not fit gives InvalidArgument, and nothing is copied.
  /// @{

  /// From a host range to a range of this device.
  template <typename T = void, typename From, typename To, detail::Amount... A>
  Error synchronousCopyH2D(From &&source, To &&destination, const A &...amount) const {
    return copy(detail::makeCopyRequest<detail::Direction::H2D, T>(
        source, detail::withoutHooks(destination), amount...));
  }
  /// From a range of this device to a host range.
  template <typename T = void, typename From, typename To, detail::Amount... A>
  Error synchronousCopyD2H(From &&source, To &&destination, const A &...amount) const {
    return copy(detail::makeCopyRequest<detail::Direction::D2H, T>(
        detail::withoutHooks(source), std::forward<To>(destination), amount...));
  }
  /// Between device ranges, which must not overlap. One of them may be on any other device.
  template <typename T = void, typename From, typename To, detail::Amount... A>
  Error synchronousCopyD2D(From &&source, To &&destination, const A &...amount) const {
    return copy(detail::makeCopyRequest<detail::Direction::D2D, T>(
        detail::withoutHooks(source), detail::withoutHooks(destination), amount...));
  }
  /// @}

private:
  friend struct detail::Access;
  using Registration = std::shared_ptr<detail::RegistrationHeader>;
  explicit Device(detail::DeviceImpl *impl) noexcept : impl_(impl) {}

  template <typename T>
  static Expected<RegisteredHostMemory<T>> wrapHostMemory(Expected<Registration> registration,
                                                          std::size_t count) noexcept {
    static_assert(std::is_trivially_copyable_v<T>, "elements must be trivially copyable");
    if (!registration)
      return registration.takeError();
    return detail::Access::make<RegisteredHostMemory<T>>(std::move(*registration), count);
  }

  Expected<std::shared_ptr<const detail::KernelImpl>>
  loadKernel(const MultiKernelLoaderSpec &spec,
             std::span<const detail::ParameterInfo> parameters) const noexcept;
  Expected<detail::AllocationRef> allocateBytes(std::size_t count,
                                                std::size_t elementBytes) const noexcept;
  Expected<Registration> allocateHostBytes(std::size_t count,
                                           std::size_t elementBytes) const noexcept;
  Expected<Registration> registerBytes(const void *pointer, std::size_t count,
                                       std::size_t elementBytes) const noexcept;
  Error copy(const detail::CopyRequest &request) const noexcept;

  detail::DeviceImpl *impl_ = nullptr;
};

} // namespace streamexecutor
