// The environment is read once, when the first device opens, so each case is a process of its own.
#include "BatchingTest.h"

#include <cstdlib>

namespace streamexecutor::test {
namespace {

/// Sets a variable for the processes that are started while it lives.
class Variable {
public:
  Variable(const char *name, const char *value) : name_(name) { setenv(name, value, 1); }
  Variable(const Variable &) = delete;
  ~Variable() { unsetenv(name_); }

private:
  const char *name_;
};

class BatchingSettings : public BatchingTest {
protected:
  bool holdsAnyIn(Batching batching) {
    Stream stream = take(device.createStream({.batching = batching}));
    return holdsAny(stream, a);
  }
};

TEST_F(BatchingSettings, SeBatch0MakesAutoOffAndLeavesOn) {
  const Variable batch("SE_BATCH", "0");
  runAlone([&] {
    EXPECT_FALSE(holdsAnyIn(Batching::Auto));
    createWarmStream(Batching::On);
  });
}

TEST_F(BatchingSettings, SeBatch1MakesAutoOnAndLeavesOff) {
  const Variable batch("SE_BATCH", "1");
  runAlone([&] {
    fake::setContextCurrent(true);
    createWarmStream(Batching::Auto);
    EXPECT_FALSE(holdsAnyIn(Batching::Off));
  });
}

TEST(BatchingSetting, AnotherValueOfSeBatchIsAnError) {
  const Variable batch("SE_BATCH", "sometimes");
  EXPECT_DEATH(dieIfError(PlatformManager::getDevice("cuda").takeError()), "SE_BATCH.*sometimes");
}

TEST_F(BatchingSettings, NothingIsBatchedUnderSeTrace) {
  const Variable variable("SE_TRACE", "/dev/null");
  runAlone([&] {
    const std::size_t before = fake::getCounts().replays;
    EXPECT_FALSE(holdsAnyIn(Batching::On));
    EXPECT_EQ(fake::getCounts().replays, before);
  });
}

TEST_F(BatchingSettings, NothingIsBatchedUnderSeDebug) {
  const Variable variable("SE_DEBUG", "1");
  runAlone([&] {
    const std::size_t before = fake::getCounts().replays;
    EXPECT_FALSE(holdsAnyIn(Batching::On));
    EXPECT_EQ(fake::getCounts().replays, before);
  });
}

} // namespace
} // namespace streamexecutor::test
