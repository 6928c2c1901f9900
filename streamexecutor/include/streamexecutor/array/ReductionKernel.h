/// \file
/// A reduction made from two expressions: one gives the value at index `i`, and one combines two
/// values, `a` and `b`.
///
///     auto distance = getOrDie(se::ReductionKernel<float, const float *, const float *>::create(
///         device, "const float *x, const float *y", "fabsf(x[i] - y[i])", "fmaxf(a, b)", 0.0f));
///     float largest = getOrDie(distance(stream, x, y));
///
/// Combining must be associative and commutative. Its order is the same in every run.
///
/// The result may be a struct, which the preamble declares under its C++ name, without namespaces.
/// Either expression may then be a list in braces: `{min(a.low, b.low), max(a.high, b.high)}`.
#pragma once

#include <streamexecutor/array/DeviceScalar.h>
#include <streamexecutor/array/detail/Snippet.h>

namespace streamexecutor {

/// A shared handle to a reduction that is made from two expressions. Parameters, texts and
/// arguments are as for ElementwiseKernel.
template <typename Result, typename... Parameters> class ReductionKernel {
  static_assert(
      (detail::Number<Result> || std::is_class_v<Result>)&&!std::is_same_v<Result, bool> &&
          !detail::ShortFloat<Result>,
      "a reduction's result is an integer other than bool, a float, a double or a struct");
  using Arguments = detail::SnippetArguments<detail::SnippetParameter<Parameters>...>;
  using Layout = typename Arguments::Layout;
  using Results = GlobalDeviceMemory<Result>;
  using FirstPass = Kernel<detail::SnippetParameter<Parameters>..., Layout, std::uint64_t,
                           std::uint64_t, Results, Result>;
  using SecondPass = Kernel<GlobalDeviceMemory<const Result>, std::uint64_t, Results, Result>;

public:
  ReductionKernel() noexcept = default;
  /// False for an empty handle: one that is default-constructed or moved from.
  explicit operator bool() const noexcept { return static_cast<bool>(first_); }

  /// Combining with `neutral` must change nothing. It is the result when there are no elements.
  static Expected<ReductionKernel> create(const Device &device, detail::Text parameters,
                                          detail::Text value, detail::Text combine, Result neutral,
                                          detail::Text preamble = "") noexcept {
    const Expected<Module> module = detail::compileReduction(
        device, {parameters, value, preamble, combine},
        detail::parameterInfos<detail::SnippetParameter<Parameters>...>, detail::typeInfo<Result>);
    if (!module)
      return module.takeError();
    auto first = detail::asDependent(device, module->getKernel<FirstPass>("reduceElements"));
    if (!first)
      return first.takeError();
    auto second = detail::asDependent(device, module->getKernel<SecondPass>("reducePartials"));
    if (!second)
      return second.takeError();
    return ReductionKernel(std::move(*first), std::move(*second), neutral);
  }

  /// Waits for the stream, and gives the result or the stream's error.
  template <typename... A>
  Expected<Result> operator()(Stream &stream, const A &...arguments) const {
    const DeviceScalar<Result> result = async(stream, arguments...);
    if (Error error = stream.getStatus())
      return error;
    return result.toHost();
  }

  /// Leaves the result on the device, without waiting. An error lands on the stream.
  template <typename... A>
  [[nodiscard]] DeviceScalar<Result> async(Stream &stream, const A &...arguments) const {
    auto result =
        detail::wrapArray<DeviceScalar<Result>>(detail::allocateArray(stream, 1, sizeof(Result)));
    const auto queue = [&](std::uint64_t count, const Layout &layout, const auto &...passed) {
      if (!result)
        return result.takeError();
      const detail::ReductionShape shape =
          detail::getReductionShape(stream.getDevice(), count, sizeof(Result));
      const Expected<Results> partials = stream.allocate<Result>(shape.blocks);
      if (!partials)
        return partials.takeError();
      stream
          .thenLaunch(shape.threads, shape.blocks, first_, passed..., layout, count, shape.span,
                      *partials, neutral_)
          .thenLaunch(shape.threads, 1, second_, *partials, shape.blocks, *result, neutral_);
      return Error::success();
    };
    const Error error = Arguments::pass(stream, first_, std::nullopt, queue, arguments...);
    return error
               ? detail::Access::make<DeviceScalar<Result>>(detail::makeFailedArray(stream, error))
               : std::move(*result);
  }

private:
  ReductionKernel(FirstPass first, SecondPass second, Result neutral) noexcept
      : first_(std::move(first)), second_(std::move(second)), neutral_(neutral) {}

  FirstPass first_;
  SecondPass second_;
  Result neutral_{};
};

} // namespace streamexecutor
