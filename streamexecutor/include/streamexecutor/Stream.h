/// \file
/// A queue of work that a device runs in order.
///
///     stream.thenCopyH2D(values, x).thenLaunchFor(n, scale, 2.0f, x, n).thenCopyD2H(x, values);
///     if (se::Error error = stream.blockHostUntilDone())
///       ...
///
/// Each `then` call queues work and returns without waiting for the device, unless the queue is
/// full. It reports nothing itself: the stream keeps its first error, and skips later work until
/// reset(). Device.h explains host and device ranges.
#pragma once

#include <streamexecutor/Event.h>
#include <streamexecutor/Graph.h>
#include <streamexecutor/Kernel.h>
#include <streamexecutor/detail/Callback.h>
#include <streamexecutor/detail/CopyRequest.h>
#include <streamexecutor/detail/LaunchArguments.h>

#include <memory>

namespace streamexecutor {
class Device;
namespace detail {
class StreamImpl;

template <typename T>
Expected<GlobalDeviceMemory<T>> wrapMemory(Expected<AllocationRef> &&allocation,
                                           std::size_t count) noexcept {
  static_assert(std::is_trivially_copyable_v<T>, "elements must be trivially copyable");
  static_assert(alignof(T) <= 256, "device memory is aligned to 256 bytes");
  if (!allocation)
    return allocation.takeError();
  return Access::make<GlobalDeviceMemory<T>>(std::move(*allocation), count);
}

/// A launch's shape: a block and a grid, or else only a number of threads.
struct LaunchShape {
  const BlockDimensions *block;
  const GridDimensions *grid;
  std::uint64_t threads;
};
} // namespace detail

/// A shared handle to a queue of work, safe to use from several threads. Dropping the last one does
/// not wait, and queued work still completes.
class SE_API Stream {
public:
  Stream() noexcept = default;
  /// False for an empty handle: one that is default-constructed or moved from.
  explicit operator bool() const noexcept { return impl_ != nullptr; }
  /// Whether both name the same stream.
  bool operator==(const Stream &) const noexcept = default;

  /// Runs `kernel` on `grid` blocks of `block` threads. The arguments have been copied when this
  /// returns. Memory may be given as a slice, or as `nullptr`. Any integer is taken for a number,
  /// and is an error if its value does not fit exactly; other mismatches do not compile.
  template <typename... P, typename... A>
  Stream &thenLaunch(BlockDimensions block, GridDimensions grid, const Kernel<P...> &kernel,
                     const A &...arguments) {
    return checkAndLaunch({&block, &grid, 0}, kernel, arguments...);
  }
  /// Runs at least `count` threads in one dimension. The kernel must ignore those past its data.
  template <typename... P, typename... A>
  Stream &thenLaunchFor(std::uint64_t count, const Kernel<P...> &kernel, const A &...arguments) {
    return checkAndLaunch({nullptr, nullptr, count}, kernel, arguments...);
  }

  /// \name Copies
  /// `amount` is a count or a CopyRegion. Without one, the sizes must be equal.
  /// @{

  /// Registered memory is read in stream order. Any other source has been read when this returns,
  /// which a large copy may wait for, unless an earlier copy on this stream is still to write it:
  /// then it too is read in stream order.
  template <typename T = void, typename From, typename To, detail::Amount... A>
  Stream &thenCopyH2D(From &&source, To &&destination, const A &...amount) {
    return withRange(destination, false, [&](const auto &to) {
      copy(detail::makeCopyRequest<detail::Direction::H2D, T>(source, to, amount...));
    });
  }
  /// The destination is complete before any later callback, event or wait, and must live until
  /// then.
  template <typename T = void, typename From, typename To, detail::Amount... A>
  Stream &thenCopyD2H(From &&source, To &&destination, const A &...amount) {
    return withRange(source, true, [&](const auto &from) {
      copy(detail::makeCopyRequest<detail::Direction::D2H, T>(from, std::forward<To>(destination),
                                                              amount...));
    });
  }
  /// One side may be on any other device. The two must not overlap.
  template <typename T = void, typename From, typename To, detail::Amount... A>
  Stream &thenCopyD2D(From &&source, To &&destination, const A &...amount) {
    return withRange(source, true, [&](const auto &from) {
      withRange(destination, false, [&](const auto &to) {
        copy(detail::makeCopyRequest<detail::Direction::D2D, T>(from, to, amount...));
      });
    });
  }
  /// @}

