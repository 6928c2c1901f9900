/// \file
/// What ElementwiseKernel and ReductionKernel share: compiling a snippet, and passing its
/// arguments.
#pragma once

#include <streamexecutor/Device.h>
#include <streamexecutor/Module.h>
#include <streamexecutor/array/detail/ArrayProgram.h>

#include <optional>

namespace streamexecutor::detail {

/// A snippet's parameters may spell memory as its text does, with a pointer.
template <typename P> struct SnippetParameterFor { using Type = Parameter<P>; };
template <typename T> struct SnippetParameterFor<T *> { using Type = GlobalDeviceMemory<T>; };
template <typename P> using SnippetParameter = typename SnippetParameterFor<P>::Type;

struct SnippetText {
  std::string_view parameters;
  std::string_view body;
  std::string_view preamble;
  std::string_view combine{}; ///< In a reduction.
};

/// Has the kernel "elementwise".
SE_API Expected<Module> compileElementwise(const Device &device, const SnippetText &text,
                                           std::span<const ParameterInfo> parameters) noexcept;
/// Has the kernels "reduceElements" and "reducePartials".
SE_API Expected<Module> compileReduction(const Device &device, const SnippetText &text,
                                         std::span<const ParameterInfo> parameters,
                                         NumberType result) noexcept;

/// The size that the arguments have in common. Those that are not memory have no extent.
SE_API Expected<std::uint64_t>
getCommonCount(const Stream &stream, std::span<const std::optional<Extent>> arguments) noexcept;

/// A reduction's first pass: `blocks` of `threads`, which each take `span` elements.
struct ReductionShape {
  std::uint64_t threads;
  std::uint64_t span;
  std::uint64_t blocks;
};
SE_API ReductionShape getReductionShape(const Device &device, std::uint64_t count) noexcept;

/// Makes a generated kernel a dependent launch, on a device that has those.
template <typename KernelT>
Expected<KernelT> asDependent(const Device &device, Expected<KernelT> kernel) noexcept {
  if (!kernel || !device.getInfo().has(Capability::ProgrammaticDependentLaunch))
    return kernel;
  return kernel->withOptions({.programmaticDependent = true});
}

/// Follows a snippet's own arguments. Slices are passed as whole allocations with offsets, since
/// some devices take only aligned ones.
template <std::size_t parameterCount> struct SnippetLayout {
  std::uint64_t count;
  std::uint64_t span;
  std::array<std::uint64_t, parameterCount> offsets;
};

template <typename A> std::optional<Extent> getExtent(const A &argument) noexcept {
  if constexpr (std::is_pointer_v<A> && MemoryObject<std::remove_pointer_t<A>>)
    return argument ? getExtent(*argument) : Extent{};
  else if constexpr (Packing<A>::type == KernelArgumentType::GLOBAL_DEVICE_MEMORY)
    return toEndpoint(argument).extent;
  else
    return std::nullopt;
}

template <typename A> const A &withoutOffset(const A &argument) noexcept { return argument; }
template <typename T>
GlobalDeviceMemorySlice<T> withoutOffset(GlobalDeviceMemorySlice<T> slice) noexcept {
  if (Extent &extent = Access::extent(slice); !extent.isOutOfRange())
    extent.offset = 0;
  return slice;
}
template <typename T> auto withoutOffset(const GlobalDeviceMemorySlice<T> *slice) noexcept {
  return withoutOffset(slice ? *slice : GlobalDeviceMemorySlice<T>());
}
template <typename T> auto withoutOffset(GlobalDeviceMemorySlice<T> *slice) noexcept {
  return withoutOffset(static_cast<const GlobalDeviceMemorySlice<T> *>(slice));
}

template <typename... P> struct SnippetArguments {
  static_assert(((Packing<P>::type == KernelArgumentType::GLOBAL_DEVICE_MEMORY) || ...),
                "a snippet needs at least one memory parameter");
  static_assert(((Packing<P>::type != KernelArgumentType::SHARED_DEVICE_MEMORY) && ...),
                "a snippet cannot take shared memory");
  using Layout = SnippetLayout<sizeof...(P)>;

  /// Runs the arguments' hooks around `launch(layout, passed...)`, which returns an Error.
  template <typename Launch, typename... A>
  static Error pass(Stream &stream, const KernelBase &kernel, std::optional<std::uint64_t> count,
                    Launch launch, const A &...arguments) {
    static_assert(sizeof...(P) == sizeof...(A), "the number of arguments is not the snippet's");
    return [&](const Prepared<A> &...prepared) {
      Error error;
      if (!((error = prepared.getError()) || ...)) {
        const Expected<Layout> layout = getLayout(stream, count, {getExtent(prepared.get())...});
        error = layout ? launch(*layout, withoutOffset(prepared.get())...) : layout.takeError();
      }
      // Before the hooks end, so that `out` copies nothing back.
      if (error)
        stream.setError(error);
      return error;
    }({{stream, &kernel, isReadOnly<P>}, arguments}...);
  }

private:
  static Expected<Layout>
  getLayout(const Stream &stream, std::optional<std::uint64_t> given,
            const std::array<std::optional<Extent>, sizeof...(P)> &extents) {
    const Expected<std::uint64_t> count = given ? *given : getCommonCount(stream, extents);
    if (!count)
      return count.takeError();
    Layout layout{*count, 0, {}};
    for (std::size_t i = 0; i < extents.size(); ++i)
      layout.offsets[i] = extents[i].value_or(Extent{}).offset;
    return layout;
  }
};

} // namespace streamexecutor::detail
