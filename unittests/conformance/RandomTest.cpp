// Random programs on several streams and threads, compared with a sequential model.
// --gtest_random_seed=N runs other programs.
#include "conformance/suite/SuiteTest.h"

#include <algorithm>
#include <array>
#include <deque>
#include <optional>
#include <random>
#include <thread>

namespace streamexecutor::test {
namespace {

/// One thread's program. Its buffers are its own, but it shares the pool and some streams.
class RandomProgram {
public:
  RandomProgram(Device device, Affine affine, std::vector<Stream> streams, unsigned seed)
      : device_(device), affine_(std::move(affine)), streams_(std::move(streams)), random_(seed) {}
  RandomProgram(const RandomProgram &) = delete;
  ~RandomProgram() { drain(); }

  void run(std::size_t steps) {
    using Step = void (RandomProgram::*)();
    constexpr std::array<Step, 14> choices{
        &RandomProgram::replace,    &RandomProgram::replace,      &RandomProgram::replace,
        &RandomProgram::launch,     &RandomProgram::launch,       &RandomProgram::copy,
        &RandomProgram::fill,       &RandomProgram::write,        &RandomProgram::read,
        &RandomProgram::read,       &RandomProgram::hold,         &RandomProgram::dropInCallback,
        &RandomProgram::swapStream, &RandomProgram::sometimesWait};
    for (Buffer &buffer : buffers_)
      create(buffer);
    for (step_ = 0; step_ < steps; ++step_)
      (this->*choices[below(choices.size())])();

    drain();
    for (Buffer &buffer : buffers_)
      checkNow(buffer);
    for (const Reading &reading : readings_)
      ASSERT_TRUE(sameWords(reading.actual, reading.expected)) << "read at step " << reading.step;
  }

private:
  struct Buffer {
    GlobalDeviceMemory<Word> memory;
    Words model;
    Stream lastUser;
  };
  struct Reading {
    std::size_t step;
    Words expected;
    Words actual;
  };
  /// The same elements of a buffer and of its model.
  struct Part {
    WordSlice slice;
    std::span<Word> model;
  };

  std::size_t below(std::size_t limit) { return random_() % limit; }
  Word anyWord() { return static_cast<Word>(random_()); }
  Buffer &anyBuffer() { return buffers_[below(buffers_.size())]; }
  Stream &anyStream() { return streams_[below(streams_.size())]; }

  /// Orders `stream` after the buffer's last use, and picks `count` elements of it.
  Part use(Buffer &buffer, Stream &stream, std::size_t count, std::size_t alignment = 1) {
    if (buffer.lastUser != Stream() && buffer.lastUser != stream) {
      if (below(4) == 0)
        event_ = take(device_.createEvent());
      buffer.lastUser.thenRecordEvent(event_);
      stream.thenWaitEvent(event_);
    }
    buffer.lastUser = stream;
    const std::size_t offset = below(buffer.model.size() - count + 1) / alignment * alignment;
    return {buffer.memory.asSlice().slice(offset, count),
            std::span(buffer.model).subspan(offset, count)};
  }
  Part useSome(Buffer &buffer, Stream &stream) {
    return use(buffer, stream, below(buffer.model.size() + 1));
  }

  void create(Buffer &buffer) {
    // Few sizes, so that a dropped block is soon wanted again.
    constexpr std::array<std::size_t, 4> sizes{1, 64, 300, 1100};
    const std::size_t count = sizes[below(sizes.size())];
    Stream &stream = anyStream();
    buffer = {};
    buffer.memory = take(below(2) ? anyStream().allocate<Word>(count)
                                  : device_.allocateDeviceMemory<Word>(count));
    buffer.model = makeWords(count, anyWord());
    stream.thenCopyH2D(buffer.model, use(buffer, stream, count).slice);
  }
  void replace() { create(anyBuffer()); }
  void dropInCallback() {
    Buffer &buffer = anyBuffer();
    anyStream().thenCallback([memory = std::move(buffer.memory)]() mutable { memory = {}; });
    create(buffer);
  }