  /// Sets every element of a device range to `value`.
  template <typename Range>
  Stream &thenFill(const Range &range, const typename detail::Passed<Range>::ElementTy &value) {
    return withRange(range, false, [&](const auto &target) {
      const auto endpoint = detail::toEndpoint(target);
      static_assert(endpoint.onDevice && !std::is_const_v<typename decltype(endpoint)::Element>,
                    "thenFill takes writable device memory");
      fill(endpoint, std::addressof(value), sizeof(value)); // NOLINT(*-sizeof-expression)
    });
  }

  /// Calls `function` on a thread of the library, after earlier work and before later work. An
  /// Error that it returns, or an exception, becomes the stream's. It may block, queue work and
  /// drop handles, but not wait for work that is behind it. If it is skipped, it is destroyed
  /// uncalled.
  template <typename Function> Stream &thenCallback(Function &&function) {
    return callback(detail::makeCallback(std::forward<Function>(function)));
  }

  /// Records `event`, which must be this device's, even if the stream has failed.
  Stream &thenRecordEvent(const Event &event) noexcept;
  /// Makes later work wait for the latest record of `event`, which may be any device's.
  Stream &thenWaitEvent(const Event &event) noexcept;
  /// Makes later work wait for all that `other`, of any device, has queued so far. As with an
  /// event, its error becomes this stream's.
  Stream &thenWaitFor(const Stream &other) noexcept;
  /// Replays `graph`, which must be this device's, as it is now: a later update does not affect
  /// this replay.
  Stream &thenLaunchGraph(const Graph &graph) noexcept;

  /// Uninitialised memory that is ready in this stream's order, so a block that this stream has
  /// just finished with is reused without a wait. Another stream that names it waits as needed.
  template <typename T> Expected<GlobalDeviceMemory<T>> allocate(std::size_t count) const noexcept {
    return detail::wrapMemory<T>(allocateBytes(count, sizeof(T)), count);
  }

  /// Hands all queued work to the driver, so that a wait made in the vendor's API covers it. It may
  /// wait for a large copy of plain host memory, but never for a callback: work that is behind one
  /// stays there. Gives the first error known so far.
  Error flush() const noexcept;
  /// Waits for all work queued so far, and returns the stream's error.
  Error blockHostUntilDone() const noexcept;
  /// The same, but gives TimedOut if the work is not done in time. The work goes on, and the stream
  /// does not fail.
  template <typename Rep, typename Period>
  Error blockHostUntilDone(std::chrono::duration<Rep, Period> timeout) const noexcept {
    return blockFor(detail::toTimeout(timeout));
  }
  /// Whether there is nothing left to wait for, with or without an error. Does not wait.
  bool isDone() const noexcept;
  /// Whether all work queued so far is done, or the stream's error. Does not wait.
  Expected<bool> query() const noexcept;
  /// The first error known so far. Does not wait.
  Error getStatus() const noexcept;
  /// Whether no error is known so far. Does not wait.
  bool isOK() const noexcept { return !getStatus(); }
  /// Fails the stream at this point, unless `error` is a success.
  Stream &setError(const Error &error) noexcept;
  /// Waits for all work, then returns the error and clears it.
  Error reset() const noexcept;
  /// The device that runs it, which is empty for an empty handle. Include Device.h to call this.
  Device getDevice() const noexcept;

  /// \name On the stream that Device::createGraph gives
  /// @{

  /// Whether work is recorded instead of run.
  bool isRecording() const noexcept;
  /// A branch that starts here, and may overlap what this stream records next. A stream that is not
  /// recording fails, and gives an empty handle.
  Stream fork() noexcept;
  /// Makes later work wait for `branch`, and ends it.
  Stream &thenJoin(const Stream &branch) noexcept;
  /// Keeps alive a device range that kernels reach only through its address.
  template <typename Range> Stream &retain(const Range &range) {
    return withRange(range, false, [&](const auto &kept) {
      static_assert(decltype(detail::toEndpoint(kept))::onDevice, "retain takes device memory");
      retainEndpoint(detail::toEndpoint(kept));
    });
  }
  /// @}

private:
  friend struct detail::Access;
  explicit Stream(std::shared_ptr<detail::StreamImpl> impl) noexcept : impl_(std::move(impl)) {}

