// Timeouts, and waits that could never end.
#include "conformance/suite/SuiteTest.h"

#include <future>
#include <list>

namespace streamexecutor::test {
namespace {

using namespace std::chrono_literals;

class Waiting : public HeldTest {};
SE_INSTANTIATE_HELD(Waiting);

TEST_P(Waiting, TimesOutAndLetsTheWorkGoOn) {
  const auto memory = upload(Words{1});
  const Event event = take(device.createEvent());
  getAffine();
  Gate gate(stream);
  thenUpdate(stream, memory, 2, 1).thenRecordEvent(event);
  for (const std::chrono::duration<double> timeout : {-1.0s, 0.0s, 0.002s}) {
    SE_EXPECT_ERROR(stream.blockHostUntilDone(timeout), TimedOut, info().id);
    SE_EXPECT_ERROR(event.blockHostUntilDone(timeout), TimedOut, info().id);
  }
  EXPECT_FALSE(stream.isDone());
  EXPECT_FALSE(event.isDone());
  SE_EXPECT_OK(stream.getStatus());

  expectWaitsFor(gate, [&] { SE_EXPECT_OK(event.blockHostUntilDone(std::chrono::years::max())); });
  EXPECT_TRUE(event.isDone());
  SE_EXPECT_OK(stream.blockHostUntilDone(1h));
  EXPECT_EQ(download(memory), Words{3});
}

TEST_P(Waiting, WithATimeoutDeliversDownloadsAndErrors) {
  Words result(3);
  SE_EXPECT_OK(stream.thenCopyD2H(upload(Words{4, 5, 6}), result).blockHostUntilDone(1min));
  EXPECT_EQ(result, (Words{4, 5, 6}));
  const Event event = take(device.createEvent());
  SE_EXPECT_OK(event.blockHostUntilDone(0s));
  stream.thenCallback([] { return make_error("planned"); }).thenRecordEvent(event);
  SE_EXPECT_ERROR(event.blockHostUntilDone(1min), Internal, "planned");
  SE_EXPECT_ERROR(stream.blockHostUntilDone(1min), Internal, "planned");
  SE_EXPECT_ERROR(stream.reset(), Internal);
}

TEST_P(Waiting, IsDoneSaysWhetherWorkIsLeftEvenOnAFailedStream) {
  Gate gate(stream);
  stream.setError(make_error("planned"));
  EXPECT_FALSE(stream.isDone());
  gate.open();
  while (!stream.isDone()) {
  }
  SE_EXPECT_ERROR(stream.reset(), Internal, "planned");
  EXPECT_TRUE(Stream().isDone());
  EXPECT_TRUE(Event().isDone());
}

TEST_P(Waiting, ForAStreamCoversWhatItHasQueuedSoFar) {
  const auto memory = upload(Words{1});
  Stream other = createStream();
  getAffine();
  Gate earlier(other);
  thenUpdate(other, memory, 10, 0);
  thenUpdate(stream.thenWaitFor(other).thenWaitFor(stream), memory, 1, 2);
  const Gate later(other);
  expectWaitsFor(earlier, [&] { SE_EXPECT_OK(stream.blockHostUntilDone()); });
  Words result(1);
  stream.thenCopyD2H(memory, result);
  SE_EXPECT_OK(stream.blockHostUntilDone());
  EXPECT_EQ(result, Words{12});
}

TEST_P(Waiting, ForAStreamTakesItsErrorAndRefusesOneThatCannotRun) {
  SE_EXPECT_ERROR(stream.thenWaitFor(createStream().setError(make_error("planned"))).reset(),
                  Internal, "planned");
  SE_EXPECT_ERROR(stream.thenWaitFor(Stream()).reset(), InvalidArgument, "thenWaitFor", "empty");
  SE_EXPECT_ERROR(device.createGraph([&](Stream &s) { s.thenWaitFor(stream); }), InvalidArgument,
                  "thenWaitFor", "recording");
}

TEST_P(Waiting, InACallbackForWorkThatWaitsForItIsRefusedWithTheChain) {
  const auto memory = upload(Words{1});
  const Event last = take(device.createEvent());
  Stream middle = createStream();
  Stream far = createStream();
  Words result(1);
  const std::function<Error()> waits[] = {
      [&] { return far.blockHostUntilDone(); }, [&] { return far.blockHostUntilDone(1h); },
      [&] { return far.reset(); }, [&] { return last.blockHostUntilDone(); },
      [&] { return device.synchronousCopyD2H(memory, result); }};
  getAffine();
  for (const auto &wait : waits) {
    Gate gate(stream);
    stream.thenCallback([&] {
      SE_EXPECT_ERROR(wait(), InvalidArgument, "a callback on stream", "cannot wait for stream",
                      ", which waits for stream", "which is waiting for that callback");
    });
    middle.thenWaitFor(stream);
    thenUpdate(far.thenWaitFor(middle), memory, 1, 1).thenRecordEvent(last);
    gate.open();
    SE_ASSERT_OK(far.blockHostUntilDone());
  }
  EXPECT_EQ(download(memory), Words{6});
}

TEST_P(Waiting, InARingOfCallbacksFailsExactlyOne) {
  constexpr std::size_t count = 3;
  std::vector<Stream> streams;
  std::list<Gate> gates;
  std::atomic<int> refusals = 0;
  for (std::size_t i = 0; i < count; ++i)
    gates.emplace_back(streams.emplace_back(createStream()));
  for (std::size_t i = 0; i < count; ++i)
    streams[i].thenCallback([&, i] {
      if (const Error error = streams[(i + 1) % count].blockHostUntilDone()) {
        SE_EXPECT_ERROR(error, InvalidArgument, "whose callback waits for");
        ++refusals;
      }
    });
  gates.clear();
  for (const Stream &each : streams)
    SE_EXPECT_OK(each.blockHostUntilDone());
  EXPECT_EQ(refusals, 1);
}

TEST_P(Waiting, InACallbackForWorkAheadOfADependencyIsAllowed) {
  Stream other = createStream();
  const Event early = take(device.createEvent());
  std::promise<void> started;
  Gate slow(other);
  other.thenRecordEvent(early);
  Gate gate(stream);
  stream.thenCallback([&] {
    started.set_value();
    return early.blockHostUntilDone();
  });
  other.thenWaitFor(stream);
  gate.open();
  started.get_future().wait();
  expectWaitsFor(slow, [&] { SE_EXPECT_OK(other.blockHostUntilDone()); });
}

TEST_P(Waiting, InACallbackSeesTheWaitForABlocksEarlierOwner) {
  if (!isPooling())
    GTEST_SKIP() << "no block is reused";
  Stream other = createStream();
  require(device.trimMemory());
  auto first = take(stream.allocate<Word>(4096));
  Gate gate(stream);
  stream.thenCallback(
      [&] { SE_EXPECT_ERROR(other.blockHostUntilDone(), InvalidArgument, "cannot wait"); });
  stream.thenFill(first, 1);
  first = {};
  const auto reused = take(stream.allocate<Word>(4096));
  other.thenFill(reused, 2);
  gate.open();
  SE_EXPECT_OK(other.blockHostUntilDone());
  EXPECT_EQ(download(reused), Words(4096, 2));
}

TEST_P(Waiting, ForABlocksEarlierOwnerEndsThoughThatStreamThenWaitsBack) {
  const auto total = upload(Words{0});
  Stream other = createStream();
  for (Word round = 0; round < 50; ++round) {
    thenUpdate(stream, take(stream.allocate<Word>(64)), 0, 0);
    other.thenFill(take(stream.allocate<Word>(64)), round);
    thenUpdate(stream.thenWaitFor(other), total, 1, 1);
    SE_ASSERT_OK(stream.blockHostUntilDone(1min));
  }
  EXPECT_EQ(download(total), Words{50});
}

class DropsInCallbacks : public SuiteTest {};
SE_INSTANTIATE_ON_DEVICES(DropsInCallbacks);

TEST_P(DropsInCallbacks, FailAStreamThatWaitsForTheCallbackAndNeedsTheRegistration) {
  Words mine(16, 1);
  auto registration = take(device.registerHostMemory(mine));
  const auto memory = upload(Words(16, 2));
  Stream other = take(device.createStream());
  Gate gate(stream);
  stream.thenCallback([&] { registration = {}; });
  other.thenWaitFor(stream).thenCopyD2H(memory, registration);
  gate.open();
  SE_EXPECT_ERROR(other.blockHostUntilDone(), InvalidArgument, "dropped a registration");
  EXPECT_EQ(mine, Words(16, 1));
}

} // namespace
} // namespace streamexecutor::test
