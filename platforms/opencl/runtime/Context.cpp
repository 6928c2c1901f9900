#include "opencl/runtime/Context.h"

#include <fmt/format.h>

#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>

namespace streamexecutor::opencl {
namespace {

constexpr cl_device_info svmCapabilities = 0x1053; // CL_DEVICE_SVM_CAPABILITIES
constexpr cl_bitfield coarseGrainBuffer = 1;       // CL_DEVICE_SVM_COARSE_GRAIN_BUFFER
constexpr cl_device_info subGroupSizes = 0x4108;   // CL_DEVICE_SUB_GROUP_SIZES_INTEL

template <typename Function> bool lookUp(Function *&function, const char *name) {
  function = reinterpret_cast<Function *>(dlsym(RTLD_DEFAULT, name));
  return function != nullptr;
}

/// Empty unless both the loader and the device have SVM.
std::optional<SvmApi> findSvm(cl_device_id device) {
  if (queryText(clGetDeviceInfo, device, CL_DEVICE_VERSION).starts_with("OpenCL 1.") ||
      !(query<cl_bitfield>(clGetDeviceInfo, device, svmCapabilities) & coarseGrainBuffer))
    return std::nullopt;
  SvmApi api{};
  if (lookUp(api.allocate, "clSVMAlloc") && lookUp(api.free, "clSVMFree") &&
      lookUp(api.copy, "clEnqueueSVMMemcpy") && lookUp(api.fill, "clEnqueueSVMMemFill") &&
      lookUp(api.setArgument, "clSetKernelArgSVMPointer") &&
      lookUp(api.setExecInfo, "clSetKernelExecInfo"))
    return api;
  return std::nullopt;
}

/// OpenCL does not say which work-items share a sub-group. A CPU's are the lanes of a vector, and
/// so neighbours in a row. A GPU's may be a tile of several rows.
bool findWarps(const Context &context) {
  if (context.kind != SE_DEVICE_CPU ||
      context.getText(CL_DEVICE_EXTENSIONS).find("cl_intel_required_subgroup_size") ==
          std::string::npos)
    return false;
  return std::ranges::count(context.get<std::array<std::size_t, 16>>(subGroupSizes), warpSize) != 0;
}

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
    context->svm = findSvm(device);
  context->baseAlignment = context->get<cl_uint>(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
  context->kind = getKind(context->get<cl_device_type>(CL_DEVICE_TYPE));
  context->discrete =
      context->kind == SE_DEVICE_GPU && !context->get<cl_bool>(CL_DEVICE_HOST_UNIFIED_MEMORY);
  context->hasWarps = findWarps(*context);
  context->workarounds = {queryText(clGetPlatformInfo, platform, CL_PLATFORM_NAME),
                          std::strtol(context->getText(CL_DRIVER_VERSION).c_str(), nullptr, 10),
                          context->kind == SE_DEVICE_CPU};
  return context;
}

} // namespace streamexecutor::opencl
