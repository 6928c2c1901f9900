/// \file
/// What the algorithms of this folder share: checking their arrays, and choosing a step's instance.
#pragma once

#include "array/sort/Step.h"
#include "support/Errors.h"

#include <streamexecutor/array/detail/SortCalls.h>

namespace streamexecutor::detail::steps {

/// Checks the arrays, and then gives what `run(stream)` does, or else that stream's error.
template <typename Run>
auto runChecked(const ArrayWork &work, Run run) noexcept
    -> decltype(run(std::declval<Stream &>())) {
  using Result = decltype(run(std::declval<Stream &>()));
  Error error = work.check();
  const ArrayView *const leader = work.findLeader();
  if (!error) {
    Result result = guard([&] { return run(leader->stream); });
    if constexpr (std::is_same_v<Result, Error>)
      error = result;
    else
      error = result.takeError();
    if (!error && !(error = leader->stream.getStatus()))
      return result;
  }
  // A graph that lacks one of its steps must not be made.
  if (leader && leader->stream.isRecording())
    work.report(error);
  return error;
}

/// Collects the kernels and temporary arrays of an algorithm before it launches anything, so that a
/// failure leaves the caller's arrays as they were.
class Resources {
public:
  Resources(std::string_view operation, const Stream &stream) noexcept
      : operation_(operation), stream_(stream), device_(stream.getDevice()) {}

  const DeviceInfo &getInfo() const noexcept { return device_.getInfo(); }
  /// These two give null once anything has failed.
  const StepKernel *load(const Step *step, GpuShape shape = {}) noexcept {
    return error_ ? nullptr : keep(StepKernel::get(step, device_, shape));
  }
  ArrayRef allocate(u64 count, std::size_t elementBytes) noexcept {
    return error_ ? nullptr : keep(allocateArray(stream_, count, elementBytes));
  }
  void check(const Error &error) noexcept {
    if (error)
      error_ = addContext(operation_, error);
  }
  const Error &getError() const noexcept { return error_; }

private:
  template <typename T> T keep(Expected<T> result) noexcept {
    if (result)
      return std::move(*result);
    check(result.takeError());
    return nullptr;
  }

  std::string_view operation_;
  const Stream &stream_;
  const Device device_;
  Error error_;
};

/// These call `choose` with a value of the type that steps take for it.
/// @{
// NOLINTBEGIN(bugprone-branch-clone): the branches differ in their types.
template <typename Choose> const Step *withWord(std::size_t bytes, Choose choose) {
  if (bytes <= 2)
    return bytes == 1 ? choose(u8()) : choose(u16());
  return bytes == 4 ? choose(u32()) : choose(u64());
}

inline bool isFloating(NumberType type) noexcept {
  return type.kind == NumberType::Float || type.kind == NumberType::Half ||
         type.kind == NumberType::BFloat;
}

template <typename Choose> const Step *withKey(NumberType type, Choose choose) {
  if (!isFloating(type))
    return withWord(type.bytes, choose);
  if (type.bytes == 2)
    return choose(FloatKey<u16>());
  return type.bytes == 4 ? choose(FloatKey<u32>()) : choose(FloatKey<u64>());
}

/// Not for the 16-bit floats.
template <typename Choose> const Step *withNumber(NumberType type, Choose choose) {
  if (type.kind == NumberType::Float)
    return type.bytes == 4 ? choose(float()) : choose(double());
  if (type.kind != NumberType::Signed)
    return withWord(type.bytes, choose);
  return withWord(type.bytes, [&]<typename T>(T) { return choose(std::make_signed_t<T>()); });
}
// NOLINTEND(bugprone-branch-clone)
/// @}

inline KeyOrder getKeyOrder(NumberType type, Order order = Order::Ascending) noexcept {
  const u64 sign = type.kind == NumberType::Signed ? u64{1} << (8 * type.bytes - 1) : 0;
  const u64 infinity = type.kind == NumberType::Half     ? 0x7c00
                       : type.kind == NumberType::BFloat ? 0x7f80
                       : type.bytes == 4                 ? 0x7f800000
                                                         : 0x7ff0000000000000;
  return {order == Order::Descending ? ~sign : sign, infinity};
}

/// Steps move an element of any type as words of this size.
inline std::size_t getWordBytes(std::size_t alignment) noexcept {
  return std::min(alignment, sizeof(u64));
}

inline Error checkDoubles(std::string_view operation, const DeviceInfo &device, NumberType type) {
  if (type.kind == NumberType::Float && type.bytes == 8 && !device.has(Capability::DoublePrecision))
    return fail(ErrorCode::Unsupported, "{} on {}: it computes in double, which this device lacks",
                operation, device.id);
  return Error::success();
}

} // namespace streamexecutor::detail::steps
