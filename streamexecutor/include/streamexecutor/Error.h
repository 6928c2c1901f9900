/// \file
/// How calls report failure. A call returns an Error, which is true on failure, or an Expected,
/// which is true when it holds a value.
///
///     auto memory = device.allocateDeviceMemory<float>(n);
///     if (!memory)
///       return memory.takeError();
///     if (se::Error error = device.synchronousCopyH2D(values, *memory))
///       return error;
///
/// No failure is thrown, except std::bad_alloc from a call that is not `noexcept` and builds a
/// plain value, such as a Source, a MultiKernelLoaderSpec or a copy of a message.
///
/// This header needs no library, so plugins use it too.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <iosfwd>
#include <memory>
#include <new>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace streamexecutor {

/// The kind of a failure. The values up to Internal are those of the plugin ABI.
enum class ErrorCode {
  Success = 0,
  InvalidArgument, ///< A mistake in the call, such as an empty handle or a range that does not fit.
  NotFound,        ///< No platform, file, kernel or other thing has that name.
  Unavailable,     ///< A driver or compiler is missing, or the process was forked.
  Unsupported,     ///< This device cannot do that.
  OutOfMemory,     ///< On the device or the host.
  CompileFailed,   ///< The message has the compiler's log.
  SignatureMismatch, ///< The host's types are not those of the device code.
  DeviceFault,       ///< Work failed while it ran.
  Internal,          ///< Anything else.
  TimedOut,          ///< A wait ran out of time. The work goes on.
};

/// Prints the enumerator's name, such as "NotFound".
template <typename Traits>
std::basic_ostream<char, Traits> &operator<<(std::basic_ostream<char, Traits> &out,
                                             ErrorCode code) {
  switch (code) {
  case ErrorCode::Success:
    return out << "Success";
  case ErrorCode::InvalidArgument:
    return out << "InvalidArgument";
  case ErrorCode::NotFound:
    return out << "NotFound";
  case ErrorCode::Unavailable:
    return out << "Unavailable";
  case ErrorCode::Unsupported:
    return out << "Unsupported";
  case ErrorCode::OutOfMemory:
    return out << "OutOfMemory";
  case ErrorCode::CompileFailed:
    return out << "CompileFailed";
  case ErrorCode::SignatureMismatch:
    return out << "SignatureMismatch";
  case ErrorCode::DeviceFault:
    return out << "DeviceFault";
  case ErrorCode::Internal:
    return out << "Internal";
  case ErrorCode::TimedOut:
    return out << "TimedOut";
  }
  return out << "ErrorCode " << static_cast<int>(code);
}

/// Success, or a code with a message. Copies are cheap.
class [[nodiscard]] Error {
public:
  Error() noexcept = default;
  /// No failure. A default-constructed Error is the same.
  static Error success() noexcept { return {}; }

  /// True on failure.
  explicit operator bool() const noexcept { return code_ != ErrorCode::Success; }
  /// ErrorCode::Success on success.
  ErrorCode getCode() const noexcept { return code_; }
  /// What failed and why, for people: the wording may change. Empty on success.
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

/// Prints the code and the message, as in "NotFound: no kernel is named 'k'", or else "Success".
template <typename Traits>
std::basic_ostream<char, Traits> &operator<<(std::basic_ostream<char, Traits> &out,
                                             const Error &error) {
  out << error.getCode();
  return error ? out << ": " << error.getMessage().c_str() : out;
}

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
  /// Holds a value.
  template <typename U = T>
  requires(std::is_convertible_v<U &&, T> && !std::is_same_v<std::remove_cvref_t<U>, Error> &&
           !std::is_same_v<std::remove_cvref_t<U>, Expected>)
      Expected(U &&value) // NOLINT(bugprone-forwarding-reference-overload): constrained above.
      : value_(std::in_place, std::forward<U>(value)) {}
  /// Holds a failure. A success becomes the failure Internal.
  Expected(Error error) noexcept
      : error_(error ? std::move(error) : make_error("an Expected was made from a success")) {}

  /// True when there is a value.
  explicit operator bool() const noexcept { return value_.has_value(); }

  /// \name The value
  /// @{

  /// Undefined unless there is one.
  T &operator*() & { return *value_; }
  const T &operator*() const & { return *value_; }
  T &&operator*() && { return std::move(*value_); }
  T *operator->() { return &*value_; }
  const T *operator->() const { return &*value_; }
  /// @}

  /// The failure, or success if there is a value. It may be called again.
  Error takeError() const noexcept { return error_; }

private:
  std::optional<T> value_;
  Error error_;
};

/// Ignores an error on purpose.
inline void consumeError(const Error &) noexcept {}

/// The same as Error::getMessage.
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
