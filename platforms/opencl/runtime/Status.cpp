#include "opencl/runtime/Status.h"

#include <fmt/format.h>

namespace streamexecutor::opencl {
namespace {

struct KnownStatus {
  cl_int status;
  std::string_view name;
  ErrorCode code;
};

#define SE_STATUS(status, code)                                                                    \
  { status, #status, ErrorCode::code }
constexpr KnownStatus knownStatuses[] = {
    SE_STATUS(CL_DEVICE_NOT_FOUND, Unavailable),
    SE_STATUS(CL_DEVICE_NOT_AVAILABLE, Unavailable),
    SE_STATUS(CL_COMPILER_NOT_AVAILABLE, Unavailable),
    SE_STATUS(CL_LINKER_NOT_AVAILABLE, Unavailable),
    SE_STATUS(CL_MEM_OBJECT_ALLOCATION_FAILURE, OutOfMemory),
    SE_STATUS(CL_OUT_OF_RESOURCES, OutOfMemory),
    SE_STATUS(CL_OUT_OF_HOST_MEMORY, OutOfMemory),
    SE_STATUS(CL_INVALID_BUFFER_SIZE, OutOfMemory),
    SE_STATUS(CL_BUILD_PROGRAM_FAILURE, CompileFailed),
    SE_STATUS(CL_COMPILE_PROGRAM_FAILURE, CompileFailed),
    SE_STATUS(CL_LINK_PROGRAM_FAILURE, CompileFailed),
    SE_STATUS(CL_INVALID_BUILD_OPTIONS, CompileFailed),
    SE_STATUS(CL_INVALID_COMPILER_OPTIONS, CompileFailed),
    SE_STATUS(CL_INVALID_LINKER_OPTIONS, CompileFailed),
    SE_STATUS(CL_INVALID_BINARY, CompileFailed),
    SE_STATUS(CL_INVALID_PROGRAM_EXECUTABLE, CompileFailed),
    SE_STATUS(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, DeviceFault),
    SE_STATUS(CL_INVALID_COMMAND_QUEUE, DeviceFault),
    SE_STATUS(CL_INVALID_KERNEL_NAME, NotFound),
    SE_STATUS(CL_INVALID_ARG_INDEX, SignatureMismatch),
    SE_STATUS(CL_INVALID_ARG_VALUE, SignatureMismatch),
    SE_STATUS(CL_INVALID_ARG_SIZE, SignatureMismatch),
    SE_STATUS(CL_INVALID_KERNEL_ARGS, SignatureMismatch),
    SE_STATUS(CL_PROFILING_INFO_NOT_AVAILABLE, Unsupported),
    SE_STATUS(CL_INVALID_QUEUE_PROPERTIES, Unsupported),
    SE_STATUS(CL_INVALID_VALUE, InvalidArgument),
    SE_STATUS(CL_INVALID_OPERATION, InvalidArgument),
    SE_STATUS(CL_INVALID_CONTEXT, InvalidArgument),
    SE_STATUS(CL_INVALID_MEM_OBJECT, InvalidArgument),
    SE_STATUS(CL_INVALID_EVENT, InvalidArgument),
    SE_STATUS(CL_MEM_COPY_OVERLAP, InvalidArgument),
    SE_STATUS(CL_MISALIGNED_SUB_BUFFER_OFFSET, InvalidArgument),
    SE_STATUS(CL_INVALID_WORK_GROUP_SIZE, InvalidArgument),
    SE_STATUS(CL_INVALID_WORK_ITEM_SIZE, InvalidArgument),
    SE_STATUS(CL_INVALID_GLOBAL_WORK_SIZE, InvalidArgument),
    SE_STATUS(CL_INVALID_HOST_PTR, InvalidArgument),
    SE_STATUS(CL_MAP_FAILURE, OutOfMemory),
    SE_STATUS(CL_KERNEL_ARG_INFO_NOT_AVAILABLE, Unsupported),
    SE_STATUS(CL_INVALID_SAMPLER, SignatureMismatch),
    SE_STATUS(CL_INVALID_PLATFORM, Internal),
    SE_STATUS(CL_INVALID_DEVICE, Internal),
    SE_STATUS(CL_INVALID_PROPERTY, Internal),
    SE_STATUS(CL_INVALID_PROGRAM, Internal),
    SE_STATUS(CL_INVALID_KERNEL, Internal),
    SE_STATUS(CL_INVALID_KERNEL_DEFINITION, Internal),
    SE_STATUS(CL_INVALID_WORK_DIMENSION, Internal),
    SE_STATUS(CL_INVALID_EVENT_WAIT_LIST, Internal),
    {-9999, "an illegal memory access", ErrorCode::DeviceFault}, // NVIDIA's own.
};
#undef SE_STATUS

KnownStatus describe(cl_int status) {
  for (const KnownStatus &known : knownStatuses)
    if (known.status == status)
      return known;
  return {status, "an OpenCL error", ErrorCode::Internal};
}

} // namespace

Error makeError(cl_int status, std::string_view call) {
  const KnownStatus known = describe(status);
  return make_error(known.code, fmt::format("{} failed with {} ({})", call, known.name, status));
}

Error makeFault(cl_int status) {
  return make_error(ErrorCode::DeviceFault,
                    fmt::format("queued work failed with {} ({})", describe(status).name, status));
}

} // namespace streamexecutor::opencl