  /// Queues `work` from part of one buffer to part of another, and applies it to the model.
  template <typename Work>
  void transform(std::size_t alignment, Word factor, Word addend, Work work) {
    Buffer &from = anyBuffer();
    Buffer &to = anyBuffer();
    if (&from == &to)
      return;
    Stream &stream = anyStream();
    const std::size_t count = 1 + below(std::min(from.model.size(), to.model.size()));
    const Part in = use(from, stream, count, alignment);
    const Part out = use(to, stream, count, alignment);
    work(stream, out.slice, in.slice);
    std::transform(in.model.begin(), in.model.end(), out.model.begin(),
                   [&](Word word) { return word * factor + addend; });
  }
  void launch() {
    const Word factor = anyWord() | 1;
    const Word addend = anyWord();
    const std::size_t alignment = (device_.getInfo().sliceAlignment + 3) / sizeof(Word);
    transform(alignment, factor, addend,
              [&](Stream &on, const WordSlice &out, const WordSlice &in) {
                thenAffine(on, affine_, out, in, factor, addend);
              });
  }
  void copy() {
    transform(1, 1, 0, [](Stream &on, const WordSlice &out, const WordSlice &in) {
      on.thenCopyD2D(in, out);
    });
  }

  void fill() {
    Stream &stream = anyStream();
    const Part part = useSome(anyBuffer(), stream);
    const Word value = anyWord();
    stream.thenFill(part.slice, value);
    std::fill(part.model.begin(), part.model.end(), value);
  }
  void write() {
    Stream &stream = anyStream();
    const Part part = useSome(anyBuffer(), stream);
    const Words words = makeWords(part.model.size(), anyWord());
    std::copy(words.begin(), words.end(), part.model.begin());
    if (below(8))
      stream.thenCopyH2D(words, part.slice);
    else
      stream.thenCopyH2D(pinWords(device_, words), part.slice);
  }
  void read() {
    Stream &stream = anyStream();
    const Part part = useSome(anyBuffer(), stream);
    readings_.push_back({step_, {part.model.begin(), part.model.end()}, Words(part.model.size())});
    stream.thenCopyD2H(part.slice, readings_.back().actual);
  }

  /// Lets work pile up on one stream. The gate opens before this thread waits for anything.
  void hold() {
    gate_.reset();
    if (below(2))
      gate_.emplace(anyStream());
  }
  /// Replaces this thread's private stream, with its work still queued.
  void swapStream() {
    if (below(8))
      return;
    retired_.push_back(take(device_.createEvent()));
    streams_.back().thenRecordEvent(retired_.back());
    streams_.back() = take(device_.createStream());
  }
  void sometimesWait() {
    const std::size_t choice = below(12);
    if (choice > 2)
      return;
    gate_.reset();
    if (choice == 0)
      checkNow(anyBuffer());
    else
      require(choice == 1 ? anyStream().blockHostUntilDone() : device_.trimMemory());
  }

  void checkNow(const Buffer &buffer) {
    Words actual(buffer.model.size());
    require(device_.synchronousCopyD2H(buffer.memory, actual));
    SE_EXPECT_WORDS(actual, buffer.model) << "at step " << step_;
  }
  void drain() {
    gate_.reset();
    for (const Stream &stream : streams_)
      SE_EXPECT_OK(stream.blockHostUntilDone());
    for (const Event &event : retired_)
      SE_EXPECT_OK(event.blockHostUntilDone());
  }

  Device device_;
  Affine affine_;
  std::vector<Stream> streams_;
  std::mt19937 random_;
  std::size_t step_ = 0;
  Event event_ = take(device_.createEvent());
  std::vector<Event> retired_;
  std::array<Buffer, 6> buffers_;
  std::deque<Reading> readings_;
  std::optional<Gate> gate_;
};

class RandomPrograms : public SuiteTest {
protected:
  void runOnThreads(unsigned threadCount) {
    const std::vector<Stream> shared{stream, take(device.createStream())};
    const Affine &affine = getAffine();
    std::vector<std::jthread> threads;
    for (unsigned index = 0; index < threadCount; ++index) {
      const unsigned seed = 100 * testing::GTEST_FLAG(random_seed) + 10 * threadCount + index;
      threads.emplace_back([&, seed] {
        SCOPED_TRACE("seed " + std::to_string(seed));
        std::vector<Stream> streams = shared;
        EXPECT_NO_THROW({
          streams.push_back(take(device.createStream()));
          streams.push_back(take(device.createStream()));
          RandomProgram(device, affine, std::move(streams), seed).run(scaled(2000, 300));
        });
      });
    }
  }
};
SE_INSTANTIATE_ON_DEVICES(RandomPrograms);

TEST_P(RandomPrograms, MatchTheModelOnOneThread) { runOnThreads(1); }
TEST_P(RandomPrograms, MatchTheModelOnFourThreads) { runOnThreads(4); }

} // namespace
} // namespace streamexecutor::test
