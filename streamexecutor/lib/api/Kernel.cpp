#include "api/Handles.h"

#include <streamexecutor/detail/BadIndex.h>

namespace streamexecutor {
namespace {

using namespace detail;

Error setCluster(KernelImpl &kernel, const GridDimensions &cluster, const std::string &operation) {
  if (Error error = kernel.device->require(Capability::Clusters, operation))
    return error;
  const std::array<std::uint64_t, 3> blocks{cluster.X, cluster.Y, cluster.Z};
  for (std::size_t axis = 0; axis < blocks.size(); ++axis) {
    if (blocks[axis] == 0 || blocks[axis] > kernel.maxGrid[axis])
      return invalid("{} on {}: a cluster of {}x{}x{} blocks; its {} must be from 1 to {}",
                     operation, kernel.device->id(), static_cast<std::int64_t>(cluster.X),
                     static_cast<std::int64_t>(cluster.Y), static_cast<std::int64_t>(cluster.Z),
                     "xyz"[axis], kernel.maxGrid[axis]);
    kernel.cluster[axis] = static_cast<std::uint32_t>(blocks[axis]);
  }
  return Error::success();
}

} // namespace

bool detail::mayWrite(const KernelBase &kernel, std::size_t index) noexcept {
  const auto &impl = Access::impl(kernel);
  return impl && std::ranges::binary_search(impl->writtenParameters, index);
}

void detail::markSelfContained(KernelBase &kernel) {
  auto marked = std::make_shared<KernelImpl>(*Access::impl(kernel));
  marked->launchFlags |= SE_LAUNCH_SELF_CONTAINED;
  Access::impl(kernel) = std::move(marked);
}

void detail::markChecksIndices(KernelBase &kernel, std::uint32_t parameter) {
  auto marked = std::make_shared<KernelImpl>(*Access::impl(kernel));
  HiddenArguments hidden = marked->hidden ? *marked->hidden : HiddenArguments();
  hidden.badIndexParameter = parameter;
  marked->hidden = std::make_shared<const HiddenArguments>(std::move(hidden));
  Access::impl(kernel) = std::move(marked);
}

const std::string &KernelBase::getName() const noexcept {
  static const std::string none;
  return impl_ ? impl_->name : none;
}

KernelAttributes KernelBase::getAttributes() const noexcept {
  return impl_ ? impl_->attributes : KernelAttributes{};
}

Expected<std::size_t> KernelBase::getOccupancy(std::size_t threadsPerBlock,
                                               std::size_t sharedBytes) const noexcept {
  return with(*this, "getOccupancy", [&](const KernelImpl &kernel) -> Expected<std::size_t> {
    const DriverDevice &device = *kernel.device;
    const KernelAttributes &limits = kernel.attributes;
    const std::string operation = fmt::format("getOccupancy of '{}'", kernel.name);
    if (Error error = device.require(Capability::Occupancy, operation))
      return error;
    if (threadsPerBlock == 0 || threadsPerBlock > limits.maxThreadsPerBlock)
      return invalid("{} on {}: a block of {} threads; this kernel allows from 1 to {}", operation,
                     device.id(), threadsPerBlock, limits.maxThreadsPerBlock);
    if (sharedBytes > limits.maxDynamicSharedBytes)
      return invalid("{} on {}: {} bytes of shared memory; this kernel allows {}", operation,
                     device.id(), sharedBytes, limits.maxDynamicSharedBytes);
    std::uint32_t blocks = 0;
    const SeStatus status = device.api.module.getOccupancy(
        device.handle, kernel.handle, static_cast<std::uint32_t>(threadsPerBlock), sharedBytes,
        &blocks);
    if (Error error = device.check(status, operation))
      return error;
    return blocks;
  });
}

Expected<KernelBase::Impl> KernelBase::applyOptions(const LaunchOptions &options) const noexcept {
  return with(*this, "withOptions", [&](const KernelImpl &original) -> Expected<Impl> {
    const std::string operation = fmt::format("withOptions of '{}'", original.name);
    auto kernel = std::make_shared<KernelImpl>(original);
    kernel->launchFlags = 0;
    kernel->cluster = {};
    if (options.cooperative) {
      if (Error error = kernel->device->require(Capability::CooperativeLaunch, operation))
        return error;
      kernel->launchFlags |= SE_LAUNCH_COOPERATIVE;
    }
    if (options.programmaticDependent) {
      if (Error error = kernel->device->require(Capability::ProgrammaticDependentLaunch, operation))
        return error;
      kernel->launchFlags |= SE_LAUNCH_DEPENDENT;
    }
    if (options.cluster) {
      if (Error error = setCluster(*kernel, *options.cluster, operation))
        return error;
    }
    return kernel;
  });
}

} // namespace streamexecutor
