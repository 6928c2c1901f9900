// Anything may be dropped while queued work needs it.
#include "conformance/suite/SuiteTest.h"

#include <algorithm>
#include <array>
#include <functional>
#include <future>
#include <random>

namespace streamexecutor::test {
namespace {

class Drops : public HeldTest {};
SE_INSTANTIATE_HELD(Drops);

TEST_P(Drops, MemoryIsNotReusedWhileAStreamReadsIt) {
  const auto out = allocate<Word>(300);
  const auto result = pin(Words(200));
  auto forLaunch = upload(makeWords(200, 1));
  auto forDevice = upload(makeWords(200, 2));
  auto forHost = upload(makeWords(200, 3));
  Gate gate(stream);
  thenAffine(stream, getAffine(), out.asSlice().slice(0, 100), forLaunch.asSlice(), 1, 0);
  stream.thenCopyD2D(forDevice, out.asSlice().slice(100)).thenCopyD2H(forHost, result);
  forLaunch = {};
  forDevice = {};
  forHost = {};
  trample(200);
  gate.open();
  SE_EXPECT_WORDS(download(out.asSlice().slice(0, 100)), makeWords(100, 1));
  SE_EXPECT_WORDS(download(out.asSlice().slice(100)), makeWords(200, 2));
  SE_EXPECT_WORDS(toWords(result), makeWords(200, 3));
}

TEST_P(Drops, MemoryIsNotReusedWhileAStreamWritesIt) {
  auto dropped = allocate<Word>(200);
  Gate gate(stream);
  stream.thenFill(dropped, 0xdead);
  dropped = {};
  const auto fresh = upload(makeWords(200));
  gate.open();
  SE_EXPECT_WORDS(download(fresh), makeWords(200));
}

TEST_P(Drops, MemoryWaitsForEveryStreamThatUsedIt) {
  constexpr std::size_t count = 7;
  for (std::size_t slowest : {std::size_t{0}, count / 2, count - 1}) {
    std::vector<Stream> readers(count);
    std::generate(readers.begin(), readers.end(), [&] { return createStream(); });
    const auto out = allocate<Word>(200 * count);
    auto memory = upload(makeWords(200));
    Gate gate(readers[slowest]);
    for (std::size_t i = 0; i < count; ++i)
      readers[i].thenCopyD2D(memory, out.asSlice().slice(200 * i, 200));
    memory = {};
    for (std::size_t i = 0; i < count; ++i) {
      if (i != slowest)
        require(readers[i].thenFill(take(readers[i].allocate<Word>(200)), 0).blockHostUntilDone());
    }
    trample(200);
    gate.open();
    SE_EXPECT_WORDS(download(out.asSlice().slice(200 * slowest, 200)), makeWords(200));
  }
}

TEST_P(Drops, MemoryReachedOnlyByAddressIsNotReused) {
  SE_REQUIRE_CAPABILITY(DevicePointers);
  const auto gather = load<Gather>("gather");
  const auto out = allocate<Word>(32);
  auto hidden = upload(makeWords(32));
  const Reference reference = refer(hidden);
  Gate gate(stream);
  stream.thenLaunch(32, 1, gather, out, reference);
  hidden = {};
  trample(32);
  gate.open();
  SE_EXPECT_WORDS(download(out), makeWords(32));
}

TEST_P(Drops, StreamOrderedMemoryIsSafeOnAnotherStream) {
  Stream other = createStream();
  const auto out = allocate<Word>(200);
  auto first = upload(makeWords(200));
  Gate gate(stream);
  stream.thenCopyD2D(first, out);
  first = {};
  // This may be the same block, which the held stream has yet to read.
  const auto second = take(stream.allocate<Word>(200));
  other.thenFill(second, 5);
  letOtherWorkRun();
  gate.open();
  SE_EXPECT_WORDS(download(out), makeWords(200));
  SE_EXPECT_WORDS(download(second), Words(200, 5));
}

TEST_P(Drops, AllocatedHostMemoryLivesUntilItsCopiesAreDone) {
  const auto memory = allocate<Word>(200);
  auto source = pin(makeWords(200));
  auto destination = pin(Words(200));
  Gate gate(stream);
  stream.thenCopyH2D(source, memory).thenCopyD2H(memory, destination);
  source = {};
  destination = {};
  // Pinning more memory could wait for the held stream, so ordinary memory takes any freed room.
  const Words litter(200, 0xdead);
  gate.open();
  SE_EXPECT_WORDS(download(memory), makeWords(200));
  EXPECT_EQ(litter, Words(200, 0xdead));
}

TEST_P(Drops, HandlesMayGoInAnyOrderOrInACallback) {
  std::array order{0, 1, 2, 3, 4};
  std::mt19937 random(1);
  for (int round = 0; round < 8; ++round) {
    const auto result = pin(Words(8));
    Stream producer = createStream();
    Device owner = device;
    Event event = take(owner.createEvent());
    Affine kernel = load<Affine>("affine");
    auto memory = upload(makeWords(8));
    std::shuffle(order.begin(), order.end(), random);
    const auto dropAll = [&] {
      const std::array<std::function<void()>, 5> drops{[&] { producer = {}; }, [&] { owner = {}; },
                                                       [&] { event = {}; }, [&] { kernel = {}; },
                                                       [&] { memory = {}; }};
      for (const int index : order)
        drops[index]();
    };

    Gate gate(producer);
    if (round % 2)
      producer.thenCallback(dropAll);
    thenAffine(producer, kernel, memory.asSlice(), memory.asSlice(), 3, 1);
    producer.thenCopyD2H(memory, result).thenRecordEvent(event);
    stream.thenWaitEvent(event);
    if (round % 2 == 0)
      dropAll();
    gate.open();
    SE_ASSERT_OK(stream.blockHostUntilDone());
    SE_EXPECT_WORDS(toWords(result), applyAffine(makeWords(8), 3, 1));
  }
}

TEST_P(Drops, ADroppedStreamStillCompletesItsWork) {
  const auto memory = upload(Words{1});
  Words result{0};
  std::promise<void> done;
  const Event end = take(device.createEvent());
  Stream doomed = createStream();
  Gate gate(doomed);
  thenUpdate(doomed, memory, 1, 1).thenCopyD2H(memory, result);
  doomed.thenCallback([&, last = doomed] { done.set_value(); });
  doomed.thenRecordEvent(end);
  doomed = {};
  gate.open();
  done.get_future().wait();
  EXPECT_EQ(result, Words{2});
  SE_EXPECT_OK(end.blockHostUntilDone());
}

} // namespace
} // namespace streamexecutor::test
