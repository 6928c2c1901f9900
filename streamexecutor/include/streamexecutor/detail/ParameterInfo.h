/// \file
/// A kernel's parameter list as data, for the checks made when it is created.
#pragma once

#include <streamexecutor/PackedKernelArgumentArray.h>
#include <streamexecutor/detail/TypeInfo.h>

#include <array>
#include <cstdint>

namespace streamexecutor::detail {

/// The parameter that `P` stands for in a Kernel's list. Handles to device values specialise it.
template <typename P> struct ParameterFor { using Type = P; };
template <typename P> using Parameter = typename ParameterFor<std::remove_cv_t<P>>::Type;

/// What a declaration says of the memory that a parameter names.
enum class MemoryAccess : std::uint8_t { Unknown, ReadOnly, Writable };

template <typename Element>
inline constexpr MemoryAccess accessTo =
    std::is_const_v<Element> ? MemoryAccess::ReadOnly : MemoryAccess::Writable;

struct ParameterInfo {
  ParameterInfo() = default;
  constexpr ParameterInfo(KernelArgumentType passedAs, const TypeInfo *described,
                          MemoryAccess declared = MemoryAccess::Unknown) noexcept
      : kind(passedAs), access(declared), type(described) {}

  KernelArgumentType kind;
  /// Unknown for a value. Also in older programs, where this byte is zeroed padding.
  MemoryAccess access;
  const TypeInfo *type; ///< For memory and shared memory, that of an element.
};
static_assert(sizeof(ParameterInfo) == 2 * sizeof(void *), "built programs hold arrays of these");

template <typename P> constexpr ParameterInfo describeParameter() {
  if constexpr (MemoryObject<P>) {
    using Element = typename P::ElementTy;
    return {Packing<P>::type, &typeInfo<std::remove_cv_t<Element>>, accessTo<Element>};
  } else {
    static_assert(std::is_trivially_copyable_v<P> && !std::is_array_v<P>,
                  "a kernel parameter is a trivially copyable value, GlobalDeviceMemory<T> or "
                  "SharedDeviceMemory<T>");
    return {KernelArgumentType::VALUE, &typeInfo<P>};
  }
}

template <typename... P>
inline constexpr std::array<ParameterInfo, sizeof...(P)> parameterInfos{
    describeParameter<Parameter<P>>()...};

} // namespace streamexecutor::detail
