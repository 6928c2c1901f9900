// 16 threads on 64 streams. SE_LOAD_OPERATIONS sets how long; the default is the short form.
#include "conformance/suite/SuiteTest.h"

#include <malloc.h>

#include <atomic>
#include <filesystem>
#include <random>
#include <thread>

namespace streamexecutor::test {
namespace {

constexpr std::size_t threadCount = 16;
constexpr std::size_t streamsPerThread = 4;
constexpr std::size_t width = 64;

/// One thread's streams. It passes a buffer among them, and follows its one value on the host.
class Worker {
public:
  Worker(const Device &device, const Affine &affine, unsigned seed)
      : device_(device), affine_(affine), random_(seed) {
    for (Stream &stream : streams_) {
      stream = take(device.createStream());
      require(stream.thenCopyH2D(Words(width), memory_)
                  .blockHostUntilDone()); // Takes its staging ring.
    }
    streams_[0].thenFill(memory_, value_);
  }

  /// Does at least `count` operations and drains. False after a wrong result.
  bool run(std::size_t count) {
    for (std::size_t done = 0; done < count;)
      done += step();
    for (const Stream &stream : streams_)
      require(stream.blockHostUntilDone());
    return wrong_ == 0;
  }

private:
  /// Gives the number of operations that it did.
  std::size_t step() {
    Stream &stream = streams_[current_];
    const Word choice = random_() % 100;
    if (choice < 55) {
      stream.thenLaunchFor(width, affine_, memory_, memory_, 3, choice, width);
      value_ = value_ * 3 + choice;
      return 1;
    }
    if (choice < 75) {
      auto next = take(choice % 2 ? stream.allocate<Word>(width + random_() % 4096)
                                  : device_.allocateDeviceMemory<Word>(width));
      stream.thenCopyD2D(memory_, next, width);
      memory_ = std::move(next);
      return 3;
    }
    if (choice < 85) {
      current_ = random_() % streams_.size();
      stream.thenRecordEvent(event_);
      streams_[current_].thenWaitEvent(event_);
      return 2;
    }
    if (choice < 90) {
      stream.thenLaunchGraph(graph_).thenCopyD2D(scratch_, memory_, 1);
      stream.thenCopyD2D(memory_, scratch_, width);
      stream.thenCopyD2D(memory_.asSlice().slice(1, 1), memory_, 1);
      return 4;
    }
    if (choice < 94) {
      auto seen = std::make_shared<Words>(width);
      stream.thenCopyD2H(memory_, *seen, width).thenCallback([this, seen, expected = value_] {
        wrong_ += *seen != Words(width, expected);
      });
      return 2;
    }
    if (choice < 97) {
      value_ = random_();
      if (choice % 2)
        stream.thenFill(memory_, value_);
      else
        stream.thenCopyH2D(Words(width, value_), memory_, width);
      return 1;
    }
    if (choice < 99) {
      Words seen(width);
      require(device_.synchronousCopyD2H(memory_, seen, width));
      wrong_ += seen != Words(width, value_);
      return 1;
    }
    require(stream.blockHostUntilDone());
    stream = take(device_.createStream());
    return 3;
  }

  Device device_;
  Affine affine_;
  std::mt19937 random_;
  std::array<Stream, streamsPerThread> streams_;
  std::size_t current_ = 0;
  Word value_ = 1;
  std::atomic<int> wrong_{0};
  Event event_ = take(device_.createEvent());
  GlobalDeviceMemory<Word> memory_ = take(device_.allocateDeviceMemory<Word>(width));
  GlobalDeviceMemory<Word> scratch_ = take(device_.allocateDeviceMemory<Word>(width));
  Graph graph_ = take(device_.createGraph([this](Stream &s) {
    s.thenFill(scratch_, 1).thenLaunchFor(width, affine_, scratch_, scratch_, 2, 2, width);
  }));
};

std::size_t countEntries(const char *folder) {
  return std::distance(std::filesystem::directory_iterator(folder), {});
}

class Load : public SuiteTest {
protected:
  struct Usage {
    std::size_t heap, files, threads;
  };

  Usage runRound(std::vector<std::unique_ptr<Worker>> &workers, std::size_t operations) const {
    std::vector<std::jthread> threads;
    threads.reserve(workers.size());
    for (const auto &worker : workers)
      threads.emplace_back([&] { EXPECT_TRUE(worker->run(operations / threadCount)); });
    threads.clear();
    require(device.trimMemory());
    return {mallinfo2().uordblks + mallinfo2().hblkhd, countEntries("/proc/self/fd"),
            countEntries("/proc/self/task")};
  }
};
SE_INSTANTIATE_ON_DEVICES(Load);

TEST_P(Load, GivesRightResultsInFlatMemory) {
  const char *asked = std::getenv("SE_LOAD_OPERATIONS");
  const std::size_t operations = asked ? std::stoull(asked) : scaled(40'000, 2'000);
  constexpr std::size_t rounds = 5;
  std::vector<std::unique_ptr<Worker>> workers;
  for (unsigned seed = 0; seed < threadCount; ++seed)
    workers.push_back(std::make_unique<Worker>(device, getAffine(), seed));

  std::vector<Usage> usages;
  for (std::size_t round = 1; round <= rounds; ++round) {
    const Usage &usage = usages.emplace_back(runRound(workers, operations / rounds));
    std::printf("after %zu operations: %zu bytes of heap, %zu files, %zu threads\n",
                round * (operations / rounds), usage.heap, usage.files, usage.threads);
    std::fflush(stdout);
  }
  const Usage &first = usages.front();
  const Usage &last = usages.back();
  // A stream may yet get a worker, or a deeper queue, that it lacked in the first round.
  EXPECT_LE(last.heap, first.heap + 16 * mebibyte);
  EXPECT_LE(last.files, first.files + 4);
  EXPECT_LE(last.threads, first.threads + threadCount * streamsPerThread);
  workers.clear();
  EXPECT_EQ(device.getStats().bytesInUse, 0U);
}

} // namespace
} // namespace streamexecutor::test
