#include "cuda/runtime/Driver.h"

#include <dlfcn.h>

namespace streamexecutor::cuda {
namespace {
PFN_cuGetProcAddress_v12000 getProcAddress = nullptr;
}

constinit Driver cu;

void *findDriverFunction(const char *name, int version) {
  // A missing function is a success with a null address.
  void *address = nullptr;
  const CUresult result =
      getProcAddress(name, &address, version, CU_GET_PROC_ADDRESS_LEGACY_STREAM, nullptr);
  return result == CUDA_SUCCESS ? address : nullptr;
}

Error loadDriver() {
  // Never closed: handles in static objects may outlive everything here.
  void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (!library)
    return fail(ErrorCode::Unavailable, "no NVIDIA driver was found: {}", dlerror());
  getProcAddress =
      reinterpret_cast<decltype(getProcAddress)>(dlsym(library, "cuGetProcAddress_v2"));
  if (!getProcAddress)
    return fail(ErrorCode::Unavailable,
                "the NVIDIA driver is too old: CUDA 12.0 (driver 525) or later is needed");

#define SE_CUDA_REQUIRE(function, version)                                                         \
  if (!cu.function.bind(version))                                                                  \
    return fail(ErrorCode::Unavailable,                                                            \
                "libcuda.so.1 does not provide {}; is it the toolkit's stub?", cu.function.name);
#define SE_CUDA_TRY(function, version) cu.function.bind(version);
  SE_CUDA_REQUIRED_FUNCTIONS(SE_CUDA_REQUIRE)
  SE_CUDA_OPTIONAL_FUNCTIONS(SE_CUDA_TRY)
#undef SE_CUDA_REQUIRE
#undef SE_CUDA_TRY
  return Error::success();
}

} // namespace streamexecutor::cuda
