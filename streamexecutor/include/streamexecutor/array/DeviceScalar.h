/// \file
/// One number on a device, such as the result of sumAsync. An expression gives it to every element,
/// so the host need not wait for it:
///
///     se::DeviceScalar<float> length = sqrt(dotAsync(x, x));
///     x /= length;
///
/// It is a shared handle, ordered as an array is, and a kernel takes it as memory of one element.
#pragma once

#include <streamexecutor/array/ArrayExpression.h>

namespace streamexecutor {

/// A shared handle to one value on a device, bound to a stream. Expressions take one that is a
/// number. A struct comes from a ReductionKernel.
template <typename T> class DeviceScalar {
  static_assert(std::is_trivially_copyable_v<T> && !std::is_const_v<T>,
                "a DeviceScalar's value must be trivially copyable, and not const");

public:
  using ElementTy = T;

  DeviceScalar() noexcept = default;
  DeviceScalar(const DeviceScalar &) noexcept = default;
  DeviceScalar(DeviceScalar &&) noexcept = default;
  /// Rebinds the handle. To write the value, use assign.
  DeviceScalar &operator=(const DeviceScalar &) &noexcept = default;
  DeviceScalar &operator=(DeviceScalar &&) &noexcept = default;

  /// Queues an expression that has no arrays, on its first DeviceScalar's stream.
  template <typename Node>
  DeviceScalar(const ArrayExpression<Node> &expression) noexcept
      requires(detail::Number<T> && !Node::counts.hasElements)
      : impl_(detail::evaluate<T>(expression)) {}

  /// Allocates it on the stream's device, and queues the write of `value`. Does not wait.
  static Expected<DeviceScalar> fromHost(Stream stream, T value) noexcept {
    auto scalar = detail::wrapArray<DeviceScalar>(detail::allocateArray(stream, 1, sizeof(T)));
    if (scalar)
      if (Error error = stream.thenFill(*scalar, value).getStatus())
        return error;
    return scalar;
  }

  /// Waits for the stream, and gives the value or the stream's error.
  Expected<T> toHost() const noexcept { return detail::readValue<T>(impl_, 0); }

  /// The bare memory. Work that names it is not ordered against other streams.
  GlobalDeviceMemorySlice<T> asSlice() const noexcept { return detail::toSlice<T>(impl_); }
  /// On the same device, this very number bound to `stream`. On another, a copy.
  Expected<DeviceScalar> to(const Stream &stream) const noexcept {
    return detail::wrapArray<DeviceScalar>(detail::bindArray(impl_, stream));
  }
  /// Queues a write of a number, a DeviceScalar or an expression of those. An error lands on the
  /// stream.
  template <detail::Operand X> const DeviceScalar &assign(X &&source) const noexcept {
    static_assert(!detail::ArrayOperand<X>, "an array cannot be assigned to a DeviceScalar");
    detail::assign<T>(impl_, std::forward<X>(source));
    return *this;
  }

private:
  friend struct detail::Access;
  explicit DeviceScalar(detail::ArrayRef view) noexcept : impl_(std::move(view)) {}

  detail::ArrayRef impl_;
};

/// Deduces the type of an expression.
template <typename Node> DeviceScalar(ArrayExpression<Node>) -> DeviceScalar<typename Node::Type>;

/// \cond
template <typename T>
struct KernelArgumentTraits<DeviceScalar<T>> : detail::ArrayArgument<DeviceScalar<T>> {};
/// \endcond

} // namespace streamexecutor
