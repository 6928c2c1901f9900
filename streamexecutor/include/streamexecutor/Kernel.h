/// \file
/// A kernel that is loaded on one device, with its parameter types:
///
///     using Saxpy = se::Kernel<float, se::GlobalDeviceMemory<const float>,
///                              se::GlobalDeviceMemory<float>, std::uint32_t>;
///
/// Device::createKernel and Module::getKernel check that list against the device code, and the
/// compiler checks each launch against the list. A Kernel is a shared handle, which any thread may
/// launch, or drop while launches are queued.
#pragma once

#include <streamexecutor/Error.h>
#include <streamexecutor/LaunchDimensions.h>
#include <streamexecutor/detail/ParameterInfo.h>

#include <memory>
#include <optional>
#include <span>
#include <string>

namespace streamexecutor {
namespace detail {
struct KernelImpl;
}

/// What a kernel needs and allows. Zero where the platform does not say.
struct KernelAttributes {
  std::size_t maxThreadsPerBlock = 0;
  std::size_t registersPerThread = 0;
  std::size_t localBytesPerThread = 0;
  std::size_t staticSharedBytes = 0;
  std::size_t maxDynamicSharedBytes = 0;
};

/// Ways to launch that need a device capability. See Kernel::withOptions.
struct LaunchOptions {
  /// All blocks run at once, so that they can wait for each other.
  bool cooperative = false;
  /// The kernel may start before the one ahead of it ends. It must call
  /// cudaGridDependencySynchronize() before it touches memory.
  bool programmaticDependent = false;
  /// The blocks in each thread-block cluster. It must divide every grid.
  std::optional<GridDimensions> cluster{};
};

/// What every Kernel has, whatever its parameters.
class SE_API KernelBase {
public:
  /// False for an empty handle: one that is default-constructed or moved from.
  explicit operator bool() const noexcept { return impl_ != nullptr; }
  /// The name that it was asked for by, which lives as long as the handle. Empty for an empty one.
  const std::string &getName() const noexcept;
  /// All zero for an empty handle.
  KernelAttributes getAttributes() const noexcept;
  /// How many such blocks one compute unit runs at once. Unsupported without that capability.
  Expected<std::size_t> getOccupancy(std::size_t threadsPerBlock,
                                     std::size_t sharedBytes = 0) const noexcept;

private:
  friend struct detail::Access;
  template <typename... Parameters> friend class Kernel;
  using Impl = std::shared_ptr<const detail::KernelImpl>;
  KernelBase() noexcept = default;
  explicit KernelBase(Impl impl) noexcept : impl_(std::move(impl)) {}
  Expected<Impl> applyOptions(const LaunchOptions &options) const noexcept;

  Impl impl_;
};

namespace detail {
template <typename KernelT>
Expected<KernelT> wrapKernel(Expected<std::shared_ptr<const KernelImpl>> impl) noexcept {
  if (!impl)
    return impl.takeError();
  return Access::make<KernelT>(std::move(*impl));
}

template <typename KernelT> struct KernelSignature;
} // namespace detail

/// A shared handle, for Stream::thenLaunch. Each parameter is a trivially copyable value, a
/// GlobalDeviceMemory, a SharedDeviceMemory, a DeviceFunction or a FunctionTable. A
/// `GlobalDeviceMemory<void>` takes memory of any type.
template <typename... Parameters> class Kernel : public KernelBase {
public:
  Kernel() noexcept = default;

  /// Another handle to the same code, which is always launched with `options`. Unsupported if the
  /// device lacks one of them.
  Expected<Kernel> withOptions(const LaunchOptions &options) const noexcept {
    return detail::wrapKernel<Kernel>(applyOptions(options));
  }

private:
  friend struct detail::Access;
  explicit Kernel(Impl impl) noexcept : KernelBase(std::move(impl)) {}
};

template <typename... P> struct detail::KernelSignature<Kernel<P...>> {
  static constexpr std::span<const ParameterInfo> parameters = parameterInfos<P...>;
};

} // namespace streamexecutor
