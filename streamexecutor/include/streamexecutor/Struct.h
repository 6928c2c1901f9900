/// \file
/// Describes a struct's fields once, at global scope:
///
///     struct Particle { se::float3 position; float mass; };
///     SE_STRUCT(Particle, position, mass);
///
/// Source::declare can then write its device declaration. Wherever a kernel or function that was
/// compiled from source takes it, by value or in memory, each field is compared with the field of
/// the same name in the device code.
#pragma once

#include <streamexecutor/detail/TypeInfo.h>

#include <cstddef>

/// Takes up to 256 public fields, none a bit-field. A type whose name has a comma needs an alias.
#define SE_STRUCT(StructType, ...)                                                                 \
  template <> struct streamexecutor::detail::StructDescription<StructType> {                       \
    static_assert(std::is_trivially_copyable_v<StructType>,                                        \
                  "SE_STRUCT needs a trivially copyable type");                                    \
    using Type = StructType;                                                                       \
    static constexpr std::string_view spelling = #StructType;                                      \
    /* A template, so that the structs in it may be described later. */                            \
    template <typename SeStruct> static std::span<const FieldInfo> getFields() {                   \
      _Pragma("GCC diagnostic push") _Pragma(                                                      \
          "GCC diagnostic ignored \"-Winvalid-offsetof\"") static constexpr FieldInfo fields[] = { \
          SE_DETAIL_SCAN(SE_DETAIL_FIELDS(__VA_ARGS__))};                                          \
      _Pragma("GCC diagnostic pop") return fields;                                                 \
    }                                                                                              \
  };

#define SE_DETAIL_FIELDS(field, ...)                                                               \
  {#field, offsetof(SeStruct, field), &typeInfo<std::remove_cv_t<decltype(SeStruct::field)>>},     \
      __VA_OPT__(SE_DETAIL_FIELDS_AGAIN SE_DETAIL_PARENTHESES(__VA_ARGS__))
#define SE_DETAIL_FIELDS_AGAIN() SE_DETAIL_FIELDS
#define SE_DETAIL_PARENTHESES ()

// Each scan of the list expands one more field.
#define SE_DETAIL_SCAN(...)                                                                        \
  SE_DETAIL_SCAN64(SE_DETAIL_SCAN64(SE_DETAIL_SCAN64(SE_DETAIL_SCAN64(__VA_ARGS__))))
#define SE_DETAIL_SCAN64(...)                                                                      \
  SE_DETAIL_SCAN16(SE_DETAIL_SCAN16(SE_DETAIL_SCAN16(SE_DETAIL_SCAN16(__VA_ARGS__))))
#define SE_DETAIL_SCAN16(...)                                                                      \
  SE_DETAIL_SCAN4(SE_DETAIL_SCAN4(SE_DETAIL_SCAN4(SE_DETAIL_SCAN4(__VA_ARGS__))))
#define SE_DETAIL_SCAN4(...)                                                                       \
  SE_DETAIL_SCAN1(SE_DETAIL_SCAN1(SE_DETAIL_SCAN1(SE_DETAIL_SCAN1(__VA_ARGS__))))
#define SE_DETAIL_SCAN1(...) __VA_ARGS__
