// When arguments and host memory are read, and how streams, events and the host wait for each
// other.
#include "conformance/suite/SuiteTest.h"

#include <algorithm>
#include <future>
#include <thread>

namespace streamexecutor::test {
namespace {

class Ordering : public HeldTest {};
SE_INSTANTIATE_HELD(Ordering);

TEST_P(Ordering, ValuesAreCopiedWhenTheLaunchReturns) {
  const auto echoValues = load<EchoValues>("echoValues");
  const auto out = allocate<std::int64_t>(8);
  std::int8_t a = 1;
  std::int64_t b = 2;
  std::int16_t c = 3;
  Odd odd{{4, 0, 0}};
  Padded padded{5, 6, 7};
  float d = 2;
  Gate gate(stream);
  stream.thenLaunch(1, 1, echoValues, a, out, b, c, odd, padded, d);
  a = 0;
  b = c = 0;
  odd = {};
  padded = {};
  d = 0;
  gate.open();
  EXPECT_EQ(download(out), (std::vector<std::int64_t>{1, 2, 3, 4, 5, 6, 7, 8}));
}

TEST_P(Ordering, MemoryObjectsMayMoveAndEndWhenTheLaunchReturns) {
  const Affine &affine = getAffine();
  auto out = allocate<Word>(32);
  auto in = upload(makeWords(32));
  auto decoy = upload(Words(32, 0));
  GlobalDeviceMemory<Word> survivor;
  Gate gate(stream);
  {
    GlobalDeviceMemory<Word> scopedOut = std::move(out);
    GlobalDeviceMemory<Word> scopedIn = std::move(in);
    Word factor = 3;
    Word addend = 7;
    std::uint64_t count = 32;
    stream.thenLaunch(32, 1, affine, scopedOut, scopedIn, factor, addend, count);
    count = factor = addend = 0;
    survivor = std::exchange(scopedOut, std::move(decoy));
  }
  gate.open();
  SE_EXPECT_WORDS(download(survivor), applyAffine(makeWords(32), 3, 7));
}

TEST_P(Ordering, AFillCopiesItsValue) {
  using Triple = std::array<Word, 3>;
  const auto words = allocate<Word>(2);
  const auto triples = allocate<Triple>(2);
  Triple value{1, 2, 3};
  Gate gate(stream);
  stream.thenFill(words, value[0]).thenFill(triples, value);
  value = {};
  gate.open();
  EXPECT_EQ(download(words), (Words{1, 1}));
  EXPECT_EQ(download(triples), std::vector<Triple>(2, {1, 2, 3}));
}

TEST_P(Ordering, AStreamRunsItsWorkInOrder) {
  const auto a = upload(Words(40, 0));
  const auto b = upload(Words(40, 0));
  const auto source = pin(makeWords(40));
  const auto result = pin(Words(40, 0));
  Words expected = makeWords(40);
  Gate gate(stream);
  stream.thenFill(a, 9).thenCopyH2D(source, a);
  for (Word step = 1; step <= 10; ++step) {
    thenUpdate(stream, a, 3, step).thenCopyD2D(a, b);
    thenUpdate(thenUpdate(stream, b, 5, 1), b, 7, 2).thenCopyD2D(b, a);
    expected = applyAffine(applyAffine(applyAffine(expected, 3, step), 5, 1), 7, 2);
  }
  stream.thenCopyD2H(a, result).thenFill(a, 0);
  gate.open();
  SE_ASSERT_OK(stream.blockHostUntilDone());
  SE_EXPECT_WORDS(toWords(result), expected);
}

TEST_P(Ordering, AHeldStreamHoldsNoOther) {
  const auto memory = upload(Words{1});
  const auto result = pin({0});
  Stream other = createStream();
  Gate gate(stream);
  stream.thenCopyD2H(memory, result);
  gate.waitUntilReached();
  letOtherWorkRun();
  bool called = false;
  SE_EXPECT_OK(other.thenCallback([&] { called = true; }).blockHostUntilDone());
  EXPECT_TRUE(called);
  EXPECT_FALSE(take(stream.query()));
  EXPECT_EQ(toWords(result), Words{0});

  expectWaitsFor(gate, [&] { SE_EXPECT_OK(stream.blockHostUntilDone()); });
  EXPECT_EQ(toWords(result), Words{1});
  // A stream that is held in the plugin counts as shared with foreign code, whose work only a new
  // marker can see. Its first query may come too soon.
  EXPECT_TRUE(take(stream.query()) || isHeldInPlugin());
}

TEST_P(Ordering, QueuedWorkRunsWithNoFurtherCall) {
  const auto memory = upload(Words{1});
  std::promise<void> reached;
  thenUpdate(stream, memory, 2, 0).thenCallback([] {});
  thenUpdate(stream, memory, 2, 0).thenCallback([&] { reached.set_value(); });
  EXPECT_EQ(reached.get_future().wait_for(std::chrono::minutes(1)), std::future_status::ready);
  EXPECT_EQ(download(memory), Words{4});
}

TEST_P(Ordering, RegisteredMemoryIsReadAndWrittenInStreamOrder) {
  Words mine{1, 2, 0, 0};
  const auto registered = take(device.registerHostMemory(mine));
  const auto allocated = pin({3, 4});
  const auto memory = allocate<Word>(4);
  Gate gate(stream);
  stream.thenCopyH2D(registered.asSlice().slice(0, 2), memory, 2);
  stream.thenCopyH2D(allocated, memory.asSlice().slice(2));
  stream.thenCopyD2H(memory.asSlice().slice(1, 2), registered.asSlice().slice(2));
  letOtherWorkRun();
  EXPECT_EQ(mine, (Words{1, 2, 0, 0}));
  mine[1] = 20;
  allocated.getPointer()[0] = 30;
  gate.open();
  EXPECT_EQ(download(memory), (Words{1, 20, 30, 4}));
  EXPECT_EQ(mine, (Words{1, 20, 20, 30}));
}

TEST_P(Ordering, AnOrdinarySourceIsReadWhenTheCallReturns) {
  const auto memory = allocate<Word>(6);
  Words source{1, 2};
  Words pinnedSource{5, 6};
  const auto registration = take(device.registerHostMemory(pinnedSource));
  Gate gate(stream);
  stream.thenCopyH2D(source, memory, 2).thenCopyH2D(Words{3, 4}, memory.asSlice().slice(2, 2));
  // What counts is how memory is passed, not whether it is registered.
  stream.thenCopyH2D(pinnedSource, memory.asSlice().slice(4));
  source[0] = pinnedSource[0] = 0;
  gate.open();
  EXPECT_EQ(download(memory), (Words{1, 2, 3, 4, 5, 6}));
}

TEST_P(Ordering, ALargeOrdinarySourceIsReadWhenTheCallReturns) {
  for (const std::size_t bytes : {256 * kibibyte + 4, 2 * mebibyte + 4, 16 * mebibyte + 4}) {
    const Words original = makeWords(bytes / 4);
    Words source = original;
    const auto memory = upload(Words(source.size()));
    Gate gate(stream);
    auto call = std::async(std::launch::async, [&] {
      stream.thenCopyH2D(source, memory);
      source.front() = source.back() = 0;
    });
    // The call may wait for the stream, or not.
    call.wait_for(std::chrono::milliseconds(20));
    gate.open();
    call.get();
    SE_EXPECT_WORDS(download(memory), original);
  }
}

TEST_P(Ordering, ASourceThatIsAPendingDestinationIsReadInStreamOrder) {
  for (const std::size_t count : {std::size_t{8}, 3 * mebibyte / 4}) {
    Words expected = makeWords(count);
    const auto from = upload(expected);
    const auto to = allocate<Word>(count);
    Words middle(count + 1, 42);
    Gate gate(stream);
    stream.thenCopyD2H(from, middle, count).thenCopyH2D(&middle[1], to, count);
    gate.open();
    expected.erase(expected.begin());
    expected.push_back(42);
    SE_EXPECT_WORDS(download(to), expected);
  }
}

TEST_P(Ordering, ADestinationThatIsRegisteredWhilePendingIsReadInStreamOrder) {
  if (isHeldInPlugin())
    GTEST_SKIP() << "pinning memory may wait for a stream that is held in the plugin";
  const auto from = upload(makeWords(8));
  const auto to = allocate<Word>(8);
  Words middle(8);
  RegisteredHostMemory<Word> registration;
  Gate gate(stream);
  stream.thenCopyD2H(from, middle);
  registration = take(device.registerHostMemory(middle));
  stream.thenCopyH2D(registration, to);
  gate.open();
  SE_EXPECT_WORDS(download(to), makeWords(8));
}

TEST_P(Ordering, ManyPendingCopiesKeepTheirOwnData) {
  constexpr std::size_t part = 5000;
  constexpr Word parts = 120;
  const auto memory = allocate<Word>(part);
  std::vector<Words> results(parts, Words(part));
  Words last(part);
  Gate gate(stream);
  for (Word i = 0; i < parts; ++i)
    stream.thenCopyH2D(makeWords(part, i), memory)
        .thenCopyD2H(memory, results[i])
        .thenCopyD2H(memory, last);
  gate.open();
  SE_ASSERT_OK(stream.blockHostUntilDone());
  for (Word i = 0; i < parts; ++i)
    SE_EXPECT_WORDS(results[i], makeWords(part, i)) << "copy " << i;
  SE_EXPECT_WORDS(last, results.back());
}

TEST_P(Ordering, ADestinationIsCompleteBeforeALaterCallbackEventOrWait) {
  Stream other = createStream();
  const Event event = take(device.createEvent());
  for (const std::size_t count : {std::size_t{8}, 3 * mebibyte / 4}) {
    const Words expected = makeWords(count);
    const auto memory = upload(expected);
    std::vector<Words> results(4, Words(count));
    Gate gate(stream);
    stream.thenCopyD2H(memory, results[0]);
    stream.thenCallback([&] { SE_EXPECT_WORDS(results[0], expected); });
    stream.thenCopyD2H(memory, results[1]).thenRecordEvent(event);
    other.thenWaitEvent(event).thenCallback([&] { SE_EXPECT_WORDS(results[1], expected); });
    stream.thenCopyD2H(memory, results[2]).thenRecordEvent(event);
    gate.open();
    SE_EXPECT_OK(event.blockHostUntilDone());
    SE_EXPECT_WORDS(results[2], expected);
    stream.thenCopyD2H(memory, results[3]);
    while (!take(stream.query()))
      std::this_thread::yield();
    SE_EXPECT_WORDS(results[3], expected);
    SE_EXPECT_OK(other.blockHostUntilDone());
  }
}

TEST_P(Ordering, ASynchronousCopyWaitsForWorkThatNamesItsMemory) {
  const auto memory = upload(Words{1});
  const auto other = upload(Words{0});
  Words result{0};
  {
    Gate gate(stream);
    thenUpdate(stream, memory, 1, 1);
    expectWaitsFor(gate, [&] { SE_EXPECT_OK(device.synchronousCopyD2H(memory, result)); });
    EXPECT_EQ(result, Words{2});
  }
  {
    Gate gate(stream);
    stream.thenCopyD2D(memory, other);
    expectWaitsFor(gate, [&] { SE_EXPECT_OK(device.synchronousCopyH2D(Words{3}, memory)); });
    EXPECT_EQ(download(other), Words{2});
  }
  Gate gate(stream);
  stream.thenFill(other, 4);
  expectWaitsFor(gate, [&] { SE_EXPECT_OK(device.synchronousCopyD2D(memory, other)); });
  EXPECT_EQ(download(other), Words{3});
}

TEST_P(Ordering, ASynchronousCopyDoesNotWaitForOtherWork) {
  const auto busy = upload(Words{1});
  const auto idle = upload(Words{1});
  thenUpdate(stream, idle, 2, 0);
  Gate gate(stream);
  thenUpdate(stream, busy, 1, 1);
  Words result{0};
  SE_EXPECT_OK(device.synchronousCopyD2H(idle, result));
  EXPECT_EQ(result, Words{2});
}

TEST_P(Ordering, AWaitBindsToTheLatestRecordAtTheCall) {
  Stream waiter = createStream();
  Stream later = createStream();
  const Event event = take(device.createEvent());
  const auto memory = upload(Words{1});
  const auto result = pin({0});
  Gate first(stream);
  Gate second(later);
  thenUpdate(stream, memory, 1, 1).thenRecordEvent(event);
  thenUpdate(waiter.thenWaitEvent(event), memory, 10, 0).thenCopyD2H(memory, result);
  later.thenRecordEvent(event);
  letOtherWorkRun();
  EXPECT_FALSE(take(waiter.query()));

  first.open();
  SE_ASSERT_OK(waiter.blockHostUntilDone());
  EXPECT_EQ(toWords(result), Words{20});
  EXPECT_FALSE(take(event.query()));
  expectWaitsFor(second, [&] { SE_EXPECT_OK(event.blockHostUntilDone()); });
  EXPECT_TRUE(take(event.query()));
}

TEST_P(Ordering, ALaterRecordDoesNotReleaseAnEarlierWait) {
  Stream waiter = createStream();
  Stream later = createStream();
  const Event event = take(device.createEvent());
  Gate gate(stream);
  stream.thenRecordEvent(event);
  waiter.thenWaitEvent(event);
  later.thenRecordEvent(event);
  SE_EXPECT_OK(event.blockHostUntilDone());
  expectWaitsFor(gate, [&] { SE_EXPECT_OK(waiter.blockHostUntilDone()); });
}

TEST_P(Ordering, AnEventThatWasNeverRecordedIsDone) {
  Stream waiter = createStream();
  const Event event = take(device.createEvent());
  EXPECT_TRUE(take(event.query()));
  SE_EXPECT_OK(event.blockHostUntilDone());
  Gate waiterGate(waiter);
  waiter.thenWaitEvent(event);
  Gate gate(stream);
  stream.thenRecordEvent(event);
  waiterGate.open();
  SE_EXPECT_OK(waiter.blockHostUntilDone());
}

TEST_P(Ordering, AWaitCrossesDevices) {
  const std::vector<Device> others = getOtherDevices();
  if (others.empty())
    GTEST_SKIP() << "there is no other device";
  for (const Device &other : others) {
    Stream far = take(other.createStream());
    const Event event = take(other.createEvent());
    const auto farMemory = take(other.allocateDeviceMemory<Word>(2));
    const auto memory = upload(Words{0, 0});
    Gate gate(far);
    far.thenFill(farMemory, 6).thenRecordEvent(event);
    stream.thenWaitEvent(event).thenCopyD2D(farMemory, memory);
    expectWaitsFor(gate, [&] { SE_EXPECT_OK(stream.blockHostUntilDone()); });
    EXPECT_EQ(download(memory), (Words{6, 6}));
  }
}

TEST_P(Ordering, EventsTimeTheWorkBetweenThem) {
  using Clock = std::chrono::steady_clock;
  const Event start = take(device.createEvent());
  const Event end = take(device.createEvent());
  const auto memory = upload(makeWords(scaled(1 << 18, 1 << 10)));
  const Clock::time_point before = Clock::now();
  stream.thenRecordEvent(start);
  if (!info().has(Capability::EventTiming)) {
    SE_EXPECT_ERROR(start.elapsedSince(start), Unsupported, info().id);
    return;
  }
  SE_EXPECT_ERROR(end.elapsedSince(start), InvalidArgument, "recorded");
  thenUpdate(stream.thenCallback([] {}), memory, 3, 1).thenRecordEvent(end);
  const std::chrono::nanoseconds elapsed = take(end.elapsedSince(start));
  EXPECT_GT(elapsed.count(), 0);
  EXPECT_LE(elapsed, 2 * (Clock::now() - before));
  EXPECT_LT(take(start.elapsedSince(end)).count(), 0);
}

TEST_P(Ordering, DroppingARegistrationWaitsForItsCopies) {
  Words mine{0, 0};
  auto registration = take(device.registerHostMemory(mine));
  const auto memory = upload(Words{1, 2});
  Gate gate(stream);
  stream.thenCopyD2H(memory, registration);
  expectWaitsFor(gate, [&] { registration = {}; });
  EXPECT_EQ(mine, (Words{1, 2}));
}

} // namespace
} // namespace streamexecutor::test
