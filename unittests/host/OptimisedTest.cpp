// Host kernels whose loop is optimised, as it is in a user's program.
#include "support/Assertions.h"

#include <streamexecutor/StreamExecutor.h>

namespace streamexecutor::test {
namespace {

using Wide = float __attribute__((vector_size(32)));

Wide twice(Wide wide) { return wide + wide; }
Wide (*volatile callTwice)(Wide) = twice;

// A loop that is built for other instructions than its callee passes such a vector differently.
TEST(OptimisedHostKernel, PassesAWideVectorToAnotherFunction) {
  const Device device = getOrDie(PlatformManager::getDevice("host"));
  MultiKernelLoaderSpec spec;
  spec.addHostKernel("ends", [](const HostThread &thread, float *out) {
    const Wide doubled = callTwice(Wide{1, 2, 3, 4, 5, 6, 7, 8});
    out[thread.globalX()] = doubled[0] + doubled[7];
  });
  const auto ends = getOrDie(device.createKernel<Kernel<GlobalDeviceMemory<float>>>(spec));
  Stream stream = getOrDie(device.createStream());
  for (const std::size_t threads : {31, 32}) {
    const auto out = getOrDie(stream.allocate<float>(threads));
    std::vector<float> result(threads);
    SE_EXPECT_OK(
        stream.thenLaunch(threads, 1, ends, out).thenCopyD2H(out, result).blockHostUntilDone());
    EXPECT_EQ(result, std::vector<float>(threads, 18));
  }
}

} // namespace
} // namespace streamexecutor::test
