/// \file
/// Host ranges as the memory arguments of any launch, copied for the caller:
///
///     stream.thenLaunchFor(n, add, se::out(c), se::in(a), se::in(b), n);
///
/// These are ordinary copies to and from temporary memory, queued around the launch. So `out` and
/// `inOut` are complete at the stream's next wait, and their ranges must live until then. In a
/// graph the range must be registered memory.
#pragma once

#include <streamexecutor/Stream.h>

#include <span>

namespace streamexecutor {
namespace detail {

enum class Traffic { In, Out, InOut };

/// `View` is a span or a slice of registered memory.
template <Traffic traffic, typename View> struct HostArgument { View view; };

template <Traffic traffic, typename Range> auto makeHostArgument(Range &&range) noexcept {
  if constexpr (PlainRange<Range>) {
    static_assert(traffic == Traffic::In || BorrowedRange<Range>,
                  "the destination of a copy must not be a temporary container");
    using View = std::span<std::remove_reference_t<std::ranges::range_reference_t<Range>>>;
    return HostArgument<traffic, View>{View(std::ranges::data(range), std::ranges::size(range))};
  } else if constexpr (requires { range.asSlice(); }) {
    return makeHostArgument<traffic>(range.asSlice());
  } else {
    using View = std::remove_cvref_t<Range>;
    static_assert(
        requires { range.getPointer(); }, "in, out and inOut take a host range with a size");
    return HostArgument<traffic, View>{range};
  }
}

} // namespace detail

/// Copied to the device before the launch.
template <typename Range> auto in(Range &&range) noexcept {
  return detail::makeHostArgument<detail::Traffic::In>(std::forward<Range>(range));
}
/// Copied back after the launch, which must write every element.
template <typename Range> auto out(Range &&range) noexcept {
  return detail::makeHostArgument<detail::Traffic::Out>(std::forward<Range>(range));
}
/// Copied both ways.
template <typename Range> auto inOut(Range &&range) noexcept {
  return detail::makeHostArgument<detail::Traffic::InOut>(std::forward<Range>(range));
}

/// \cond
template <detail::Traffic traffic, typename View>
struct KernelArgumentTraits<detail::HostArgument<traffic, View>> {
  using Argument = detail::HostArgument<traffic, View>;
  using T = std::remove_const_t<typename decltype(detail::toEndpoint(View()))::Element>;

  static Expected<GlobalDeviceMemory<T>> beforeLaunch(const ArgumentUse &use,
                                                      const Argument &argument) noexcept {
    if (traffic == detail::Traffic::Out && use.readOnly)
      return make_error(ErrorCode::InvalidArgument,
                        "out() was given for memory that is only read; use in()");
    auto memory = use.stream.allocate<T>(detail::toEndpoint(argument.view).extent.getCount());
    if (memory && traffic != detail::Traffic::Out)
      use.stream.thenCopyH2D(argument.view, *memory);
    return memory;
  }

  static void afterLaunch(const ArgumentUse &use, const Argument &argument,
                          const GlobalDeviceMemory<T> &memory) noexcept
      requires(traffic != detail::Traffic::In) {
    use.stream.thenCopyD2H(memory, argument.view);
  }
};
/// \endcond

} // namespace streamexecutor
