/// \file
/// A C++ type as data, to compare with what device code declares.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace streamexecutor::detail {

/// The values are those of the plugin ABI.
enum class TypeClass : std::uint8_t { Unknown, Void, Integer, Float, Struct, Pointer, Function };

struct TypeInfo {
  std::string_view name;
  std::size_t bytes;
  std::size_t alignment;
  TypeClass typeClass;
};

template <typename T> constexpr auto getTypeName() {
  const std::string_view text = __PRETTY_FUNCTION__;
  const std::size_t start = text.find("T = ") + 4;
  return text.substr(start, text.rfind(']') - start);
}

template <typename T> constexpr TypeInfo describeType() {
  if constexpr (std::is_void_v<T>) {
    return {"void", 0, 1, TypeClass::Void};
  } else {
    const TypeClass typeClass = std::is_integral_v<T> || std::is_enum_v<T> ? TypeClass::Integer
                                : std::is_floating_point_v<T>              ? TypeClass::Float
                                : std::is_pointer_v<T>                     ? TypeClass::Pointer
                                                                           : TypeClass::Struct;
    return {getTypeName<T>(), sizeof(T), alignof(T), typeClass}; // NOLINT(*-sizeof-expression)
  }
}

template <typename T> inline constexpr TypeInfo typeInfo = describeType<T>();

} // namespace streamexecutor::detail
