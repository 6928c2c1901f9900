// Batching and flush change when the driver hears of work, and nothing else. A platform that does
// not batch passes these too.
#include "conformance/suite/SuiteTest.h"

#include <algorithm>
#include <future>

namespace streamexecutor::test {
namespace {

class Batches : public SuiteTest {};
SE_INSTANTIATE_ON_DEVICES(Batches);

TEST_P(Batches, LaunchesCopiesAndFillsKeepTheirOrderInEveryMode) {
  constexpr std::size_t count = 64;
  for (const Batching batching : {Batching::Auto, Batching::On, Batching::Off}) {
    Stream on = take(device.createStream({.batching = batching}));
    Words expected = makeWords(count);
    const auto memory = upload(expected);
    const WordSlice words = memory.asSlice();
    for (Word step = 0; step < scaled(2000, 100); ++step) {
      thenUpdate(on, memory, 3, step);
      expected = applyAffine(expected, 3, step);
      if (step % 10 == 0) {
        on.thenCopyD2D(words.slice(8, 4), words.slice(1, 4)).thenFill(words.slice(5, 2), step);
        std::copy_n(&expected[8], 4, &expected[1]);
        expected[5] = expected[6] = step;
      }
    }
    SE_EXPECT_WORDS(download(memory), expected);
    SE_EXPECT_OK(on.blockHostUntilDone());
  }
}

TEST_P(Batches, AnotherStreamAndAnotherThreadSeeEveryLaunchBeforeTheirWait) {
  Stream on = take(device.createStream({.batching = Batching::On}));
  const auto memory = upload(Words(8, 0));
  const Event event = take(device.createEvent());
  Words seen(8);
  Word total = 0;
  for (Word round = 1; round <= scaled(40, 6); ++round) {
    for (Word i = 0; i < round; ++i, ++total)
      thenUpdate(on, memory, 1, 1);
    if (round % 2) {
      on.thenRecordEvent(event);
      stream.thenWaitEvent(event);
    } else {
      SE_ASSERT_OK(std::async(std::launch::async, [&] { return on.blockHostUntilDone(); }).get());
    }
    SE_ASSERT_OK(stream.thenCopyD2H(memory, seen).blockHostUntilDone());
    ASSERT_EQ(seen, Words(8, total));
  }
}

TEST_P(Batches, FlushDoesNotWaitForACallbackOrTheWorkBehindIt) {
  const auto memory = upload(Words(8, 1));
  thenUpdate(stream, memory, 2, 0);
  Gate gate(stream);
  thenUpdate(stream, memory, 1, 1);
  SE_EXPECT_OK(stream.flush());
  EXPECT_FALSE(take(stream.query()));
  gate.open();
  EXPECT_EQ(download(memory), Words(8, 3));
}

TEST_P(Batches, FlushGivesTheStreamsError) {
  SE_EXPECT_ERROR(stream.setError(make_error("planned")).flush(), Internal, "planned");
  SE_EXPECT_ERROR(stream.reset(), Internal, "planned");
  SE_EXPECT_ERROR(Stream().flush(), InvalidArgument, "flush");
}

TEST_P(Batches, FlushDoesNothingWhileAGraphIsRecorded) {
  const auto memory = upload(Words(8, 1));
  const Graph graph = take(
      device.createGraph([&](Stream &s) { SE_EXPECT_OK(thenUpdate(s, memory, 1, 1).flush()); }));
  SE_EXPECT_OK(stream.thenLaunchGraph(graph).blockHostUntilDone());
  EXPECT_EQ(download(memory), Words(8, 2));
}

TEST_P(Batches, AnUnknownModeIsRefused) {
  SE_EXPECT_ERROR(device.createStream({.batching = static_cast<Batching>(7)}), InvalidArgument,
                  "batching", "7");
}

} // namespace
} // namespace streamexecutor::test
