#include "Svm.h"

#include <dlfcn.h>

namespace streamexecutor::opencl {
namespace {

constexpr cl_device_info svmCapabilities = 0x1053; // CL_DEVICE_SVM_CAPABILITIES
constexpr cl_bitfield coarseGrainBuffer = 1;       // CL_DEVICE_SVM_COARSE_GRAIN_BUFFER

template <typename Function> bool lookUp(Function *&function, const char *name) {
  function = reinterpret_cast<Function *>(dlsym(RTLD_DEFAULT, name));
  return function != nullptr;
}

} // namespace

std::optional<SvmApi> SvmApi::find(cl_device_id device) {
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

} // namespace streamexecutor::opencl
