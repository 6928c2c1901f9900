#pragma once

#include <compare>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

namespace streamexecutor::detail {

/// A 128-bit digest of a list of strings. Where one string ends is part of it.
struct Hash {
  std::uint64_t low = 0;
  std::uint64_t high = 0;
  auto operator<=>(const Hash &) const = default; // NOLINT(modernize-use-nullptr)

  /// The digest of this one's list followed by `parts`.
  Hash with(std::initializer_list<std::string_view> parts) const noexcept;
  /// The same, with `list` as one part.
  Hash withList(std::span<const std::string> list) const;
  /// 32 hexadecimal digits.
  std::string toString() const;
};

} // namespace streamexecutor::detail
