/// \file
/// Checks a launch's arguments against the kernel's parameters, and converts them.
#pragma once

#include <streamexecutor/Error.h>
#include <streamexecutor/Kernel.h>
#include <streamexecutor/KernelArgumentTraits.h>
#include <streamexecutor/detail/ArgumentParts.h>
#include <streamexecutor/detail/ParameterInfo.h>

#include <concepts>
#include <cstring>
#include <limits>
#include <type_traits>
#include <utility>

namespace streamexecutor::detail {

template <typename A>
concept Hooked = requires(const ArgumentUse &use, const A &argument) {
  KernelArgumentTraits<A>::beforeLaunch(use, argument);
};

/// Runs an argument's hooks around the work, and holds what is passed in its place.
template <typename A> class Prepared {
public:
  Prepared(const ArgumentUse &, const A &argument) noexcept : argument_(argument) {}
  Error getError() const noexcept { return {}; }
  const A &get() const noexcept { return argument_; }

private:
  const A &argument_;
};

template <Hooked A> class Prepared<A> {
  using Traits = KernelArgumentTraits<A>;

public:
  Prepared(const ArgumentUse &use, const A &argument)
      : use_(use), argument_(argument), passed_(Traits::beforeLaunch(use, argument)) {}
  Prepared(const Prepared &) = delete;
  ~Prepared() {
    if constexpr (requires { Traits::afterLaunch(use_, argument_, *passed_); }) {
      if (passed_)
        Traits::afterLaunch(use_, argument_, *passed_);
    }
  }
  Error getError() const noexcept { return passed_.takeError(); }
  const auto &get() const noexcept { return *passed_; }

private:
  ArgumentUse use_;
  const A &argument_;
  decltype(Traits::beforeLaunch(std::declval<ArgumentUse>(), std::declval<const A &>())) passed_;
};

template <typename A>
using Passed = std::remove_cvref_t<decltype(std::declval<Prepared<A>>().get())>;

template <typename A>
concept Integer = std::integral<A> ||(std::is_enum_v<A> &&std::is_convertible_v<A, long long>);

template <typename P> inline constexpr bool isReadOnly = true;
template <typename T> inline constexpr bool isReadOnly<GlobalDeviceMemory<T>> = std::is_const_v<T>;

/// Whether a launch may write the memory of the parameter at `index`. Device code that takes a
/// `T *` may, even if the host's type is const. False for an empty handle.
SE_API bool mayWrite(const KernelBase &kernel, std::size_t index) noexcept;
/// Gives its launches SE_LAUNCH_SELF_CONTAINED. Only the library can vouch for that, so this is not
/// exported.
void markSelfContained(KernelBase &kernel);

/// The use of an argument of type `A`. Only hooks see it, so only they pay for it.
template <typename P, typename A>
ArgumentUse getUse(Stream &stream, const KernelBase &kernel,
                   [[maybe_unused]] std::size_t index) noexcept {
  if constexpr (Hooked<A> && Packing<P>::type == KernelArgumentType::GLOBAL_DEVICE_MEMORY) {
    const bool isConstInCode = !mayWrite(kernel, index);
    return {stream, &kernel, isReadOnly<P> && isConstInCode, isReadOnly<P> || isConstInCode};
  } else {
    return {stream, &kernel, isReadOnly<P>};
  }
}

/// Calls `use(const Prepared<A> &...)` with the arguments for the kernel's parameters `P`.
template <typename... P, std::size_t... index, typename Use, typename... A>
auto withPrepared(Stream &stream, const KernelBase &kernel, std::index_sequence<index...>, Use use,
                  const A &...arguments) {
  return use(Prepared<A>(getUse<P, A>(stream, kernel, index), arguments)...);
}

enum class Fit { Good, WrongType, Narrowed, PointerForMemory, ConstForWritable };

template <typename P, typename A> constexpr Fit getFit() {
  if constexpr (std::is_null_pointer_v<A> &&
                Packing<P>::type == KernelArgumentType::GLOBAL_DEVICE_MEMORY) {
    return Fit::Good;
  } else if constexpr (Packing<P>::type != Packing<A>::type) {
    const bool memory = Packing<P>::type == KernelArgumentType::GLOBAL_DEVICE_MEMORY;
    return memory && std::is_pointer_v<std::decay_t<A>> ? Fit::PointerForMemory : Fit::WrongType;
  } else if constexpr (MemoryObject<P>) {
    using Wanted = typename P::ElementTy;
    using Given = typename std::remove_pointer_t<A>::ElementTy;
    if (!std::is_same_v<const Wanted, const Given> && !std::is_void_v<Wanted> &&
        !isCudasTwin<Wanted, Given>())
      return Fit::WrongType;
    return std::is_const_v<Given> && !std::is_const_v<Wanted> ? Fit::ConstForWritable : Fit::Good;
  } else if constexpr (std::is_arithmetic_v<P> && std::floating_point<A>) {
    return std::floating_point<P> && sizeof(P) >= sizeof(A) ? Fit::Good : Fit::Narrowed;
  } else if constexpr (std::is_pointer_v<P>) {
    return !std::is_array_v<A> && std::is_convertible_v<A, P> ? Fit::Good : Fit::WrongType;
  } else {
    const bool number = std::is_arithmetic_v<P> && Integer<A>;
    return number || std::is_same_v<P, A> || isCudasTwin<P, A>() ? Fit::Good : Fit::WrongType;
  }
}

/// Compilers print these arguments at the top of their message, where an assertion's own text
/// cannot have them.
template <std::size_t position, typename ParameterType, typename ArgumentType>
struct LaunchArgument {
  static constexpr Fit fit = getFit<ParameterType, ArgumentType>();
  static constexpr bool hasRightType = fit != Fit::WrongType, isWideEnough = fit != Fit::Narrowed,
                        isDeviceMemory = fit != Fit::PointerForMemory,
                        isWritable = fit != Fit::ConstForWritable;
};

/// Fails to compile with one message. The position counts from 1.
template <std::size_t position, typename ParameterType, typename ArgumentType>
constexpr bool checkArgument() {
  using Argument = LaunchArgument<position, ParameterType, ArgumentType>;
  static_assert(Argument::hasRightType, "thenLaunch: an argument's type is not its parameter's");
  static_assert(Argument::isWideEnough,
                "thenLaunch: a floating-point argument would be narrowed; write 2.0f or cast it");
  static_assert(Argument::isDeviceMemory,
                "thenLaunch: a plain pointer was given for device memory; pass GlobalDeviceMemory "
                "or a slice");
  static_assert(Argument::isWritable,
                "thenLaunch: read-only memory was given for a parameter that the kernel may write");
  return Argument::fit == Fit::Good;
}

template <typename Positions, typename Parameters, typename... A>
inline constexpr bool argumentsFit = false;
template <std::size_t... index, typename... P, typename... A>
inline constexpr bool argumentsFit<std::index_sequence<index...>, Kernel<P...>, A...> =
    (checkArgument<index + 1, Parameter<P>, Passed<A>>() && ...);

/// Why a launch was refused before it was packed.
struct ArgumentFault {
  const Extent *slice = nullptr;       ///< A slice out of range, or else
  const TypeInfo *parameter = nullptr; ///< a parameter that cannot hold
  long double value = 0;               ///< this number.
};

template <typename P, typename A> bool findFault(const A &argument, ArgumentFault &fault) noexcept {
  if constexpr (std::is_pointer_v<A> && MemoryObject<P>) {
    return argument && findFault<P>(*argument, fault);
  } else if constexpr (Sliced<A>) {
    if (Access::extent(argument).isOutOfRange()) [[unlikely]] {
      fault.slice = &Access::extent(argument);
      return true;
    }
  } else if constexpr (std::is_arithmetic_v<P> && Integer<A> && !std::is_same_v<P, A>) {
    // Wide enough to hold any 64-bit integer, and any float that one rounds to.
    __extension__ using Wide = __int128;
    if (static_cast<Wide>(static_cast<P>(argument)) != static_cast<Wide>(argument)) [[unlikely]] {
      fault.parameter = &typeInfo<P>;
      fault.value = static_cast<long double>(argument);
      return true;
    }
  }
  return false;
}

template <typename P, typename A> P getTwin(const A &argument) noexcept {
  P twin;
  std::memcpy(static_cast<void *>(&twin), &argument, sizeof twin);
  return twin;
}

template <typename P, typename A> decltype(auto) convertArgument(const A &argument) noexcept {
  if constexpr (MemoryObject<P> || std::is_same_v<P, A>)
    return (argument);
  else if constexpr (isCudasTwin<P, A>())
    return getTwin<P>(argument);
  else
    return static_cast<P>(argument);
}

} // namespace streamexecutor::detail
