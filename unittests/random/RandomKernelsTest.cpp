#include "Comparison.h"

#include "support/Assertions.h"

#include <gtest/gtest.h>

#include <set>

namespace streamexecutor::random {
namespace {

constexpr unsigned batchSize = 16, batchCount = 3;

/// The reference is not optimised, which saves time and leaves it fewer ways to be wrong.
std::vector<Expected<Outputs>> runReference(std::span<const RandomKernel> kernels) {
  return runKernels(getSystemRoute("-O0"), kernels);
}

std::vector<Route> getDefaultRoutes() {
  std::vector<Route> routes = getTestedRoutes("host", "");
  for (Route &route : routes)
    route.settings.push_back({"SE_HOST_CXX", std::nullopt});
  return routes;
}

/// Agreement would prove nothing if the outputs ignored what the kernels compute.
void expectTellingOutputs(std::vector<RandomKernel> kernels,
                          std::span<const Expected<Outputs>> outputs) {
  for (RandomKernel &kernel : kernels)
    for (std::size_t i = 0; i < kernel.in.size(); i += 2)
      kernel.in[i] ^= 0x15;
  const std::vector<Expected<Outputs>> changed = runReference(kernels);

  unsigned storing = 0, followingInput = 0;
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    SE_ASSERT_OK(outputs[i]);
    SE_ASSERT_OK(changed[i]);
    const std::set hashes(outputs[i]->hashes.begin(), outputs[i]->hashes.end());
    EXPECT_GT(hashes.size(), kernels[i].getThreadCount() * 9 / 10) << describe(kernels[i]);
    EXPECT_FALSE(hashes.contains(0)) << describe(kernels[i]);
    storing += outputs[i]->data != kernels[i].data;
    followingInput += outputs[i]->hashes != changed[i]->hashes;
  }
  EXPECT_GE(storing, kernels.size() / 4);
  EXPECT_GE(followingInput, kernels.size() / 2);
}

class RandomKernels : public testing::TestWithParam<unsigned> {};
INSTANTIATE_TEST_SUITE_P(, RandomKernels, testing::Range(0U, batchCount *batchSize, batchSize));

TEST_P(RandomKernels, GiveTheResultsOfTheSystemsCompiler) {
  const std::vector<RandomKernel> kernels = generateKernels(GetParam(), batchSize);
  const std::vector<Expected<Outputs>> expected = runReference(kernels);
  for (const Failure &failure : compare(kernels, expected, getDefaultRoutes()))
    ADD_FAILURE() << failure.report << "\nSee it with: se-random-kernels --print " << failure.seed;
  expectTellingOutputs(kernels, expected);
}

TEST(Comparison, NamesTheSeedAndTheFirstDifference) {
  const std::vector<RandomKernel> kernels = generateKernels(5, 2);
  std::vector<Expected<Outputs>> expected = runReference(kernels);
  SE_ASSERT_OK(expected[1]);
  expected[1]->data[3] ^= 1;
  expected[1]->data[9] ^= 1;
  const std::vector<Failure> failures =
      compare(kernels, expected, std::array{getSystemRoute("-O0")});
  ASSERT_EQ(failures.size(), 1U);
  EXPECT_EQ(failures[0].seed, 6U);
  EXPECT_NE(failures[0].report.find("data[3]"), std::string::npos) << failures[0].report;
}

TEST(Comparison, GoesOnAfterAKernelThatDoesNotCompile) {
  std::vector<RandomKernel> kernels = generateKernels(5, 2);
  kernels[0].text += "not C++";
  const std::vector<Expected<Outputs>> outputs = runReference(kernels);
  SE_EXPECT_ERROR(outputs[0], CompileFailed);
  SE_EXPECT_OK(outputs[1]);
}

// Change the number whenever the generator changes on purpose.
TEST(Generator, GivesTheSameKernelsWithEveryCompiler) {
  std::uint64_t hash = 0;
  for (const RandomKernel &kernel : generateKernels(0, 50)) {
    for (const unsigned char letter : describe(kernel) + kernel.text)
      hash = hash * 1099511628211 + letter;
    hash += kernel.in.back() + kernel.data.back() + kernel.p.d + kernel.q[3];
  }
  EXPECT_EQ(hash, 15772191243107649928U);
}

TEST(Generator, CoversTheLanguageWithinTheTestedSeeds) {
  std::string text;
  for (const RandomKernel &kernel : generateKernels(0, batchCount * batchSize))
    text += kernel.text;
  for (const char *construct : {"switch",
                                "goto",
                                "continue",
                                "do {",
                                "hashes[gid] = h; return",
                                "__syncthreads_count",
                                "__syncthreads_and",
                                "__syncthreads_or",
                                "extern __shared__",
                                "__shfl_sync",
                                "__shfl_up_sync",
                                "__shfl_down_sync",
                                "__shfl_xor_sync",
                                "__any_sync",
                                "__all_sync",
                                "__match_any_sync",
                                "__syncwarp",
                                "if (taken",
                                "atomicAdd",
                                "memcpy",
                                "__constant__",
                                "__noinline__"})
    EXPECT_NE(text.find(construct), std::string::npos) << construct;
}

} // namespace
} // namespace streamexecutor::random
