/// \file
/// A one-dimensional array on a device, bound to the stream that works on it.
///
/// It is a shared handle: a copy of it, or a slice, names the same elements, and the last owner
/// frees them. It is accepted wherever a device range or a memory argument is, on any stream, and
/// the library orders that work after earlier work on the same elements.
#pragma once

#include <streamexecutor/array/ArrayExpression.h>

#include <bit>
#include <initializer_list>
#include <vector>

namespace streamexecutor {

/// A shared handle to elements of any trivially copyable type. Expressions take the integer types,
/// float, double, half and bfloat16.
template <typename T> class DeviceArray {
  static_assert(std::is_trivially_copyable_v<T> && !std::is_const_v<T>,
                "elements must be trivially copyable, and not const");
  static_assert(alignof(T) <= 256, "device memory is aligned to 256 bytes");

public:
  using ElementTy = T;

  DeviceArray() noexcept = default;
  DeviceArray(const DeviceArray &) noexcept = default;
  DeviceArray(DeviceArray &&) noexcept = default;
  /// Rebinds the handle. To write the elements, use assign.
  DeviceArray &operator=(const DeviceArray &) &noexcept = default;
  DeviceArray &operator=(DeviceArray &&) &noexcept = default;

  /// Queues `expression` as one kernel on its first array's stream. An error lands on that stream,
  /// and again wherever this array is used.
  template <typename Node>
  DeviceArray(const ArrayExpression<Node> &expression) noexcept
      requires(detail::Number<T> &&Node::counts.hasElements)
      : impl_(detail::evaluate<T>(expression)) {}

  /// Uninitialised elements on the stream's device, or OutOfMemory. Like the other makers, it binds
  /// the array to `stream`.
  static Expected<DeviceArray> empty(const Stream &stream, std::size_t count) noexcept {
    return detail::wrapArray<DeviceArray>(detail::allocateArray(stream, count, sizeof(T)));
  }
  /// Elements whose bytes are all zero.
  static Expected<DeviceArray> zeros(const Stream &stream, std::size_t count) noexcept {
    return detail::wrapArray<DeviceArray>(detail::allocateZeros(stream, count, sizeof(T)));
  }
  /// Queues a copy of a host range, which is read as Stream::thenCopyH2D reads it.
  template <typename Range = std::initializer_list<T>>
  static Expected<DeviceArray> fromHost(Stream stream, const Range &range) noexcept {
    static_assert(!detail::PlainPointer<Range>, "fromHost takes a pointer with a count");
    Expected<DeviceArray> array = empty(stream, detail::toEndpoint(range).extent.getCount());
    if (array)
      if (Error error = stream.thenCopyH2D(range, *array).getStatus())
        return error;
    return array;
  }
  /// The same for `count` elements at `first`.
  static Expected<DeviceArray> fromHost(const Stream &stream, const T *first,
                                        std::size_t count) noexcept {
    return fromHost(stream, std::span(first, count));
  }
  /// Takes over memory of the stream's device, with no copy. Work that is already queued on it must
  /// be on `stream`, or done.
  static Expected<DeviceArray> fromMemory(const Stream &stream,
                                          GlobalDeviceMemory<T> memory) noexcept {
    return detail::wrapArray<DeviceArray>(detail::adoptArray(stream, memory, sizeof(T), nullptr));
  }

  /// The number of elements. Zero for an empty handle, or a slice that is out of range.
  std::size_t size() const noexcept { return impl_ ? impl_->extent.getCount() : 0; }
  /// The stream that it is bound to.
  Stream getStream() const noexcept { return impl_ ? impl_->stream : Stream(); }

  /// `take` elements, after the first `drop`. One that is out of range is an error where it is
  /// used.
  DeviceArray slice(std::size_t drop, std::size_t take) const noexcept {
    return DeviceArray(impl_ ? detail::sliceArray(impl_, impl_->extent.slice(drop, take)) : impl_);
  }
  /// Without the first `drop` elements.
  DeviceArray slice(std::size_t drop) const noexcept {
    return slice(drop, drop < size() ? size() - drop : 0);
  }
  /// The bare memory. Work that names it is not ordered against other streams.
  GlobalDeviceMemorySlice<T> asSlice() const noexcept { return detail::toSlice<T>(impl_); }

  /// Waits for the stream, and gives the elements or the stream's error.
  Expected<std::vector<T>> toHost() const noexcept {
    using Stored = std::conditional_t<std::is_same_v<T, bool>, unsigned char, T>;
    try {
      std::vector<Stored> values = makeVector<Stored>(size());
      if (Error error = detail::readArray(impl_, values.data()))
        return error;
      if constexpr (std::is_same_v<T, bool>)
        return std::vector<bool>(values.begin(), values.end());
      else
        return values;
    } catch (const std::bad_alloc &) {
      return make_error(ErrorCode::OutOfMemory, "toHost: there is no room for the elements");
    }
  }
  /// Waits for the stream, and gives one element or the stream's error. InvalidArgument if there is
  /// no such element.
  Expected<T> at(std::size_t index) const noexcept { return detail::readValue<T>(impl_, index); }
  /// A new array with the same values, on the same stream.
  Expected<DeviceArray> clone() const noexcept {
    return detail::wrapArray<DeviceArray>(detail::cloneArray(impl_));
  }
  /// On the same device, these very elements bound to `stream`, at no cost. On another, a copy.
  Expected<DeviceArray> to(const Stream &stream) const noexcept {
    return detail::wrapArray<DeviceArray>(detail::bindArray(impl_, stream));
  }

  /// Writes an array, an expression or one value into these elements, on this array's stream, where
  /// an error lands. Operands that overlap them are read as they were before.
  const DeviceArray &assign(const DeviceArray &source) const noexcept {
    detail::copyArray(source.impl_, impl_);
    return *this;
  }
  /// The same for an expression, a number, or an array of another type.
  template <detail::Operand X>
  const DeviceArray &assign(X &&source) const noexcept
      requires(detail::Number<T> && !std::is_same_v<std::remove_cvref_t<X>, DeviceArray>) {
    detail::assign<T>(impl_, std::forward<X>(source));
    return *this;
  }

private:
  friend struct detail::Access;
  explicit DeviceArray(detail::ArrayRef view) noexcept : impl_(std::move(view)) {}

  template <typename U> static std::vector<U> makeVector(std::size_t count) {
    if constexpr (std::is_default_constructible_v<U>)
      return std::vector<U>(count);
    else
      return std::vector<U>(count, std::bit_cast<U>(std::array<std::byte, sizeof(U)>{}));
  }

  detail::ArrayRef impl_;
};

/// Deduces the element type of an expression.
template <typename Node> DeviceArray(ArrayExpression<Node>) -> DeviceArray<typename Node::Type>;

/// \cond
template <typename T>
struct KernelArgumentTraits<DeviceArray<T>> : detail::ArrayArgument<DeviceArray<T>> {};

// In a Kernel's parameters, an array stands for device memory.
template <typename T> struct detail::ParameterFor<DeviceArray<T>> {
  using Type = GlobalDeviceMemory<T>;
};
/// \endcond

} // namespace streamexecutor
