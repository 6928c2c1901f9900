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
                                         const TypeInfo &result) noexcept;
// Programs that were built with earlier headers call this.
SE_API Expected<Module> compileReduction(const Device &device, const SnippetText &text,
                                         std::span<const ParameterInfo> parameters,
                                         NumberType result) noexcept;

/// The memory that an argument names. It has no allocation if the argument is a value, or is not
/// valid, which the launch reports.
struct SnippetRange {
  const AllocationHeader *allocation = nullptr;
  std::size_t offset = 0;
  std::size_t count = 0;
  bool isWritten = false;
};

/// The size that the ranges have in common.
SE_API Expected<std::uint64_t> getCommonCount(const Stream &stream,
                                              std::span<const SnippetRange> ranges) noexcept;
/// Whether a range that is written has some, but not just the same, elements as `read`.
SE_API bool isPartlyOverwritten(const SnippetRange &read,
                                std::span<const SnippetRange> ranges) noexcept;

/// A reduction's first pass: `blocks` of `threads`, which each take `span` elements.
struct ReductionShape {
  std::uint64_t threads;
  std::uint64_t span;
  std::uint64_t blocks;
};
SE_API ReductionShape getReductionShape(const Device &device, std::uint64_t count,
                                        std::size_t resultBytes) noexcept;
// Programs that were built with earlier headers call this.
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
  std::array<std::uint64_t, parameterCount> offsets;
};

/// Gives memory as a slice of its own, and a value as it is.
template <typename A> decltype(auto) sliceIfMemory(const A &argument) noexcept {
  if constexpr (Packing<A>::type != KernelArgumentType::GLOBAL_DEVICE_MEMORY)
    return (argument);
  else if constexpr (std::is_pointer_v<A>)
    return argument ? sliceIfMemory(*argument) : decltype(sliceIfMemory(*argument))();
  else if constexpr (std::is_base_of_v<GlobalDeviceMemoryBase, A>)
    return argument.asSlice();
  else
    return A(argument);
}

template <typename A> SnippetRange getRange(const A &, bool) noexcept { return {}; }
template <typename T>
SnippetRange getRange(const GlobalDeviceMemorySlice<T> &slice, bool isWritten) noexcept {
  const Extent &extent = Access::extent(slice);
  if (extent.isOutOfRange())
    return {};
  return {Access::impl(slice).get(), extent.offset, extent.count, isWritten};
}

template <typename A>
std::uint64_t takeOffset(Stream &, const A &, const SnippetRange &,
                         std::span<const SnippetRange>) noexcept {
  return 0;
}
/// Where a slice starts. It is first moved to a copy if the launch would overwrite it.
template <typename T>
std::uint64_t takeOffset(Stream &stream, GlobalDeviceMemorySlice<T> &slice,
                         const SnippetRange &range, std::span<const SnippetRange> all) noexcept {
  if (!range.allocation)
    return 0;
  if (!range.isWritten && isPartlyOverwritten(range, all)) {
    if (const auto copy = stream.allocate<std::remove_const_t<T>>(range.count)) {
      stream.thenCopyD2D(slice, *copy);
      slice = copy->asSlice();
    } else {
      stream.setError(copy.takeError());
    }
  }
  return slice.getElementOffset();
}

template <typename A> const A &passWhole(const A &argument) noexcept { return argument; }
template <typename T> WholeMemory<T> passWhole(const GlobalDeviceMemorySlice<T> &slice) noexcept {
  return {Access::impl(slice).get(), Access::extent(slice)};
}

template <typename... P> struct SnippetArguments {
  static_assert(((Packing<P>::type == KernelArgumentType::GLOBAL_DEVICE_MEMORY) || ...),
                "a snippet needs at least one memory parameter");
  static_assert(((Packing<P>::type != KernelArgumentType::SHARED_DEVICE_MEMORY) && ...),
                "a snippet cannot take shared memory");
  using Layout = SnippetLayout<sizeof...(P)>;

  /// Runs the arguments' hooks around `launch(count, layout, passed...)`, which returns an Error.
  template <typename Launch, typename... A>
  static Error pass(Stream &stream, const KernelBase &kernel, std::optional<std::uint64_t> count,
                    Launch launch, const A &...arguments) {
    static_assert(sizeof...(P) == sizeof...(A), "the number of arguments is not the snippet's");
    const auto use = [&](const Prepared<A> &...prepared) {
      Error error;
      if (!((error = prepared.getError()) || ...))
        error = place(stream, kernel, count, launch, sliceIfMemory(prepared.get())...);
      // Before the hooks end, so that `out` copies nothing back.
      if (error)
        stream.setError(error);
      return error;
    };
    return withPrepared<P...>(stream, kernel, std::index_sequence_for<P...>(), use, arguments...);
  }

private:
  template <typename Launch, typename... A>
  static Error place(Stream &stream, const KernelBase &kernel, std::optional<std::uint64_t> given,
                     Launch launch, A &&...passed) {
    std::size_t index = 0;
    const std::array ranges{getRange(passed, mayWrite(kernel, index++))...};
    const Expected<std::uint64_t> count = given ? *given : getCommonCount(stream, ranges);
    if (!count)
      return count.takeError();
    const SnippetRange *range = ranges.data();
    const Layout layout{{takeOffset(stream, passed, *range++, ranges)...}};
    return launch(*count, layout, passWhole(passed)...);
  }
};

} // namespace streamexecutor::detail
