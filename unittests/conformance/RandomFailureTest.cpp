// Random programs whose streams share arrays, fail, are reset and are dropped. A sequential model
// says who must see which error. --gtest_random_seed=N runs other programs.
#include "conformance/suite/SuiteTest.h"

#include <streamexecutor/Array.h>
#include <streamexecutor/interop/Memory.h>

#include <algorithm>
#include <random>
#include <set>
#include <thread>

namespace streamexecutor::test {
namespace {

using namespace std::chrono_literals;

/// Fragments of messages, of which an error must have one. Empty for success.
using Causes = std::set<std::string>;

testing::AssertionResult matches(const Error &error, const Causes &causes) {
  const std::string message = error.getMessage();
  const auto isNamed = [&](const std::string &cause) {
    return message.find(cause) != message.npos;
  };
  if (error ? std::ranges::any_of(causes, isNamed) : causes.empty())
    return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << "got '" << message << "', and expected one of " << testing::PrintToString(causes);
}

class FailingProgram {
public:
  FailingProgram(Device device, Affine affine, unsigned seed)
      : device_(device), affine_(std::move(affine)), random_(seed) {
    for (Queue &queue : queues_)
      open(queue);
    for (Buffer &buffer : buffers_) {
      buffer.array = take(DeviceArray<Word>::zeros(anyQueue().stream, length));
      buffer.elements.resize(length);
    }
  }

  void run(std::size_t steps) {
    using P = FailingProgram;
    constexpr std::array choices{
        &P::fill,    &P::fill,    &P::fill,         &P::copy,         &P::copy,       &P::launch,
        &P::readNow, &P::copyNow, &P::fail,         &P::waitForOther, &P::reset,      &P::reset,
        &P::replace, &P::hold,    &P::waitTooShort, &P::waitInACycle, &P::lendMemory, &P::hold};
    for (std::size_t step = 0; step < steps && !testing::Test::HasFailure(); ++step) {
      SCOPED_TRACE("step " + std::to_string(step));
      (this->*choices[below(choices.size())])();
    }
    drain();
    for (const auto deadline = std::chrono::steady_clock::now() + 1min;
         *liveOwners_ > 0 && std::chrono::steady_clock::now() < deadline;)
      require(device_.trimMemory());
    EXPECT_EQ(*liveOwners_, 0);
  }

private:
  static constexpr std::size_t length = 12;

  /// A stream's life between two resets.
  struct Era {
    int stream;
    Causes causes{};
    bool isReset = false;
  };
  struct Queue {
    Stream stream;
    std::shared_ptr<Era> era;

    bool hasFailed() const { return !era->causes.empty(); }
    void fail(const Causes &causes) const {
      if (!hasFailed())
        era->causes = causes;
    }
  };
  struct Element {
    Word value = 0;
    std::set<std::shared_ptr<Era>> losses{}; ///< Those that were to write it since it was written.
  };
  struct Buffer {
    DeviceArray<Word> array;
    std::vector<Element> elements;
    bool hasRecentLoss = false;
  };
  struct Part {
    Buffer &buffer;
    DeviceArray<Word> array;
    std::span<Element> elements;
  };

  std::size_t below(std::size_t limit) { return random_() % limit; }
  Queue &anyQueue() { return queues_[below(queues_.size())]; }
  Part getPart(Buffer &buffer, std::size_t count) {
    const std::size_t offset = below(length - count + 1);
    return {buffer, buffer.array.slice(offset, count),
            std::span(buffer.elements).subspan(offset, count)};
  }
  Part anyPart() {
    return getPart(buffers_[below(buffers_.size())], std::min(1 + below(2 * length), length));
  }
  void open(Queue &queue) {
    queue = {take(device_.createStream()), std::make_shared<Era>(Era{++streams_})};
  }
  Error makeFailure(Causes &causes) {
    causes = {"<failure " + std::to_string(++failures_) + ">"};
    return make_error(*causes.begin());
  }

