/// \file
/// How calls report failure. Nothing in the library throws: a call returns an Error, which is true
/// on failure, or an Expected, which is true when it holds a value.
///
///     auto memory = device.allocateDeviceMemory<float>(n);
///     if (!memory)
///       return memory.takeError();
///     if (se::Error error = device.synchronousCopyH2D(values, *memory))
///       return error;
///
/// This header needs no library, so plugins use it too.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <new>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace streamexecutor {

/// The kind of a failure. The values are those of the plugin ABI.
enum class ErrorCode {
  Success = 0,
  InvalidArgument,
  NotFound,
  Unavailable,
  Unsupported,
  OutOfMemory,
  CompileFailed,
  SignatureMismatch,
  DeviceFault,
  Internal,
};

/// Success, or a code with a message. Copies are cheap.
class [[nodiscard]] Error {
public:
  Error() noexcept = default;
  static Error success() noexcept { return {}; }

  /// True on failure.
  explicit operator bool() const noexcept { return code_ != ErrorCode::Success; }
  ErrorCode getCode() const noexcept { return code_; }
  /// Empty on success.
  std::string getMessage() const {
    if (message_)
      return *message_;
    return code_ == ErrorCode::OutOfMemory ? "out of host memory" : "";
  }

private:
  friend Error make_error(ErrorCode code, std::string_view message) noexcept;

  ErrorCode code_ = ErrorCode::Success;
  std::shared_ptr<const std::string> message_;
};

/// A failure. It becomes OutOfMemory if there is no room for the message.
inline Error make_error(ErrorCode code, std::string_view message) noexcept {
  Error error;
  try {
    error.message_ = std::make_shared<const std::string>(message);
    error.code_ = code == ErrorCode::Success ? ErrorCode::Internal : code;
  } catch (const std::bad_alloc &) {
    error.code_ = ErrorCode::OutOfMemory;
  }
  return error;
}

/// A failure with the code Internal.
inline Error make_error(std::string_view message) noexcept {
  return make_error(ErrorCode::Internal, message);
}

/// A value, or the Error that explains why there is none.
template <typename T> class [[nodiscard]] Expected {
public:
  template <typename U = T>
  requires(std::is_convertible_v<U &&, T> && !std::is_same_v<std::remove_cvref_t<U>, Error> &&
           !std::is_same_v<std::remove_cvref_t<U>, Expected>)
      Expected(U &&value) // NOLINT(bugprone-forwarding-reference-overload): constrained above.
      : value_(std::in_place, std::forward<U>(value)) {}
  Expected(Error error) noexcept
      : error_(error ? std::move(error) : make_error("an Expected was made from a success")) {}

  /// True when there is a value. Only then may `*` and `->` be used.
  explicit operator bool() const noexcept { return value_.has_value(); }
  T &operator*() & { return *value_; }
  const T &operator*() const & { return *value_; }
  T &&operator*() && { return std::move(*value_); }
  T *operator->() { return &*value_; }
  const T *operator->() const { return &*value_; }

  /// The failure, or success if there is a value.
  Error takeError() const noexcept { return error_; }

private:
  std::optional<T> value_;
  Error error_;
};

/// Ignores an error on purpose.
inline void consumeError(const Error &) noexcept {}

inline std::string consumeAndGetMessage(const Error &error) { return error.getMessage(); }

/// On failure, prints the message to standard error and aborts.
inline void dieIfError(const Error &error) {
  if (!error)
    return;
  std::fprintf(stderr, "StreamExecutor: %s\n", error.getMessage().c_str());
  std::abort();
}

/// The value. If there is none, prints the message to standard error and aborts.
template <typename T> T getOrDie(Expected<T> expected) {
  dieIfError(expected.takeError());
  return std::move(*expected);
}

} // namespace streamexecutor
