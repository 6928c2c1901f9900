#include "opencl/runtime/Device.h"

#include "opencl/compiler/Unit.h"

#include <fmt/format.h>

#include <algorithm>

namespace streamexecutor::opencl {
namespace {

constexpr cl_device_info warpSizeQuery = 0x4003; // CL_DEVICE_WARP_SIZE_NV
constexpr std::uint32_t everyPowerOfTwoTo128 = 0xff;

std::uint64_t getCapabilities(const Context &context) {
  std::uint64_t capabilities = SE_CAN_COPY_PITCHED | SE_CAN_TIME_EVENTS | SE_CAN_SYNC_THREADS;
  if (context.get<cl_bool>(CL_DEVICE_COMPILER_AVAILABLE))
    capabilities |= SE_CAN_COMPILE | SE_CAN_GIVE_FUNCTIONS;
  if (context.get<cl_bool>(CL_DEVICE_LINKER_AVAILABLE))
    capabilities |= SE_CAN_LINK;
  if (context.svm)
    capabilities |= SE_CAN_GIVE_ADDRESSES;
  if (context.discrete)
    capabilities |= SE_CAN_ALLOCATE_PINNED;
  if (context.get<cl_device_fp_config>(CL_DEVICE_DOUBLE_FP_CONFIG) != 0)
    capabilities |= SE_CAN_USE_DOUBLE;
  return capabilities;
}

} // namespace

plugin::DeviceDescription Device::getInfo() {
  const Context &context = *context_;
  plugin::DeviceDescription info;
  info.name = context.getText(CL_DEVICE_NAME);
  info.driver = fmt::format(
      "{} {}, {}",
      queryText(clGetPlatformInfo, context.get<cl_platform_id>(CL_DEVICE_PLATFORM),
                CL_PLATFORM_NAME),
      context.getText(CL_DRIVER_VERSION), context.svm ? "shared virtual memory" : "buffers");
  info.kind = context.kind;
  info.formats = {std::string(moduleFormat), std::string(openclLanguage)};
  info.capabilities = getCapabilities(context);
  info.totalMemoryBytes = context.get<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE);
  info.maxAllocationBytes =
      context.get<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE) - Memory::getPadding(context);
  info.maxSharedBytes = context.get<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE);
  info.maxParameterBytes = context.get<std::size_t>(CL_DEVICE_MAX_PARAMETER_SIZE);
  info.maxThreadsPerBlock = context.get<std::size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE);
  // The query needs room for every dimension, and a device may have more than three.
  const auto maxBlock = context.get<std::array<std::size_t, 16>>(CL_DEVICE_MAX_WORK_ITEM_SIZES);
  std::copy_n(maxBlock.begin(), info.maxBlock.size(), info.maxBlock.begin());
  info.computeUnits = context.get<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS);
  const bool tellsWarpSize =
      context.getText(CL_DEVICE_EXTENSIONS).find("cl_nv_device_attribute_query") !=
      std::string::npos;
  info.warpSize = tellsWarpSize ? std::max(context.get<cl_uint>(warpSizeQuery), 1U) : 1;
  info.sliceAlignment = context.svm ? 0 : context.baseAlignment;
  info.fillPatternSizes = everyPowerOfTwoTo128;
  return info;
}

} // namespace streamexecutor::opencl
