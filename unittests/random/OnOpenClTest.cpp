// Random kernels on an OpenCL driver, against the host.
#include "Comparison.h"

#include "support/DeviceTest.h"

namespace streamexecutor::test {
namespace {

class RandomKernelsOnOpenCl : public DeviceTest {};
SE_INSTANTIATE_ON_DEVICES(RandomKernelsOnOpenCl);

// PoCL takes two seconds to compile each.
TEST_P(RandomKernelsOnOpenCl, GiveTheResultsOfTheHost) {
  const auto kernels = random::generateKernels(0, isSimulator() ? 24 : 10);
  const random::Route host{"the host", "host", "", {{"SE_HOST_SHAPES", "0"}}};
  for (const random::Failure &failure : random::compare(kernels, random::runKernels(host, kernels),
                                                        random::getTestedRoutes(GetParam(), "")))
    ADD_FAILURE() << failure.report << "\nSee it with: se-random-kernels --print " << failure.seed;
}

} // namespace
} // namespace streamexecutor::test
