/// \file
/// A kernel's parameter list as data, for the checks made when it is created.
#pragma once

#include <streamexecutor/PackedKernelArgumentArray.h>
#include <streamexecutor/detail/TypeInfo.h>

#include <array>

namespace streamexecutor::detail {

/// The parameter that `P` stands for in a Kernel's list. Handles to device values specialise it.
template <typename P> struct ParameterFor { using Type = P; };
template <typename P> using Parameter = typename ParameterFor<std::remove_cv_t<P>>::Type;

struct ParameterInfo {
  KernelArgumentType kind;
  const TypeInfo *type; ///< For memory and shared memory, that of an element.
};

template <typename P> constexpr ParameterInfo describeParameter() {
  if constexpr (MemoryObject<P>) {
    return {Packing<P>::type, &typeInfo<std::remove_cv_t<typename P::ElementTy>>};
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
