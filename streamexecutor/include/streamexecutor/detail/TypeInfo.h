/// \file
/// A C++ type as data, to compare with what device code declares and to declare it there.
#pragma once

#include <streamexecutor/Half.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>

namespace streamexecutor {
template <typename Signature> class FunctionPointer;
}

namespace streamexecutor::detail {

/// The values are those of the plugin ABI.
enum class TypeClass : std::uint8_t { Unknown, Void, Integer, Float, Struct, Pointer, Function };

/// What more is known than a type's class.
enum class TypeForm : std::uint8_t { Plain, Signed, Bool, Char, Array, Vector, Half, BFloat };

struct TypeInfo;

struct FieldInfo {
  std::string_view name;
  std::size_t offset;
  const TypeInfo *type;
};

struct TypeInfo {
  std::string_view name;
  std::size_t bytes = 0;
  std::size_t alignment = 1;
  TypeClass typeClass = TypeClass::Unknown;
  TypeForm form = TypeForm::Plain;
  bool isEnum = false;
  bool isConst = false; ///< Of what a pointer points to.
  /// Of an array or vector; or what a pointer points to, if that is known.
  const TypeInfo *element = nullptr;
  /// Set for a struct that SE_STRUCT describes. A function, since a struct may point to itself.
  std::span<const FieldInfo> (*getFields)() = nullptr;
  /// A function value's result, then its parameters.
  std::span<const TypeInfo *const> (*getSignature)() = nullptr;
};

template <typename T> constexpr TypeInfo describeType();
template <typename T> inline constexpr TypeInfo typeInfo = describeType<T>();

/// SE_STRUCT specialises this.
template <typename T> struct StructDescription;
template <typename T>
concept Described = requires {
  typename StructDescription<T>::Type;
};

/// Specialised, with an `Element` and a `form`, for types that are a run of equal elements.
template <typename T> struct Sequence;
template <typename T, std::size_t N> struct Sequence<T[N]> {
  using Element = T;
  static constexpr TypeForm form = TypeForm::Array;
};
template <typename T, std::size_t N> struct Sequence<std::array<T, N>> : Sequence<T[N]> {};
template <typename T> struct Sequence<std::array<T, 0>> {};
template <typename T>
concept IsSequence = requires {
  typename Sequence<T>::Element;
};

/// A device function's result, then its parameters, in static storage.
using FunctionSignature = std::span<const TypeInfo *const>;

template <typename Signature> struct SignatureInfo;
template <typename Result, typename... P> struct SignatureInfo<Result(P...)> {
  /// A reference is passed as a pointer.
  template <typename T>
  using Passed =
      std::conditional_t<std::is_reference_v<T>, std::add_pointer_t<T>, std::remove_cv_t<T>>;

  static std::span<const TypeInfo *const> get() {
    static constexpr std::array types{&typeInfo<Passed<Result>>, &typeInfo<Passed<P>>...};
    return types;
  }
};

template <typename T> struct FunctionValue;
template <typename S> struct FunctionValue<FunctionPointer<S>> { using Signature = S; };
template <typename R, typename... P> struct FunctionValue<R (*)(P...)> {
  using Signature = R(P...);
};

template <typename T> constexpr auto getTypeName() {
  const std::string_view text = __PRETTY_FUNCTION__;
  const std::size_t start = text.find("T = ") + 4;
  return text.substr(start, text.rfind(']') - start);
}

/// Whether `Theirs` is CUDA's own type for one of ours, as float3 is for se::float3.
template <typename Ours, typename Theirs> constexpr bool isCudasTwin() {
  if constexpr (std::is_class_v<Ours> && std::is_class_v<Theirs>) {
    constexpr std::string_view scope = "streamexecutor::",
                               ours = getTypeName<std::remove_const_t<Ours>>();
    constexpr std::string_view theirs = getTypeName<std::remove_const_t<Theirs>>();
    constexpr std::string_view wanted = theirs == "__half"          ? "half"
                                        : theirs == "__nv_bfloat16" ? "bfloat16"
                                        : theirs == "dim3"          ? "uint3"
                                                                    : theirs;
    if constexpr (ours.starts_with(scope) && ours.ends_with(wanted) &&
                  ours.size() == scope.size() + wanted.size())
      return sizeof(Ours) == sizeof(Theirs) &&
             (wanted != theirs || IsSequence<std::remove_const_t<Ours>>);
  }
  return false;
}

template <typename T> constexpr TypeForm getIntegerForm() {
  if constexpr (std::is_enum_v<T>)
    return getIntegerForm<std::underlying_type_t<T>>();
  return std::is_same_v<T, bool>   ? TypeForm::Bool
         : std::is_same_v<T, char> ? TypeForm::Char
         : std::is_signed_v<T>     ? TypeForm::Signed
                                   : TypeForm::Plain;
}

template <typename T> constexpr TypeInfo describeType() {
  if constexpr (std::is_void_v<T>) {
    return {"void", 0, 1, TypeClass::Void};
  } else {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a pointer.
    TypeInfo info{getTypeName<T>(), sizeof(T), alignof(T), TypeClass::Struct};
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      info.typeClass = TypeClass::Integer;
      info.form = getIntegerForm<T>();
      info.isEnum = std::is_enum_v<T>;
    } else if constexpr (std::is_floating_point_v<T>) {
      info.typeClass = TypeClass::Float;
    } else if constexpr (ShortFloat<T>) {
      info.typeClass = TypeClass::Float;
      info.form = std::is_same_v<T, half> ? TypeForm::Half : TypeForm::BFloat;
    } else if constexpr (requires { typename FunctionValue<T>::Signature; }) {
      info.typeClass = TypeClass::Function;
      info.getSignature = &SignatureInfo<typename FunctionValue<T>::Signature>::get;
    } else if constexpr (std::is_pointer_v<T>) {
      using Target = std::remove_cv_t<std::remove_pointer_t<T>>;
      info.typeClass = TypeClass::Pointer;
      info.isConst = std::is_const_v<std::remove_pointer_t<T>>;
      // Any other target may be incomplete.
      if constexpr (std::is_scalar_v<Target> || ShortFloat<Target> || Described<Target> ||
                    IsSequence<Target>)
        info.element = &typeInfo<Target>;
    } else if constexpr (IsSequence<T>) {
      info.form = Sequence<T>::form;
      info.element = &typeInfo<std::remove_cv_t<typename Sequence<T>::Element>>;
    } else if constexpr (Described<T>) {
      info.name = StructDescription<T>::spelling;
      info.getFields = &StructDescription<T>::template getFields<T>;
    }
    return info;
  }
}

} // namespace streamexecutor::detail
