#include "cuda/runtime/Status.h"

#include "cuda/runtime/Driver.h"

namespace streamexecutor::cuda {

ErrorCode classify(CUresult result) {
  // The driver may be newer than the toolkit's header, which then lacks these.
  constexpr int contained = 226, tensorMemoryLeak = 721;
  switch (static_cast<int>(result)) {
  case CUDA_SUCCESS:
    return ErrorCode::Success;
  case CUDA_ERROR_OUT_OF_MEMORY:
    return ErrorCode::OutOfMemory;
  case CUDA_ERROR_INVALID_VALUE:
  case CUDA_ERROR_INVALID_DEVICE:
  case CUDA_ERROR_INVALID_HANDLE:
  case CUDA_ERROR_INVALID_IMAGE:
  case CUDA_ERROR_INVALID_SOURCE:
  case CUDA_ERROR_INVALID_CLUSTER_SIZE:
  case CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES:
  case CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE:
    return ErrorCode::InvalidArgument;
  case CUDA_ERROR_NOT_FOUND:
    return ErrorCode::NotFound;
  case CUDA_ERROR_NOT_INITIALIZED:
  case CUDA_ERROR_DEINITIALIZED:
  case CUDA_ERROR_STUB_LIBRARY:
  case CUDA_ERROR_NO_DEVICE:
  case CUDA_ERROR_DEVICE_UNAVAILABLE:
  case CUDA_ERROR_CONTEXT_IS_DESTROYED:
    return ErrorCode::Unavailable;
  case CUDA_ERROR_NOT_SUPPORTED:
  case CUDA_ERROR_NO_BINARY_FOR_GPU:
  case CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
  case CUDA_ERROR_JIT_COMPILER_NOT_FOUND:
  case CUDA_ERROR_JIT_COMPILATION_DISABLED:
    return ErrorCode::Unsupported;
  case CUDA_ERROR_INVALID_PTX:
    return ErrorCode::CompileFailed;
  case CUDA_ERROR_ECC_UNCORRECTABLE:
  case CUDA_ERROR_NVLINK_UNCORRECTABLE:
  case CUDA_ERROR_ILLEGAL_ADDRESS:
  case CUDA_ERROR_LAUNCH_TIMEOUT:
  case CUDA_ERROR_ASSERT:
  case CUDA_ERROR_HARDWARE_STACK_ERROR:
  case CUDA_ERROR_ILLEGAL_INSTRUCTION:
  case CUDA_ERROR_MISALIGNED_ADDRESS:
  case CUDA_ERROR_INVALID_ADDRESS_SPACE:
  case CUDA_ERROR_INVALID_PC:
  case CUDA_ERROR_LAUNCH_FAILED:
  case CUDA_ERROR_MPS_CLIENT_TERMINATED:
  case CUDA_ERROR_EXTERNAL_DEVICE:
  case contained:
  case tensorMemoryLeak:
    return ErrorCode::DeviceFault;
  default:
    return ErrorCode::Internal;
  }
}

std::string describe(CUresult result) {
  const char *name = nullptr;
  const char *text = nullptr;
  if (cu.GetErrorName && cu.GetErrorString && cu.GetErrorName.raw(result, &name) == CUDA_SUCCESS &&
      cu.GetErrorString.raw(result, &text) == CUDA_SUCCESS)
    return fmt::format("{} ({})", text, name);
  return fmt::format("CUDA error {}", static_cast<int>(result));
}

Error toError(CUresult result, std::string_view operation) {
  const ErrorCode code = classify(result);
  // The call that reports a fault is seldom its cause, so naming it would mislead.
  if (code == ErrorCode::DeviceFault)
    return fail(code, "{}; this process cannot use the device again", describe(result));
  return fail(code, "{}: {}", operation, describe(result));
}

} // namespace streamexecutor::cuda
