// What a handle says about itself, and the host ranges that calls take.
#include "conformance/suite/SuiteTest.h"

namespace streamexecutor::test {
namespace {

class Handles : public SuiteTest {};
SE_INSTANTIATE_ON_DEVICES(Handles);

template <typename Handle> void expectTrueUntilMoved(Handle handle) {
  EXPECT_FALSE(Handle());
  EXPECT_TRUE(handle);
  const Handle moved = std::move(handle);
  EXPECT_TRUE(moved);
  EXPECT_FALSE(handle); // NOLINT(bugprone-use-after-move)
}

TEST_P(Handles, AreTrueUnlessDefaultConstructedOrMovedFrom) {
  EXPECT_TRUE(device);
  EXPECT_FALSE(Device());
  expectTrueUntilMoved(take(device.createStream()));
  expectTrueUntilMoved(take(device.createEvent()));
  expectTrueUntilMoved(take(device.createGraph([](Stream &) {})));
  expectTrueUntilMoved(getAffine());
  for (const std::size_t count : {0, 4}) {
    expectTrueUntilMoved(allocate<Word>(count));
    expectTrueUntilMoved(allocate<Word>(count).asSlice());
    expectTrueUntilMoved(take(device.allocateHostMemory<Word>(count)));
    expectTrueUntilMoved(take(device.allocateHostMemory<Word>(count)).asSlice());
  }
}

/// As LLVM's MutableArrayRef, which is not marked as a borrowed range.
struct UnmarkedView {
  Word *begin() const { return words->data(); }
  Word *end() const { return words->data() + words->size(); }
  Words *words;
};

TEST_P(Handles, ATemporaryViewIsRegisteredAndCopiedTo) {
  Words source = makeWords(100);
  Words queued(100);
  Words direct(100);
  const auto memory = allocate<Word>(100);
  const auto registered = take(device.registerHostMemory(UnmarkedView{&source}));
  stream.thenCopyH2D(registered, memory).thenCopyD2H(memory, UnmarkedView{&queued});
  SE_ASSERT_OK(stream.blockHostUntilDone());
  SE_ASSERT_OK(device.synchronousCopyD2H(memory, UnmarkedView{&direct}));
  SE_EXPECT_WORDS(queued, source);
  SE_EXPECT_WORDS(direct, source);
}

} // namespace
} // namespace streamexecutor::test
