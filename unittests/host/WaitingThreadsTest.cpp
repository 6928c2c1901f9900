// A thread that waits for a stream may run its array expressions, but none of the program's code.
#include "HostTest.h"

#include <streamexecutor/Array.h>

#include <cerrno>
#include <cfenv>
#include <csignal>
#include <functional>
#include <pthread.h>
#include <thread>

namespace streamexecutor::test {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// Enough work that a launch is shared, and little enough that it counts as brief.
void keepBusy() {
  for (const Clock::time_point end = Clock::now() + 10us; Clock::now() < end;) {
  }
}

bool isBlocked(int signal) {
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
  return sigismember(&blocked, signal) == 1;
}

thread_local bool isWaiter = false;
std::atomic<int> chunksOnWaiter;
std::function<void()> inEachChunk;

void observeChunk(const detail::HostChunk &) {
  chunksOnWaiter += isWaiter;
  inEachChunk();
  keepBusy();
}

/// No real expression can tell where it runs.
constinit detail::ArrayProgram probe =
    detail::makeProgram<detail::node::Element<float>>(detail::ProgramKind::Map, &observeChunk);

class WaitingThreads : public HostTest {
protected:
  void SetUp() override {
    HostTest::SetUp();
    if (IsSkipped() || info().computeUnits < 2)
      GTEST_SKIP() << "there is one core";
    array_ = take(DeviceArray<float>::zeros(stream, std::size_t{4096} * info().computeUnits));
    isWaiter = true;
    chunksOnWaiter = 0;
    inEachChunk = [] {};
  }

  Stream &queueProbe() { return queueProbe(array_); }
  Stream &queueProbe(const DeviceArray<float> &over) {
    const detail::ArrayRef &array = detail::Access::impl(over);
    detail::assignProgram({probe, &array, nullptr}, array);
    return stream;
  }

  /// Gives up after a minute, so that a fault is a failure and not a hang.
  static void repeatUntilWaiterHelps(const std::function<void()> &step) {
    const Clock::time_point deadline = Clock::now() + 60s;
    while (chunksOnWaiter == 0 && Clock::now() < deadline)
      step();
    EXPECT_GT(chunksOnWaiter.exchange(0), 0);
  }

  void makeWaiterHelp() {
    repeatUntilWaiterHelps([&] { SE_EXPECT_OK(queueProbe().blockHostUntilDone()); });
  }

