#include "cuda/runtime/Device.h"

namespace streamexecutor::cuda {
namespace {

/// Zero if the driver does not know the attribute.
std::uint32_t getAttribute(CUdevice device, CUdevice_attribute attribute) {
  int value = 0;
  cu.DeviceGetAttribute.raw(&value, attribute, device);
  return static_cast<std::uint32_t>(value);
}

std::uint64_t findCapabilities(CUdevice device, const plugin::DeviceDescription &description) {
  std::uint64_t capabilities = SE_CAN_GIVE_ADDRESSES | SE_CAN_ALLOCATE_PINNED |
                               SE_CAN_COPY_PITCHED | SE_CAN_TIME_EVENTS | SE_CAN_GIVE_GLOBALS |
                               SE_CAN_GIVE_OCCUPANCY | SE_CAN_USE_DOUBLE | SE_CAN_SYNC_THREADS |
                               SE_CAN_COMPILE | SE_CAN_LINK | SE_CAN_GIVE_FUNCTIONS;
  if (getAttribute(device, CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED))
    capabilities |= SE_CAN_REGISTER_PINNED;
  if (getAttribute(device, CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH))
    capabilities |= SE_CAN_LAUNCH_COOPERATIVE;
  if (getAttribute(device, CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH))
    capabilities |= SE_CAN_LAUNCH_CLUSTERS;
  if (description.architectureMajor >= 9)
    capabilities |= SE_CAN_LAUNCH_DEPENDENT;
  if (description.maxStreamPriority > 0)
    capabilities |= SE_CAN_PRIORITIZE_STREAMS;
  if (cu.GraphAddNode)
    capabilities |= SE_CAN_BUILD_GRAPHS;
  return capabilities;
}

/// The device's context is current.
Expected<plugin::DeviceDescription> describeDevice(CUdevice device, int version) {
  std::array<char, 256> name{};
  std::size_t memoryBytes = 0;
  int leastPriority = 0, greatestPriority = 0;
  if (Error error = cu.DeviceGetName(name.data(), name.size() - 1, device))
    return error;
  if (Error error = cu.DeviceTotalMem(&memoryBytes, device))
    return error;
  if (Error error = cu.CtxGetStreamPriorityRange(&leastPriority, &greatestPriority))
    return error;

  const auto get = [&](CUdevice_attribute attribute) { return getAttribute(device, attribute); };
  plugin::DeviceDescription d;
  d.name = name.data();
  d.driver = fmt::format("NVIDIA CUDA {}.{}", version / 1000, version % 1000 / 10);
  d.kind = SE_DEVICE_GPU;
  d.formats = {"fatbin", "cubin", "ptx", std::string(sourceFormat), std::string(ptxBundleFormat)};
  d.totalMemoryBytes = memoryBytes;
  d.maxSharedBytes = get(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
  d.maxThreadsPerBlock = get(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  d.maxBlock = {get(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X), get(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y),
                get(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z)};
  d.maxGrid = {get(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X), get(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y),
               get(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z)};
  d.computeUnits = get(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  d.warpSize = get(CU_DEVICE_ATTRIBUTE_WARP_SIZE);
  d.architectureMajor = get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
  d.architectureMinor = get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  // No attribute gives this limit, which CUDA 12.1 raised for Volta and later.
  d.maxParameterBytes = d.architectureMajor >= 7 && version >= 12010 ? 32764 : 4096;
  d.fillPatternSizes = 1 | 2 | 4;
  // CUDA's priorities run down from its default, zero.
  d.maxStreamPriority = static_cast<std::uint32_t>(-greatestPriority);
  d.capabilities = findCapabilities(device, d);
  return d;
}

} // namespace

Expected<std::unique_ptr<plugin::PlatformDevice>> Device::open(int ordinal) {
  CUdevice device = 0;
  CUcontext context = nullptr;
  int version = 0;
  if (Error error = cu.DriverGetVersion(&version))
    return error;
  if (Error error = cu.DeviceGet(&device, ordinal))
    return error;
  // The runtime API and the vendor's libraries use this context too. It is never released.
  if (Error error = cu.DevicePrimaryCtxRetain(&context, device))
    return error;
  const ContextScope scope(context);
  auto description = describeDevice(device, version);
  if (!description)
    return description.takeError();
  auto stream = makeStream(context, 0);
  if (!stream)
    return stream.takeError();
  return std::unique_ptr<Device>(new Device(device, context, std::move(*description),
                                            Toolkit::find(version / 1000), std::move(*stream)));
}

} // namespace streamexecutor::cuda
