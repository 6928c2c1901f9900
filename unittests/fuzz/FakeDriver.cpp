#include "FakeDriver.h"

#include "opencl/runtime/Api.h"

namespace {

streamexecutor::fuzz::DriverReplies driverReplies;

cl_int replyWithBytes(const void *bytes, size_t count, size_t room, void *value, size_t *size) {
  if (size)
    *size = count;
  if (value && room < count)
    return CL_INVALID_VALUE;
  if (value)
    std::memcpy(value, bytes, count);
  return CL_SUCCESS;
}

cl_int replyWithText(const std::string &text, size_t room, void *value, size_t *size) {
  return replyWithBytes(text.c_str(), text.size() + 1, room, value, size);
}

cl_int replyWithNumber(cl_uint number, size_t room, void *value, size_t *size) {
  return replyWithBytes(&number, sizeof number, room, value, size);
}

template <typename Handle> Handle makeHandle(cl_int *status) {
  *status = CL_SUCCESS;
  return reinterpret_cast<Handle>(&driverReplies);
}

cl_int getBuildStatus() {
  return driverReplies.buildLog.empty() ? CL_SUCCESS : CL_BUILD_PROGRAM_FAILURE;
}

} // namespace

void streamexecutor::fuzz::setDriverReplies(DriverReplies replies) {
  driverReplies = std::move(replies);
}

cl_int clGetDeviceInfo(cl_device_id, cl_device_info name, size_t room, void *value, size_t *size) {
  if (name != CL_DEVICE_VERSION && name != CL_DEVICE_EXTENSIONS)
    return CL_INVALID_VALUE;
  return replyWithText(driverReplies.deviceText, room, value, size);
}

cl_program clCreateProgramWithSource(cl_context, cl_uint, const char **, const size_t *,
                                     cl_int *status) {
  return makeHandle<cl_program>(status);
}

cl_int clBuildProgram(cl_program, cl_uint, const cl_device_id *, const char *,
                      void (*)(cl_program, void *), void *) {
  return getBuildStatus();
}

cl_int clCompileProgram(cl_program, cl_uint, const cl_device_id *, const char *, cl_uint,
                        const cl_program *, const char **, void (*)(cl_program, void *), void *) {
  return getBuildStatus();
}

cl_int clGetProgramBuildInfo(cl_program, cl_device_id, cl_program_build_info name, size_t room,
                             void *value, size_t *size) {
  return name == CL_PROGRAM_BUILD_LOG ? replyWithText(driverReplies.buildLog, room, value, size)
                                      : CL_INVALID_VALUE;
}

cl_int clGetProgramInfo(cl_program, cl_program_info name, size_t room, void *value, size_t *size) {
  return name == CL_PROGRAM_KERNEL_NAMES
             ? replyWithText(driverReplies.kernelNames, room, value, size)
             : CL_INVALID_VALUE;
}

cl_int clReleaseProgram(cl_program) { return CL_SUCCESS; }

cl_kernel clCreateKernel(cl_program, const char *, cl_int *status) {
  return makeHandle<cl_kernel>(status);
}

cl_int clGetKernelInfo(cl_kernel, cl_kernel_info name, size_t room, void *value, size_t *size) {
  return name == CL_KERNEL_NUM_ARGS
             ? replyWithNumber(driverReplies.parameterTypes.size(), room, value, size)
             : CL_INVALID_VALUE;
}

cl_int clGetKernelArgInfo(cl_kernel, cl_uint index, cl_kernel_arg_info name, size_t room,
                          void *value, size_t *size) {
  const std::string &type = driverReplies.parameterTypes.at(index);
  if (name == CL_KERNEL_ARG_TYPE_NAME)
    return replyWithText(type, room, value, size);
  return replyWithNumber(type.starts_with("__local") ? CL_KERNEL_ARG_ADDRESS_LOCAL
                                                     : CL_KERNEL_ARG_ADDRESS_GLOBAL,
                         room, value, size);
}

cl_int clReleaseKernel(cl_kernel) { return CL_SUCCESS; }