  static constexpr int rounds = 100;

private:
  DeviceArray<float> array_;
};
INSTANTIATE_TEST_SUITE_P(, WaitingThreads, testing::Values("host"), nameAfterDevice);

TEST_P(WaitingThreads, RunPiecesOfArrayExpressions) {
  makeWaiterHelp();
  const Event event = take(device.createEvent());
  repeatUntilWaiterHelps([&] {
    queueProbe().thenRecordEvent(event);
    SE_EXPECT_OK(event.blockHostUntilDone());
  });
}

TEST_P(WaitingThreads, RunWholeExpressionsInTheStreamsOrder) {
  const auto single = take(DeviceArray<float>::zeros(stream, 1));
  int steps = 0;
  inEachChunk = [&] { EXPECT_EQ(steps++ % 2, 0); };
  const auto kernel = createKernel<>([&](const HostThread &) {
    EXPECT_FALSE(isWaiter);
    EXPECT_EQ(steps++ % 2, 1);
  });
  repeatUntilWaiterHelps([&] {
    queueProbe(single).thenLaunch(1, 1, kernel);
    SE_EXPECT_OK(queueProbe(single).thenLaunch(1, 1, kernel).blockHostUntilDone());
    EXPECT_EQ(steps % 4, 0);
  });
}

TEST_P(WaitingThreads, NeverRunTheProgramsKernels) {
  const auto kernel = createKernel<>([](const HostThread &) { observeChunk({}); });
  makeWaiterHelp();
  for (int round = 0; round < rounds; ++round)
    SE_ASSERT_OK(stream.thenLaunch(1, info().computeUnits, kernel).blockHostUntilDone());
  EXPECT_EQ(chunksOnWaiter, 0);
}

TEST_P(WaitingThreads, RunNothingIfTheyHaveATimeout) {
  makeWaiterHelp();
  for (int round = 0; round < rounds; ++round)
    SE_ASSERT_OK(queueProbe().blockHostUntilDone(1min));
  EXPECT_EQ(chunksOnWaiter, 0);
}

TEST_P(WaitingThreads, RunNothingThatFollowsTheirEvent) {
  const Event event = take(device.createEvent());
  const auto earlier = createKernel<>([](const HostThread &) { keepBusy(); });
  makeWaiterHelp();
  for (int round = 0; round < rounds; ++round) {
    if (round >= rounds / 2) // The waiter cannot run this one itself, and so polls for pieces.
      stream.thenLaunch(1, 1, earlier);
    stream.thenRecordEvent(event);
    queueProbe();
    SE_ASSERT_OK(event.blockHostUntilDone());
    SE_ASSERT_OK(stream.blockHostUntilDone(1min));
  }
  EXPECT_EQ(chunksOnWaiter, 0);
}

TEST_P(WaitingThreads, RunNothingOnASmallStack) {
#ifdef SE_SANITIZED
  GTEST_SKIP() << "a sanitizer enlarges stacks";
#endif
  makeWaiterHelp();
  std::function<void()> body = [&] {
    isWaiter = true;
    for (int round = 0; round < rounds; ++round)
      SE_EXPECT_OK(queueProbe().blockHostUntilDone());
  };
  const auto run = [](void *function) -> void * {
    (*static_cast<std::function<void()> *>(function))();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  if (pthread_attr_setstacksize(&attributes, 48 << 10) != 0)
    GTEST_SKIP() << "this system has no stacks so small";
  pthread_t thread;
  ASSERT_EQ(pthread_create(&thread, &attributes, run, &body), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  EXPECT_EQ(chunksOnWaiter, 0);
}

TEST_P(WaitingThreads, KeepTheirFloatingPointEnvironmentAndErrnoApart) {
  inEachChunk = [] {
    EXPECT_EQ(std::fegetround(), FE_TONEAREST);
    std::feraiseexcept(FE_DIVBYZERO);
    errno = EDOM;
  };
  errno = 0;
  std::feclearexcept(FE_ALL_EXCEPT);
  std::fesetround(FE_UPWARD);
  makeWaiterHelp();
  EXPECT_NE(errno, EDOM);
  EXPECT_EQ(std::fetestexcept(FE_DIVBYZERO), 0);
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
}

TEST_P(WaitingThreads, HandleNoSignalButAFaultInTheMiddleOfAPiece) {
  inEachChunk = [] {
    EXPECT_TRUE(!isWaiter || isBlocked(SIGINT));
    EXPECT_FALSE(isBlocked(SIGSEGV));
  };
  const bool wasBlocked = isBlocked(SIGINT);
  makeWaiterHelp();
  EXPECT_EQ(isBlocked(SIGINT), wasBlocked);
}

TEST_P(WaitingThreads, SeeEveryPieceDoneWhenSeveralWait) {
  constexpr int count = 40'000;
  auto values = take(DeviceArray<int>::zeros(stream, count));
  const std::jthread other([&](const std::stop_token &stop) {
    while (!stop.stop_requested())
      SE_EXPECT_OK(stream.blockHostUntilDone());
  });
  for (int round = 1; round <= rounds; ++round) {
    values += 1;
    ASSERT_EQ(take(sum(values)), round * count);
  }
}

TEST_P(WaitingThreads, DoNotPassTheirRoundingModeToAStreamThatTheyStart) {
  const auto kernel =
      createKernel<>([](const HostThread &) { EXPECT_EQ(std::fegetround(), FE_TONEAREST); });
  std::fesetround(FE_DOWNWARD);
  std::vector<Stream> streams(8); // More than are kept for reuse, so some start a thread.
  for (Stream &own : streams) {
    own = take(device.createStream());
    SE_EXPECT_OK(own.thenLaunch(1, 64, kernel).blockHostUntilDone());
  }
  std::fesetround(FE_TONEAREST);
}

} // namespace
} // namespace streamexecutor::test
