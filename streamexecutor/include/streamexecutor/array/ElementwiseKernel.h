/// \file
/// A kernel made from one statement, which runs for each index `i` below `n`:
///
///     auto scale = getOrDie(se::ElementwiseKernel<float *, const float *, float>::create(
///         device, "float *c, const float *a, float k", "c[i] = k * a[i]"));
///     scale(stream, c, a, 2.0f);
///
/// The text is CUDA C++ on every platform, and is compiled once, through the cache. `i` and `n`
/// are unsigned and have 64 bits, and `continue` passes over the rest of the statement.
#pragma once

#include <streamexecutor/array/detail/Snippet.h>

namespace streamexecutor {

/// A shared handle to a kernel that is made from one statement. Parameters are those of a Kernel,
/// and `T *` or `DeviceArray<T>` may stand for `GlobalDeviceMemory<T>`.
template <typename... Parameters> class ElementwiseKernel {
  using Arguments = detail::SnippetArguments<detail::SnippetParameter<Parameters>...>;
  using Layout = typename Arguments::Layout;
  using Compiled = Kernel<detail::SnippetParameter<Parameters>..., Layout, std::uint64_t>;

public:
  ElementwiseKernel() noexcept = default;
  /// False for an empty handle: one that is default-constructed or moved from.
  explicit operator bool() const noexcept { return static_cast<bool>(kernel_); }

  /// `preamble` declares what the body needs, such as structs and `__device__` functions.
  /// SignatureMismatch if `parameters` does not declare Parameters.
  static Expected<ElementwiseKernel> create(const Device &device, detail::Text parameters,
                                            detail::Text body,
                                            detail::Text preamble = "") noexcept {
    const Expected<Module> module =
        detail::compileElementwise(device, {parameters, body, preamble},
                                   detail::parameterInfos<detail::SnippetParameter<Parameters>...>);
    if (!module)
      return module.takeError();
    auto kernel = detail::asDependent(device, module->getKernel<Compiled>("elementwise"));
    if (!kernel)
      return kernel.takeError();
    return ElementwiseKernel(std::move(*kernel));
  }

  /// Queues the kernel, with arguments as for Stream::thenLaunch. All the memory among them must
  /// have one size, which is `n`. Read-only memory that partly overlaps written memory is copied
  /// first.
  template <typename... A> Stream &operator()(Stream &stream, const A &...arguments) const {
    return launch(stream, std::nullopt, arguments...);
  }
  /// The same with `n` given, for memory of any sizes.
  template <typename... A>
  Stream &launchFor(Stream &stream, std::uint64_t count, const A &...arguments) const {
    return launch(stream, count, arguments...);
  }

private:
  explicit ElementwiseKernel(Compiled kernel) noexcept : kernel_(std::move(kernel)) {}

  template <typename... A>
  Stream &launch(Stream &stream, std::optional<std::uint64_t> count, const A &...arguments) const {
    const auto queue = [&](std::uint64_t n, const Layout &layout, const auto &...passed) {
      stream.thenLaunchFor(n, kernel_, passed..., layout, n);
      return Error::success();
    };
    consumeError(Arguments::pass(stream, kernel_, count, queue, arguments...));
    return stream;
  }

  Compiled kernel_;
};

} // namespace streamexecutor