  template <typename Concerns> static Causes findLosses(const Part &part, Concerns concerns) {
    Causes causes;
    for (const Element &element : part.elements)
      for (const auto &era : element.losses)
        if (concerns(*era))
          causes.insert(era->causes.begin(), era->causes.end());
    return causes;
  }
  static void modelRead(const Queue &queue, const Part &part) {
    queue.fail(findLosses(part, [&](const Era &era) { return era.stream != queue.era->stream; }));
  }
  /// Call it before the write is queued.
  template <typename Value> void modelWrite(const Queue &queue, const Part &part, Value value) {
    // Between two lost writes, a read that is still pending may take the error of either.
    if (queue.hasFailed() && part.buffer.hasRecentLoss)
      settle();
    for (std::size_t i = 0; i < part.elements.size(); ++i) {
      if (queue.hasFailed())
        part.elements[i].losses.insert(queue.era);
      else
        part.elements[i] = {value(i)};
    }
    part.buffer.hasRecentLoss |= queue.hasFailed();
  }
  static void expectValues(const Words &actual, const Part &part) {
    for (std::size_t i = 0; i < actual.size(); ++i)
      EXPECT_EQ(actual[i], part.elements[i].value) << "element " << i;
  }

  void fill() {
    Queue &queue = anyQueue();
    const Part part = anyPart();
    const Word value = static_cast<Word>(random_());
    modelWrite(queue, part, [&](std::size_t) { return value; });
    queue.stream.thenFill(part.array, value);
  }
  template <typename Work> void transform(std::size_t count, Word addend, Work work) {
    Queue &queue = anyQueue();
    const std::size_t first = below(buffers_.size());
    const Part from = getPart(buffers_[first], count);
    const Part to = getPart(buffers_[(first + 1) % buffers_.size()], count);
    modelRead(queue, from);
    modelWrite(queue, to, [&](std::size_t i) { return from.elements[i].value + addend; });
    work(queue.stream, from.array, to.array);
  }
  void copy() {
    transform(1 + below(length), 0,
              [](Stream &on, auto &from, auto &to) { on.thenCopyD2D(from, to); });
  }
  void launch() {
    transform(length, 5, [&](Stream &on, auto &from, auto &to) {
      on.thenLaunchFor(length, affine_, to, from, 1, 5, length);
    });
  }

  void readNow() {
    gate_.reset();
    const Queue &queue = anyQueue();
    const Part part = anyPart();
    modelRead(queue, part);
    const Expected<Words> values = take(part.array.to(queue.stream)).toHost();
    EXPECT_TRUE(matches(values.takeError(), queue.era->causes));
    if (values)
      expectValues(*values, part);
  }
  void copyNow() {
    gate_.reset();
    const Part part = anyPart();
    Words values(part.elements.size());
    const Error error = device_.synchronousCopyD2H(part.array, values);
    const bool isLost = !findLosses(part, [](const Era &era) { return !era.isReset; }).empty();
    EXPECT_TRUE(
        matches(error, isLost ? findLosses(part, [](const Era &) { return true; }) : Causes()));
    if (!error)
      expectValues(values, part);
  }

  void fail() {
    Queue &queue = anyQueue();
    Causes causes;
    Error error = makeFailure(causes);
    if (below(2))
      queue.stream.setError(error);
    else
      queue.stream.thenCallback([error]() mutable { return std::move(error); });
    queue.fail(causes);
  }
  void waitForOther() {
    Queue &queue = anyQueue();
    Queue &other = anyQueue();
    if (below(2)) {
      queue.stream.thenWaitFor(other.stream);
    } else {
      const Event event = take(device_.createEvent());
      other.stream.thenRecordEvent(event);
      queue.stream.thenCallback([event] { return event.blockHostUntilDone(1min); });
    }
    queue.fail(other.era->causes);
  }
  void waitInACycle() {
    Queue &queue = anyQueue();
    Queue &other = anyQueue();
    if (queue.hasFailed() || other.hasFailed() || below(2))
      return;
    const Event event = take(device_.createEvent());
    const Gate gate(queue.stream);
    queue.stream.thenCallback([event] { return event.blockHostUntilDone(); });
    other.stream.thenWaitFor(queue.stream).thenRecordEvent(event);
    queue.fail({"cannot wait for"});
    other.fail({"cannot wait for"});
  }
  void reset() {
    Queue &queue = anyQueue();
    if (!queue.hasFailed())
      return;
    gate_.reset();
    EXPECT_TRUE(matches(queue.stream.reset(), queue.era->causes));
    queue.era->isReset = true;
    queue.era = std::make_shared<Era>(Era{queue.era->stream});
  }
  /// Drops a stream, with its work still queued.
  void replace() {
    Queue &queue = anyQueue();
    const Event end = take(device_.createEvent());
    queue.stream.thenRecordEvent(end);
    dropped_.emplace_back(end, queue.era->causes);
    open(queue);
  }

