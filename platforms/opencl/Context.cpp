#include "Context.h"

#include <fmt/format.h>

#include <cstdlib>

namespace streamexecutor::opencl {
namespace {

/// A simulator claims every type at once.
std::uint32_t getKind(cl_device_type type) {
  switch (type & ~cl_device_type{CL_DEVICE_TYPE_DEFAULT}) {
  case CL_DEVICE_TYPE_CPU:
    return SE_DEVICE_CPU;
  case CL_DEVICE_TYPE_GPU:
    return SE_DEVICE_GPU;
  default:
    return SE_DEVICE_OTHER;
  }
}

} // namespace

Expected<std::unique_ptr<Context>> Context::open(cl_device_id device) {
  const char *setting = std::getenv("SE_OPENCL_MEMORY");
  const std::string_view memory = setting && *setting ? setting : "auto";
  if (memory != "auto" && memory != "buffers")
    return make_error(ErrorCode::InvalidArgument,
                      fmt::format("SE_OPENCL_MEMORY is '{}'; use 'auto' or 'buffers'", memory));

  auto context = std::make_unique<Context>();
  context->device = device;
  const auto platform = context->get<cl_platform_id>(CL_DEVICE_PLATFORM);
  const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                              reinterpret_cast<cl_context_properties>(platform), 0};
  auto handle =
      create("clCreateContext", clCreateContext, properties, 1, &device, nullptr, nullptr);
  if (!handle)
    return handle.takeError();
  context->handle = std::move(*handle);
  if (memory == "auto")
    context->svm = SvmApi::find(device);
  context->baseAlignment = context->get<cl_uint>(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
  context->kind = getKind(context->get<cl_device_type>(CL_DEVICE_TYPE));
  context->discrete =
      context->kind == SE_DEVICE_GPU && !context->get<cl_bool>(CL_DEVICE_HOST_UNIFIED_MEMORY);
  const std::string driver = queryText(clGetPlatformInfo, platform, CL_PLATFORM_NAME);
  const bool poclOnCpu = driver == "Portable Computing Language" && context->kind == SE_DEVICE_CPU;
  context->nvidia = driver == "NVIDIA CUDA";
  context->needsFlush = !context->nvidia && !poclOnCpu;
  context->watchesGridWidths =
      poclOnCpu && std::strtol(context->getText(CL_DRIVER_VERSION).c_str(), nullptr, 10) < 6;
  context->serial = driver == "Oclgrind";
  return context;
}

} // namespace streamexecutor::opencl
