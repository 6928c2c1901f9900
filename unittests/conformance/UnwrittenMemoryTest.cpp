// What a synchronous copy gives for memory that failed or skipped work was to write.
#include "conformance/suite/SuiteTest.h"

namespace streamexecutor::test {
namespace {

class UnwrittenMemory : public SuiteTest {
protected:
  void SetUp() override {
    SuiteTest::SetUp();
    memory = upload(Words(2 * half, 1));
  }

  static Error makeFailure() { return make_error(ErrorCode::NotFound, "planned"); }
  template <typename Range> Expected<Words> read(const Range &range) const {
    Words words(range.getElementCount());
    if (Error error = device.synchronousCopyD2H(range, words))
      return error;
    return words;
  }
  WordSlice front() const { return memory.asSlice().slice(0, half); }
  WordSlice back() const { return memory.asSlice().slice(half); }

  /// Each way to write `part` of the memory.
  std::vector<std::function<void(Stream &)>> getWriters(const WordSlice &part) const {
    const WordSlice source = upload(Words(half, 7)).asSlice();
    const auto pinned = pin(Words(half, 7)).asSlice();
    const Affine affine = getAffine();
    const Graph graph = take(device.createGraph([&](Stream &s) { s.thenFill(part, 7); }));
    return {[=](Stream &s) { s.thenFill(part, 7); },
            [=](Stream &s) { s.thenCopyH2D(Words(half, 7), part); },
            [=](Stream &s) { s.thenCopyH2D(pinned, part); },
            [=](Stream &s) { s.thenCopyD2D(source, part); },
            [=](Stream &s) { thenAffine(s, affine, part, source, 1, 0); },
            [=](Stream &s) { s.thenLaunchGraph(graph); }};
  }

  static constexpr std::size_t half = 1024;
  GlobalDeviceMemory<Word> memory;
};
SE_INSTANTIATE_ON_DEVICES(UnwrittenMemory);

TEST_P(UnwrittenMemory, GivesTheErrorOfSkippedWorkUntilTheReset) {
  for (const auto &write : getWriters(front())) {
    write(stream.setError(makeFailure()));
    SE_EXPECT_ERROR(read(memory), NotFound, "planned", "skipped");
    SE_EXPECT_ERROR(device.synchronousCopyD2D(front(), back()), NotFound, "planned");
    EXPECT_EQ(take(read(back())), Words(half, 1));
    SE_EXPECT_ERROR(stream.reset(), NotFound);
    EXPECT_EQ(take(read(memory)), Words(2 * half, 1));
  }
}

TEST_P(UnwrittenMemory, GivesTheErrorOfACallbackThatFailsAfterTheWorkWasQueued) {
  for (const auto &write : getWriters(back())) {
    stream.thenFill(front(), 2);
    Gate gate(stream);
    write(stream);
    gate.open(makeFailure());
    SE_EXPECT_ERROR(read(back()), NotFound, "planned");
    EXPECT_EQ(take(read(front())), Words(half, 2));
    SE_EXPECT_ERROR(stream.reset(), NotFound);
    EXPECT_EQ(take(read(back())), Words(half, 1));
  }
}

TEST_P(UnwrittenMemory, GivesTheErrorOfARefusedCall) {
  const auto source = upload(Words(half));
  const std::function<void()> mistakes[] = {
      [&] { stream.thenCopyH2D(Words(half + 1), front()); },
      [&] { stream.thenLaunch(1 << 20, 1, getAffine(), front(), source, 1, 1, half); },
      [&] { stream.thenLaunch(1, 1, getAffine(), front(), source, -1, 1, half); }};
  for (const auto &mistake : mistakes) {
    mistake();
    SE_EXPECT_ERROR(read(front()), InvalidArgument, "failed");
    SE_EXPECT_OK(read(back()));
    SE_EXPECT_ERROR(stream.reset(), InvalidArgument);
  }
}

TEST_P(UnwrittenMemory, IsNotMemoryThatWasOnlyReadOrWrittenBeforeTheFailure) {
  const auto output = allocate<Word>(half);
  Words host(half);
  stream.thenFill(back(), 3).setError(makeFailure());
  thenAffine(stream, getAffine(), output.asSlice(), front(), 1, 1).thenCopyD2H(back(), host);
  EXPECT_EQ(take(read(front())), Words(half, 1));
  EXPECT_EQ(take(read(back())), Words(half, 3));
  SE_EXPECT_ERROR(stream.reset(), NotFound);
}

TEST_P(UnwrittenMemory, OutlivesItsStreamUntilItIsWrittenAgain) {
  for (const auto &write : getWriters(front())) {
    take(device.createStream()).setError(makeFailure()).thenFill(memory, 9);
    take(device.createStream()).thenFill(allocate<Word>(1), 0); // It reuses the core's object.
    SE_EXPECT_ERROR(read(front()), NotFound, "planned");
    write(stream);
    EXPECT_EQ(take(read(front())), Words(half, 7));
    SE_EXPECT_ERROR(read(back()), NotFound, "planned");
    SE_ASSERT_OK(device.synchronousCopyH2D(Words(half, 8), back()));
    EXPECT_EQ(take(read(back())), Words(half, 8));
  }
}

TEST_P(UnwrittenMemory, NeedsEachStreamThatFailedToBeReset) {
  Stream other = take(device.createStream());
  stream.setError(makeFailure()).thenFill(memory, 2);
  other.setError(make_error("the other")).thenFill(memory, 3);
  SE_EXPECT_ERROR(stream.reset(), NotFound);
  SE_EXPECT_ERROR(read(memory), Internal, "the other");
  SE_EXPECT_ERROR(other.reset(), Internal);
  SE_EXPECT_OK(read(memory));
}

TEST_P(UnwrittenMemory, IsOnlyTheRowsOfARegion) {
  const CopyRegion columns{.width = 2, .height = 4, .destination = {.row = 8}};
  stream.setError(makeFailure()).thenCopyH2D(Words(8), memory, columns);
  SE_EXPECT_OK(read(memory.asSlice().slice(2, 6)));
  SE_EXPECT_ERROR(read(memory.asSlice().slice(25, 1)), NotFound);
  SE_EXPECT_ERROR(stream.reset(), NotFound);
}

TEST_P(UnwrittenMemory, DoesNotPassToTheBlocksNextOwner) {
  take(device.createStream()).setError(makeFailure()).thenFill(memory, 9);
  memory = {};
  SE_EXPECT_OK(read(allocate<Word>(2 * half)));
}

} // namespace
} // namespace streamexecutor::test