  /// Lets work pile up behind one stream. The gate opens before this thread waits for anything.
  void hold() {
    gate_.reset();
    if (Queue &queue = anyQueue(); !queue.hasFailed())
      gate_.emplace(held_ = queue.stream);
  }
  void waitTooShort() {
    if (!gate_)
      return;
    SE_EXPECT_ERROR(held_.blockHostUntilDone(100us), TimedOut);
    EXPECT_FALSE(held_.isDone());
  }
  /// The owner must outlive the work on its memory, and not much more.
  void lendMemory() {
    const Expected<Word *> address = lent_.getDevicePointer();
    Queue &queue = anyQueue();
    if (!address || queue.hasFailed())
      return;
    const auto reached = std::make_shared<std::atomic<bool>>(false);
    ++*liveOwners_;
    const std::shared_ptr<const void> owner(*address, [reached, live = liveOwners_](const void *) {
      EXPECT_TRUE(*reached);
      --*live;
    });
    const auto wrapped = interop::wrapMemory(device_, *address, 1, owner);
    if (!wrapped) {
      *reached = true;
      return;
    }
    queue.stream.thenCallback([reached] { *reached = true; })
        .thenCopyD2D(*wrapped, take(queue.stream.allocate<Word>(1)));
  }

  void settle() {
    gate_.reset();
    for (const Queue &queue : queues_)
      consumeError(queue.stream.blockHostUntilDone());
    for (const auto &[end, causes] : std::exchange(dropped_, {}))
      EXPECT_TRUE(matches(end.blockHostUntilDone(), causes));
    for (Buffer &buffer : buffers_)
      buffer.hasRecentLoss =
          std::ranges::any_of(buffer.elements, [](const Element &e) { return !e.losses.empty(); });
  }
  void drain() {
    settle();
    for (const Queue &queue : queues_)
      EXPECT_TRUE(matches(queue.stream.getStatus(), queue.era->causes));
  }

  Device device_;
  Affine affine_;
  std::mt19937 random_;
  int streams_ = 0;
  int failures_ = 0;
  std::array<Queue, 4> queues_;
  std::array<Buffer, 4> buffers_;
  std::vector<std::pair<Event, Causes>> dropped_;
  GlobalDeviceMemory<Word> lent_ = take(device_.allocateDeviceMemory<Word>(1));
  std::shared_ptr<std::atomic<int>> liveOwners_ = std::make_shared<std::atomic<int>>(0);
  Stream held_;
  std::optional<Gate> gate_;
};

class RandomFailures : public SuiteTest {
protected:
  void runOnThreads(unsigned threadCount) {
    const Affine &affine = getAffine();
    std::vector<std::jthread> threads;
    for (unsigned index = 0; index < threadCount; ++index) {
      const unsigned seed = 100 * testing::GTEST_FLAG(random_seed) + 10 * threadCount + index;
      threads.emplace_back([&, seed] {
        SCOPED_TRACE("seed " + std::to_string(seed));
        EXPECT_NO_THROW(FailingProgram(device, affine, seed).run(scaled(3000, 300)));
      });
    }
  }
};
SE_INSTANTIATE_ON_DEVICES(RandomFailures);

TEST_P(RandomFailures, ReachThoseWhomTheModelNames) { runOnThreads(1); }
TEST_P(RandomFailures, StayApartOnFourThreads) { runOnThreads(4); }

} // namespace
} // namespace streamexecutor::test
