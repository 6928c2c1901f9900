/// \file
/// Turns a C++ callable into HostCode.
#pragma once

#include <streamexecutor/HostThread.h>
#include <streamexecutor/detail/HostCode.h>

#include <array>
#include <bit>
#include <cstddef>
#include <cstring>
#include <type_traits>
#include <utility>

namespace streamexecutor::detail {

template <typename P> constexpr ParameterInfo describeHostParameter() {
  using Element = std::remove_cv_t<std::remove_pointer_t<P>>;
  if constexpr (std::is_pointer_v<P> && !std::is_function_v<Element>) {
    return {KernelArgumentType::GLOBAL_DEVICE_MEMORY, &typeInfo<Element>,
            accessTo<std::remove_pointer_t<P>>};
  } else {
    static_assert(!MemoryObject<P>,
                  "a host kernel takes device memory and shared memory as plain pointers");
    return describeParameter<P>();
  }
}

inline constexpr std::size_t hostSharedAlignment = 64;

/// The shared memory that the arguments before `index` take.
inline std::size_t getHostSharedOffset(const SeHostCall &call, std::size_t index) noexcept {
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < index; ++i)
    if (call.kinds[i] == SE_ARGUMENT_SHARED)
      bytes += (call.sizes[i] + hostSharedAlignment - 1) & ~(hostSharedAlignment - 1);
  return bytes;
}

template <typename P>
P loadHostArgument(const SeHostCall &call, std::size_t index, std::byte *shared) noexcept {
  if constexpr (std::is_pointer_v<P>) {
    if (call.kinds[index] == SE_ARGUMENT_SHARED)
      return std::bit_cast<P>(shared + getHostSharedOffset(call, index));
  }
  std::array<std::byte, sizeof(P)> bytes; // NOLINT(bugprone-sizeof-expression)
  std::memcpy(bytes.data(), call.addresses[index], bytes.size());
  return std::bit_cast<P>(bytes);
}

/// The last wide integer among a kernel's arguments, which is most often its element count.
template <typename Guess> constexpr Guess guessHostBound(Guess guess) noexcept { return guess; }
template <typename Guess, typename First, typename... Rest>
constexpr auto guessHostBound(Guess guess, [[maybe_unused]] const First &first,
                              const Rest &...rest) noexcept {
  if constexpr (std::is_integral_v<First> && (alignof(First) == 4 || alignof(First) == 8))
    return guessHostBound(first, rest...);
  else
    return guessHostBound(guess, rest...);
}

/// A host kernel that takes `Declared...` after its HostThread.
template <typename... Declared> struct HostSignature {
  static_assert((std::is_convertible_v<const std::remove_cvref_t<Declared> &, Declared> && ...),
                "a host kernel takes each parameter by value or by const reference");

  static constexpr std::array<ParameterInfo, sizeof...(Declared)> parameters{
      describeHostParameter<std::remove_cvref_t<Declared>>()...};

  template <typename F> static SeStatus invoke(void *context, const SeHostCall *call) noexcept {
    // The blocks of one call run in turn, so they can all use the same bytes of this stack.
    auto *shared = static_cast<std::byte *>(__builtin_alloca_with_align(
        getHostSharedOffset(*call, sizeof...(Declared)) + 1, hostSharedAlignment * 8));
    F &function = *static_cast<F *>(context);
    constexpr std::index_sequence_for<Declared...> indices;
    std::uint64_t next = call->firstBlock;
    // A pointer cannot be inlined, so a tighter loop would gain nothing.
    if constexpr (!std::is_pointer_v<F>) {
      if (HostBlock::hasWholeWarps(*call)) {
        const SeStatus status = runWholeWarps(function, *call, next, shared, indices);
        if (status != SE_OK || next == call->firstBlock + call->blockCount)
          return status;
      }
    }
    return runAll(function, *call, next, shared, indices);
  }

private:
  template <typename F, std::size_t... I>
  [[gnu::flatten, gnu::noinline]] static SeStatus
  runWholeWarps(F &function, const SeHostCall &call, std::uint64_t &next,
                [[maybe_unused]] std::byte *shared, std::index_sequence<I...>) noexcept {
    return run<true>(function, call, next,
                     loadHostArgument<std::remove_cvref_t<Declared>>(call, I, shared)...);
  }

  template <typename F, std::size_t... I>
  [[gnu::flatten, gnu::noinline]] static SeStatus
  runAll(F &function, const SeHostCall &call, std::uint64_t next,
         [[maybe_unused]] std::byte *shared, std::index_sequence<I...>) noexcept {
    return run<false>(function, call, next,
                      loadHostArgument<std::remove_cvref_t<Declared>>(call, I, shared)...);
  }

  /// The arguments are locals here, so no store in the kernel can seem to change them.
  template <bool wholeWarps, typename F>
  [[gnu::flatten]] static SeStatus run(F &function, const SeHostCall &call, std::uint64_t &next,
                                       const std::remove_cvref_t<Declared>... arguments) noexcept {
    const auto body = makeBody(function, arguments...);
    const auto bound = guessHostBound(nullptr, arguments...);
    if constexpr (wholeWarps)
      return HostBlock::runWholeWarps<HostThread>(call, next, body, bound);
    else
      return HostBlock::runAll<HostThread>(call, next, body, bound);
  }

  template <typename F>
  [[gnu::always_inline]] static auto
  makeBody(F &function, const std::remove_cvref_t<Declared> &...arguments) noexcept {
    return [&](const HostThread &thread) __attribute__((always_inline, flatten)) {
      function(thread, arguments...);
    };
  }
};

template <typename R, typename T, typename... P>
HostSignature<P...> hostSignatureOf(R (*)(T, P...));
template <typename R, typename C, typename T, typename... P>
HostSignature<P...> hostSignatureOf(R (C::*)(T, P...));
template <typename R, typename C, typename T, typename... P>
HostSignature<P...> hostSignatureOf(R (C::*)(T, P...) const);
template <typename F> auto hostSignatureOf(const F &) -> decltype(hostSignatureOf(&F::operator()));
template <typename F>
auto hostSignatureOf(const F &) -> decltype(hostSignatureOf(&F::template operator()<HostThread>));

/// Code that calls `function(const HostThread &, arguments...)` for each thread of the grid.
template <typename F> HostCode makeHostKernel(F function) {
  static_assert(
      requires { hostSignatureOf(function); },
      "a host kernel is callable as f(const HostThread &, parameters...), with no overloads and "
      "with each parameter's type spelled out");
  using Signature = decltype(hostSignatureOf(function));
  return {&Signature::template invoke<F>, std::make_shared<F>(std::move(function)),
          std::span<const ParameterInfo>(Signature::parameters), false};
}

/// Code that calls `function(const void *const *argumentAddresses)` once.
template <typename F> HostCode makeHostFunction(F function) {
  static_assert(std::is_invocable_v<F &, const void *const *>,
                "a host function is callable as f(const void *const *argumentAddresses)");
  const auto invoke = [](void *context, const SeHostCall *call) noexcept -> SeStatus {
    try {
      (*static_cast<F *>(context))(call->addresses);
      return SE_OK;
    } catch (...) {
      return reportHostException(*call, 0, 0);
    }
  };
  return {invoke, std::make_shared<F>(std::move(function)), std::nullopt, true};
}

} // namespace streamexecutor::detail