  template <typename Range, typename Use>
  Stream &withRange(const Range &range, bool readOnly, Use use) {
    const detail::Prepared<Range> prepared({*this, nullptr, readOnly}, range);
    if (const Error error = prepared.getError())
      return setError(error);
    use(prepared.get());
    return *this;
  }

  template <typename... P, typename... A>
  Stream &checkAndLaunch(const detail::LaunchShape &shape, const Kernel<P...> &kernel,
                         const A &...arguments) {
    using namespace detail;
    if constexpr (sizeof...(P) != sizeof...(A)) {
      static_assert(alwaysFalse<P...>, "thenLaunch: the number of arguments is not the kernel's");
    } else if constexpr (!argumentsFit<std::index_sequence_for<P...>, Kernel<P...>, A...>) {
    } else if constexpr ((Hooked<A> || ...)) {
      const auto use = [&](const Prepared<A> &...prepared) {
        Error error;
        if (((error = prepared.getError()) || ...))
          setError(error);
        else
          this->convertAndLaunch(shape, kernel, prepared.get()...);
      };
      withPrepared<Parameter<P>...>(*this, kernel, std::index_sequence_for<P...>(), use,
                                    arguments...);
    } else {
      convertAndLaunch(shape, kernel, arguments...);
    }
    return *this;
  }

  template <typename... P, typename... A>
  void convertAndLaunch(const detail::LaunchShape &shape, const Kernel<P...> &kernel,
                        const A &...arguments) noexcept {
    using namespace detail;
    ArgumentFault fault;
    std::size_t position = 0;
    const bool isRefused = ((++position, findFault<Parameter<P>>(arguments, fault)) || ...);
    [&]<typename... C>(const C &...converted) {
      const PackedKernelArgumentArray<C...> pack(converted...);
      const ArgumentParts<C...> parts(converted...);
      if (isRefused) [[unlikely]]
        this->refuseLaunch(kernel, position, ArgumentFault(fault), pack, parts.get());
      else if (parts.get())
        this->launch(shape, kernel, pack, parts.get());
      else
        this->launch(shape, kernel, pack);
    }(convert<Parameter<P>>(arguments)...);
  }

  template <typename P, typename A> decltype(auto) convert(const A &argument) const noexcept {
    if constexpr (std::is_null_pointer_v<A> && detail::MemoryObject<P>)
      return detail::WholeMemory<std::byte>{getNullMemory(), {}};
    else
      return detail::convertArgument<P>(argument);
  }

  void launch(const detail::LaunchShape &shape, const KernelBase &kernel,
              const PackedKernelArgumentArrayBase &arguments) noexcept;
  /// With slices among the arguments, `parts` has the bytes that each names.
  void launch(const detail::LaunchShape &shape, const KernelBase &kernel,
              const PackedKernelArgumentArrayBase &arguments,
              const detail::ArgumentPart *parts) noexcept;
  void refuseLaunch(const KernelBase &kernel, std::size_t position,
                    const detail::ArgumentFault &fault,
                    const PackedKernelArgumentArrayBase &arguments,
                    const detail::ArgumentPart *parts) noexcept;
  // Programs that were built with earlier headers call this.
  void refuseLaunch(const KernelBase &kernel, std::size_t position,
                    const detail::ArgumentFault &fault) noexcept;
  const detail::AllocationHeader *getNullMemory() const noexcept;
  Error blockFor(std::chrono::nanoseconds timeout) const noexcept;
  void copy(const detail::CopyRequest &request) noexcept;
  void fill(const detail::Endpoint &range, const void *value, std::size_t valueBytes) noexcept;
  Stream &callback(std::unique_ptr<detail::Callback> function) noexcept;
  void retainEndpoint(const detail::Endpoint &range) noexcept;
  Expected<detail::AllocationRef> allocateBytes(std::size_t count,
                                                std::size_t elementBytes) const noexcept;

  std::shared_ptr<detail::StreamImpl> impl_;
};

} // namespace streamexecutor
