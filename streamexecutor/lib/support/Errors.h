/// \file
/// Making errors, and keeping exceptions inside the library.
#pragma once

#include <streamexecutor/Error.h>

#include <fmt/format.h>

#include <atomic>
#include <exception>
#include <string_view>

namespace streamexecutor::detail {

/// fmt 9 has only the conversion, which fmt 12 deprecates.
constexpr fmt::string_view getFormatText(const auto &format) noexcept {
#if FMT_VERSION >= 100000
  return format.get();
#else
  return format;
#endif
}

Error formatError(ErrorCode code, fmt::string_view format, fmt::format_args arguments) noexcept;

template <typename... Arguments>
[[gnu::cold]] Error fail(ErrorCode code, fmt::format_string<const Arguments &...> format,
                         const Arguments &...arguments) noexcept {
  return formatError(code, getFormatText(format), fmt::make_format_args(arguments...));
}

template <typename... Arguments>
[[gnu::cold]] Error invalid(fmt::format_string<const Arguments &...> format,
                            const Arguments &...arguments) noexcept {
  return formatError(ErrorCode::InvalidArgument, getFormatText(format),
                     fmt::make_format_args(arguments...));
}

/// The same failure with "context: " before its message.
Error addContext(std::string_view context, const Error &error) noexcept;

/// An equal error that owes nothing to its maker, which may be a library that is later unloaded.
Error copyError(const Error &error) noexcept;

/// The error for a default-constructed or moved-from handle: emptyHandle("createStream", "Device").
Error emptyHandle(std::string_view operation, std::string_view type) noexcept;

/// The exception that is being handled.
Error currentException() noexcept;

/// Runs `body`, which returns an Error or an Expected, and turns an exception into its failure.
template <typename Body> auto guard(Body &&body) noexcept -> decltype(body()) {
  try {
    return body();
  } catch (...) {
    return currentException();
  }
}

inline constexpr std::size_t reserveBytes = std::size_t{64} << 10;
inline std::atomic<void *> reserve{std::malloc(reserveBytes)};

/// Runs the bookkeeping of a drop, which has nobody to report a failure to. If the heap is full, it
/// frees some memory that was set aside for this, and tries once more. False if that fails too.
template <typename Body> bool runWithReserve(Body &&body) noexcept {
  for (int attempt = 0; attempt < 2; ++attempt) {
    try {
      body();
      if (!reserve.load(std::memory_order_relaxed))
        std::free(reserve.exchange(std::malloc(reserveBytes)));
      return true;
    } catch (const std::exception &) {
      std::free(reserve.exchange(nullptr));
    }
  }
  return false;
}

} // namespace streamexecutor::detail
