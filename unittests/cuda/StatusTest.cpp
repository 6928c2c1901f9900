#include "cuda/runtime/Status.h"
#include "support/Assertions.h"

namespace streamexecutor::test {
namespace {

TEST(CudaStatus, EveryCodeThatKillsTheContextIsADeviceFault) {
  for (const int code : {214, 220, 226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911})
    SE_EXPECT_ERROR(cuda::toError(static_cast<CUresult>(code), "cuStreamSynchronize"), DeviceFault,
                    "cannot use the device again")
        << code;
}

TEST(CudaStatus, OtherCodesNameTheCall) {
  SE_EXPECT_ERROR(cuda::toError(CUDA_ERROR_OUT_OF_MEMORY, "cuMemAlloc"), OutOfMemory, "cuMemAlloc");
  SE_EXPECT_ERROR(cuda::toError(CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, "cuLaunchKernelEx"),
                  InvalidArgument, "cuLaunchKernelEx");
  SE_EXPECT_ERROR(cuda::toError(static_cast<CUresult>(998), "cuInit"), Internal, "cuInit", "998");
}

} // namespace
} // namespace streamexecutor::test
