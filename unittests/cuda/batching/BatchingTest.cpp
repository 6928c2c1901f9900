#include "BatchingTest.h"

#include <algorithm>
#include <numeric>
#include <thread>

namespace streamexecutor::test {

using namespace std::chrono_literals;

bool eventually(const std::function<bool()> &condition) {
  for (int i = 0; i < 30'000; ++i) {
    if (condition())
      return true;
    std::this_thread::sleep_for(1ms);
  }
  return false;
}

std::vector<std::uint32_t> getNumbers(const Log &log) {
  std::vector<std::uint32_t> numbers;
  for (const fake::Work &work : log)
    if (work.number != 0)
      numbers.push_back(work.number);
  return numbers;
}

std::vector<std::uint32_t> countUp(std::uint32_t first, std::uint32_t last) {
  std::vector<std::uint32_t> numbers(last + 1 - first);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

std::size_t countFromGraphs(const Log &log) {
  return std::ranges::count(log, true, &fake::Work::isFromGraph);
}

void BatchingTest::TearDown() {
  fake::setBehaviour({});
  fake::setContextCurrent(false);
  EXPECT_EQ(fake::takeComplaints(), std::vector<std::string>());
}

void BatchingTest::launch(Stream &on, const Numbered &kernel, int times) {
  for (int i = 0; i < times; ++i)
    on.thenLaunch(32, 1, kernel, ++queued);
}

void BatchingTest::startAfresh() {
  fake::takeWork();
  queued = 0;
  driverHead_ = fake::getCounts().launches;
}

Stream BatchingTest::createWarmStream(Batching batching) {
  Stream stream = take(device.createStream({.batching = batching}));
  warmUp(stream);
  return stream;
}

void BatchingTest::warmUp(Stream &on) {
  startAfresh();
  const bool holds = eventually([&] {
    for (int i = 0; i < 8; ++i)
      for (const Numbered &kernel : {a, b, c})
        launch(on, kernel);
    return countHeld() > 0;
  });
  require(holds ? on.blockHostUntilDone() : make_error("the stream holds no launch"));
  startAfresh();
}

bool BatchingTest::holdsAny(Stream &on, const Numbered &kernel) {
  bool holds = false;
  for (int i = 0; i < 300; ++i) {
    launch(on, kernel);
    holds = holds || countHeld() > 0;
    // The timer's thread needs real time to wake.
    if (i % 30 == 29)
      std::this_thread::sleep_for(1ms);
  }
  require(on.blockHostUntilDone());
  return holds;
}

void BatchingTest::holdTwo(Stream &on) {
  const std::size_t before = countHeld();
  launch(on, a, 3);
  require(countHeld() == before + 2 ? Error::success() : make_error("two launches are not held"));
}

void BatchingTest::settle(Stream &on, const std::function<void()> &loop) {
  // Earlier tests may have spent the device's credit for building, which launches earn back.
  const std::size_t start = fake::getCounts().launches;
  for (std::size_t lastBuild = start, builds = 0; fake::getCounts().launches < lastBuild + 8000;) {
    loop();
    require(on.blockHostUntilDone());
    if (const fake::Counts now = fake::getCounts(); std::exchange(builds, now.builds) != now.builds)
      lastBuild = now.launches;
    startAfresh();
    require(lastBuild < start + 200'000 ? Error::success() : make_error("building never ends"));
  }
}

void BatchingTest::runAlone(const std::function<void()> &body) {
  // GoogleTest silences the child's failures, but shows its standard error.
  const auto exitWithVerdict = [] {
    EXPECT_EQ(fake::takeComplaints(), std::vector<std::string>());
    const auto &result = *testing::UnitTest::GetInstance()->current_test_info()->result();
    for (int i = 0; i < result.total_part_count(); ++i)
      std::fprintf(stderr, "line %d: %s\n", result.GetTestPartResult(i).line_number(),
                   result.GetTestPartResult(i).message());
    std::exit(result.Failed());
  };
  EXPECT_EXIT((body(), exitWithVerdict()), testing::ExitedWithCode(0), "");
}

} // namespace streamexecutor::test
