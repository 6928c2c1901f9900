#include "cuda/runtime/Launch.h"

#include "cuda/runtime/Device.h"
#include "cuda/runtime/Module.h"

namespace streamexecutor::cuda {
namespace {

[[gnu::always_inline]] inline CUresult submit(CUstream stream, const SeLaunch &launch) {
  LaunchAttributes attributes(launch, launch.flags);
  CUlaunchConfig config{};
  setShape(config, launch);
  config.hStream = stream;
  config.numAttrs = static_cast<unsigned>(attributes.get().size());
  config.attrs = config.numAttrs != 0 ? attributes.get().data() : nullptr;
  return withParameters(launch, [&](void **parameters) {
    return cu.LaunchKernelEx.raw(&config, plugin::getLaunchedKernel<Kernel>(launch).handle,
                                 parameters, nullptr);
  });
}

} // namespace

void LaunchAttributes::addAll(const SeLaunch &launch, std::uint32_t flags) {
  if (flags & SE_LAUNCH_COOPERATIVE)
    add(CU_LAUNCH_ATTRIBUTE_COOPERATIVE).cooperative = 1;
  if (flags & SE_LAUNCH_DEPENDENT)
    add(CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION)
        .programmaticStreamSerializationAllowed = 1;
  if (launch.cluster[0] != 0)
    add(CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION).clusterDim = {launch.cluster[0], launch.cluster[1],
                                                             launch.cluster[2]};
}

CUlaunchAttributeValue &LaunchAttributes::add(CUlaunchAttributeID id) {
  attributes_[count_] = {};
  attributes_[count_].id = id;
  return attributes_[count_++].value;
}

[[gnu::always_inline]] inline Error Device::launchDirectly(CUstream handle,
                                                           const SeLaunch &launch) {
  // Current drivers take the context from the stream, which saves switching to it and back. The
  // default stream names no context, and a driver that needs one refuses before it queues anything.
  const bool needsContext =
      handle == CU_STREAM_LEGACY || launchNeedsContext_.load(std::memory_order_relaxed);
  if (!needsContext && submit(handle, launch) == CUDA_SUCCESS) [[likely]]
    return Error::success();
  return launchInContext(handle, launch, !needsContext);
}

Error Device::launch(plugin::PlatformStream &stream, const SeLaunch &launch) {
  Batcher &batcher = getBatcher(stream);
  if (!batcher.isInUse())
    return launchDirectly(getHandle(stream), launch);
  if (batcher.take(launch))
    return Error::success();
  if (Error error = launchDirectly(getHandle(stream), launch))
    return error;
  batcher.noteLaunched(launch);
  return Error::success();
}

Error Device::launchInContext(CUstream stream, const SeLaunch &launch, bool wasRefused) {
  const ContextScope scope(context_);
  if (const CUresult result = submit(stream, launch); result != CUDA_SUCCESS)
    return explainLaunchFailure(result, launch);
  if (wasRefused)
    launchNeedsContext_.store(true, std::memory_order_relaxed);
  return Error::success();
}

Error Device::explainLaunchFailure(CUresult result, const SeLaunch &launch) {
  if (result == CUDA_ERROR_INVALID_CLUSTER_SIZE)
    return fail(
        ErrorCode::InvalidArgument,
        "a cluster of {}x{}x{} blocks does not suit this kernel and a grid of {}x{}x{}; a "
        "cluster must divide the grid, hold at most 8 blocks and match any __cluster_dims__",
        launch.cluster[0], launch.cluster[1], launch.cluster[2], launch.grid[0], launch.grid[1],
        launch.grid[2]);
  if (result == CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE) {
    const std::uint32_t threads = launch.block[0] * launch.block[1] * launch.block[2];
    if (const auto blocks =
            getOccupancy(plugin::getLaunchedKernel<Kernel>(launch), threads, launch.sharedBytes))
      return fail(ErrorCode::InvalidArgument,
                  "a cooperative grid of {} blocks cannot run at once; the device holds {} blocks "
                  "of {} threads of this kernel",
                  std::uint64_t{launch.grid[0]} * launch.grid[1] * launch.grid[2],
                  *blocks * description_.computeUnits, threads);
  }
  return cu.LaunchKernelEx.check(result);
}

Expected<std::uint32_t> Device::getOccupancy(plugin::PlatformKernel &kernel,
                                             std::uint32_t threadsPerBlock,
                                             std::uint64_t sharedBytes) {
  const ContextScope scope(context_);
  int blocks = 0;
  if (Error error = cu.OccupancyMaxActiveBlocksPerMultiprocessor(
          &blocks, static_cast<Kernel &>(kernel).handle, static_cast<int>(threadsPerBlock),
          sharedBytes))
    return error;
  return static_cast<std::uint32_t>(blocks);
}

} // namespace streamexecutor::cuda
