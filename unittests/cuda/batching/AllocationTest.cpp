#include "BatchingTest.h"
#include "core/HeapWatch.h"

#include <random>

namespace streamexecutor::test {
namespace {

class BatchingHeap : public BatchingTest {};

TEST_F(BatchingHeap, SteadyLaunchesAllocateNothing) {
  for (const bool hasPattern : {true, false}) {
    Stream stream = createWarmStream();
    std::mt19937 random(1);
    const std::array kernels{a, b, c};
    const auto loop = [&] {
      for (unsigned i = 0; i < 1000; ++i)
        launch(stream, kernels[(hasPattern ? i : random()) % kernels.size()]);
      dieIfError(stream.flush());
    };
    // A short batch can recur by chance, and is then given a chain, so these runs are all alike.
    const auto sameLoop = [&] {
      random.seed(1);
      for (int i = 0; i < 3; ++i)
        loop();
    };
    // The last chain to be built is that of a burst's first launch.
    for (int i = 0; i < 30; ++i)
      sameLoop();
    settle(stream, sameLoop);
    EXPECT_EQ(countOurAllocations(sameLoop), 0U);
    EXPECT_GT(countFromGraphs(fake::takeWork()), 2900U);
  }
}

} // namespace
} // namespace streamexecutor::test
