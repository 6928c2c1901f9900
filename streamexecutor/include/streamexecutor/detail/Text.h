#pragma once

#include <concepts>
#include <string_view>

namespace streamexecutor::detail {

/// A string parameter. Unlike std::string_view, it takes a null pointer, as no text.
struct Text : std::string_view {
  Text(const char *text) noexcept : std::string_view(text ? text : "") {}
  template <typename String>
  requires(std::is_class_v<String> &&std::convertible_to<const String &, std::string_view>)
      Text(const String &text)
  noexcept : std::string_view(text) {}
};

} // namespace streamexecutor::detail
