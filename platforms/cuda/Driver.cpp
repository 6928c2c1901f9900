#include "cuda/Driver.h"

#include <dlfcn.h>

namespace streamexecutor::cuda {

constinit Driver cu;

Error loadDriver() {
  // Never closed: handles in static objects may outlive everything here.
  void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (!library)
    return fail(ErrorCode::Unavailable, "no NVIDIA driver was found: {}", dlerror());
  const auto getProcAddress =
      reinterpret_cast<PFN_cuGetProcAddress_v12000>(dlsym(library, "cuGetProcAddress_v2"));
  if (!getProcAddress)
    return fail(ErrorCode::Unavailable,
                "the NVIDIA driver is too old: CUDA 12.0 (driver 525) or later is needed");

  CUresult result = CUDA_SUCCESS;
  const auto find = [&](auto &function, int version) {
    void *address = nullptr;
    result = getProcAddress(function.name, &address, version, CU_GET_PROC_ADDRESS_LEGACY_STREAM,
                            nullptr);
    // A missing symbol is a success with a null address.
    if (result == CUDA_SUCCESS)
      function.raw = reinterpret_cast<decltype(function.raw)>(address);
    return static_cast<bool>(function);
  };
  const auto missing = [&](const char *name) {
    if (result == CUDA_ERROR_STUB_LIBRARY)
      return fail(ErrorCode::Unavailable, "libcuda.so.1 is the toolkit's stub, not a driver");
    return fail(ErrorCode::Unavailable, "the NVIDIA driver does not provide {}", name);
  };
#define SE_CUDA_REQUIRE(function, version)                                                         \
  if (!find(cu.function, version))                                                                 \
    return missing(cu.function.name);
#define SE_CUDA_TRY(function, version) find(cu.function, version);
  SE_CUDA_REQUIRED_FUNCTIONS(SE_CUDA_REQUIRE)
  SE_CUDA_OPTIONAL_FUNCTIONS(SE_CUDA_TRY)
#undef SE_CUDA_REQUIRE
#undef SE_CUDA_TRY
  return Error::success();
}

} // namespace streamexecutor::cuda
