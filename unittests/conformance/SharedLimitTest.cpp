// The limit on a block's shared memory covers what a kernel declares and what a launch adds.
#include "CompileFixture.h"

namespace streamexecutor::test {
namespace {

constexpr const char *kernels = R"(
__global__ void both(int *out, int n) {
  __shared__ char fixed[FIXED];
  extern __shared__ char rest[];
  fixed[n % FIXED] = 1, rest[n - 1] = 2;
  __syncthreads();
  *out = fixed[(n + threadIdx.x) % FIXED] + rest[n - 1];
}
__global__ void dynamicOnly(int *out, int n) {
  extern __shared__ char rest[];
  rest[n - 1] = 2;
  __syncthreads();
  *out = rest[n - 1 - threadIdx.x];
})";

class SharedLimit : public CompilingDeviceTest {
protected:
  using Sized = Kernel<Memory<int>, int, SharedDeviceMemory<char>>;

  void SetUp() override {
    CompilingDeviceTest::SetUp();
    if (!IsSkipped() && !compilesCuda())
      GTEST_SKIP() << info().id << " does not compile CUDA";
  }

  Expected<Sized> build(const char *name, std::size_t fixedBytes) const {
    const auto module = device.compile(Source::cuda(kernels).define("FIXED", fixedBytes));
    return module ? module->getKernel<Sized>(name) : module.takeError();
  }
  static SharedDeviceMemory<char> bytes(std::size_t count) {
    return SharedDeviceMemory<char>::makeFromElementCount(count);
  }
  /// PoCL 5 reports none for any kernel, and so no limit can be checked there.
  bool hidesStaticMemory() const {
    return info().driver.starts_with("Portable Computing Language 5");
  }
};
SE_INSTANTIATE_ON_DEVICES(SharedLimit);

TEST_P(SharedLimit, CountsStaticAndDynamicMemoryTogether) {
  if (hidesStaticMemory())
    GTEST_SKIP() << "the driver does not say how much local memory a kernel has";
  constexpr std::size_t fixed = 16384;
  const Sized kernel = take(build("both", fixed));
  EXPECT_GE(kernel.getAttributes().staticSharedBytes, fixed);
  const std::size_t room = info().maxSharedBytes - fixed;
  const std::size_t tooMuch = room + 1;
  stream.thenLaunch(1, 1, kernel, allocate<int>(1), tooMuch, bytes(tooMuch));
  SE_EXPECT_ERROR(stream.reset(), InvalidArgument, "shared", std::to_string(tooMuch));
  // A driver may keep a little for itself.
  EXPECT_EQ(run(kernel, 1, room - 1024, bytes(room - 1024)), std::vector{3});
}

TEST_P(SharedLimit, LeavesOutTheStaticMemoryOfOtherKernels) {
  const std::size_t room = info().maxSharedBytes - 1024;
  EXPECT_EQ(run(take(build("dynamicOnly", 16384)), 1, room, bytes(room)), std::vector{2});
}

TEST_P(SharedLimit, RefusesAKernelWhoseStaticMemoryAloneIsTooMuch) {
  if (hidesStaticMemory())
    GTEST_SKIP() << "the driver does not say how much local memory a kernel has";
  const Error error = build("both", 2 * info().maxSharedBytes).takeError();
  // A GPU's compiler knows the limit.
  if (error.getCode() != ErrorCode::CompileFailed) {
    SE_EXPECT_ERROR(error, InvalidArgument, "shared", std::to_string(info().maxSharedBytes));
  }
}

} // namespace
} // namespace streamexecutor::test
