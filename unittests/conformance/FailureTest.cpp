// Callbacks, and what a stream does once it has failed.
#include "conformance/suite/SuiteTest.h"

#include <streamexecutor/detail/Testing.h>

#include <list>
#include <stdexcept>
#include <thread>

namespace streamexecutor::test {
namespace {

Error makeFailure() { return make_error(ErrorCode::NotFound, "the first failure"); }

class Callbacks : public SuiteTest {};
SE_INSTANTIATE_ON_DEVICES(Callbacks);

TEST_P(Callbacks, RunBetweenEarlierAndLaterWorkOnAnotherThread) {
  const auto memory = upload(Words{1});
  const auto value = pin({0});
  const std::thread::id caller = std::this_thread::get_id();
  for (int round = 0; round < 5; ++round) {
    thenUpdate(stream, memory, 2, 0).thenCopyD2H(memory, value);
    stream.thenCallback([&, addend = std::make_unique<Word>(1)] {
      EXPECT_NE(std::this_thread::get_id(), caller);
      *value.getPointer() += *addend;
    });
    stream.thenCopyH2D(value, memory);
  }
  EXPECT_EQ(download(memory), Words{63});
}

TEST_P(Callbacks, MayAllBlockAtOnce) {
  std::list<Stream> streams;
  std::list<Gate> gates;
  for (unsigned i = 0; i < std::thread::hardware_concurrency() + 8; ++i)
    gates.emplace_back(streams.emplace_back(take(device.createStream()))).waitUntilReached();
  const auto memory = upload(Words{1});
  thenUpdate(stream.thenCallback([] {}), memory, 1, 1);
  EXPECT_EQ(download(memory), Words{2});
}

TEST_P(Callbacks, MayQueueWorkAndWaitForOtherStreams) {
  const auto memory = upload(Words{1});
  const auto second = allocate<Word>(1);
  Stream other = take(device.createStream());
  thenUpdate(stream, memory, 1, 1).thenCallback([&]() -> Error {
    if (Error error = thenUpdate(other, memory, 10, 0).blockHostUntilDone())
      return error;
    if (Error error = device.synchronousCopyD2D(memory, second))
      return error;
    return thenUpdate(stream, memory, 1, 3).getStatus();
  });
  SE_ASSERT_OK(stream.blockHostUntilDone());
  EXPECT_EQ(download(memory), Words{23});
  EXPECT_EQ(download(second), Words{20});
}

TEST_P(Callbacks, MayQueueAnyAmountOnTheirOwnStream) {
  const std::size_t count = scaled(100'000, 100);
  std::size_t calls = 0;
  const Words large = makeWords(17 * mebibyte / 4);
  const auto memory = allocate<Word>(large.size());
  stream.thenCallback([&] {
    stream.thenCopyH2D(Words(large), memory);
    for (std::size_t i = 0; i < count; ++i)
      stream.thenCallback([&] { ++calls; });
  });
  SE_ASSERT_OK(stream.blockHostUntilDone());
  SE_EXPECT_WORDS(download(memory), large);
  EXPECT_EQ(calls, count);
}

TEST_P(Callbacks, ThatWaitForTheirOwnStreamGetAnError) {
  const Event later = take(device.createEvent());
  const auto memory = upload(Words{1});
  Gate gate(stream);
  stream.thenCallback([&] {
    Words result{0};
    SE_EXPECT_ERROR(stream.blockHostUntilDone(), InvalidArgument, "callback");
    SE_EXPECT_ERROR(stream.reset(), InvalidArgument, "callback");
    SE_EXPECT_ERROR(later.blockHostUntilDone(), InvalidArgument, "callback");
    SE_EXPECT_ERROR(device.synchronousCopyD2H(memory, result), InvalidArgument, "callback");
  });
  thenUpdate(stream, memory, 1, 1).thenRecordEvent(later);
  gate.open();
  EXPECT_EQ(download(memory), Words{2});
}

TEST_P(Callbacks, ThatDropARegistrationTheirStreamNeedsFailIt) {
  Words mine{0};
  auto registration = take(device.registerHostMemory(mine));
  const auto memory = upload(Words{1});
  Gate gate(stream);
  stream.thenCallback([&] { registration = {}; }).thenCopyD2H(memory, registration);
  gate.open();
  SE_EXPECT_ERROR(stream.reset(), InvalidArgument, "regist");
  EXPECT_EQ(mine, Words{0});
}

TEST_P(Callbacks, MayDropARegistrationWhoseCopiesAreDone) {
  Words mine{0};
  auto registration = take(device.registerHostMemory(mine));
  stream.thenCopyD2H(upload(Words{1}), registration);
  SE_EXPECT_OK(stream.thenCallback([owner = std::move(registration)] {}).blockHostUntilDone());
  EXPECT_EQ(mine, Words{1});
}

TEST_P(Callbacks, GiveTheirErrorOrExceptionToTheStream) {
  SE_EXPECT_ERROR(stream.thenCallback(makeFailure).reset(), NotFound, "the first failure");
  SE_EXPECT_ERROR(stream.thenCallback([] { throw std::runtime_error("thrown"); }).reset(), Internal,
                  "thrown");
  SE_EXPECT_ERROR(stream.thenCallback([] { throw 7; }).reset(), Internal, "exception");
  detail::holdInPlugin(stream);
  SE_EXPECT_ERROR(stream.thenCallback(makeFailure).reset(), NotFound, "the first failure");
}

class Failures : public SuiteTest {
protected:
  /// Checks a stream that fails with "the first failure" once `fail` has been queued.
  template <typename Fail> void expectFailureStopsTheStream(ErrorCode code, Fail fail) {
    const auto memory = upload(Words{1});
    const Event before = take(device.createEvent());
    const Event after = take(device.createEvent());
    Stream waiter = take(device.createStream());
    const auto token = std::make_shared<int>();
    Words earlier{0};
    Words result{0};

    Gate gate(stream);
    thenUpdate(stream, memory, 1, 1).thenCopyD2H(memory, earlier).thenRecordEvent(before);
    fail();
    thenUpdate(stream, memory, 0, 0).thenFill(memory, 0).thenCopyH2D(Words{0}, memory);
    stream.thenCopyD2H(memory, result).thenCallback([token] { ADD_FAILURE() << "not skipped"; });
    stream.setError(make_error("a later failure")).thenRecordEvent(after);
    waiter.thenWaitEvent(after).thenFill(memory, 0);
    gate.open();

    for (const Error &error :
         {after.blockHostUntilDone(), after.query().takeError(), waiter.blockHostUntilDone(),
          stream.blockHostUntilDone(), stream.getStatus(), stream.query().takeError()})
      EXPECT_TRUE(failedWith(error, code, {"the first failure"}));
    EXPECT_FALSE(stream.isOK());
    // After a fault on the device, staged copies from before it may fail too, but never silently.
    if (const Error error = before.blockHostUntilDone())
      EXPECT_TRUE(code == ErrorCode::DeviceFault && info().has(Capability::PinnedAllocation))
          << error.getMessage();
    else
      EXPECT_EQ(earlier, Words{2}) << "a copy from before the failure was lost";
    EXPECT_TRUE(failedWith(stream.reset(), code, {"the first failure"}));
    EXPECT_TRUE(stream.isOK());
    EXPECT_EQ(token.use_count(), 1) << "a skipped callback was not destroyed";
    EXPECT_EQ(result, Words{0});

    thenUpdate(stream, memory, 10, 0).thenRecordEvent(after);
    EXPECT_EQ(download(memory), Words{20});
    SE_EXPECT_OK(after.blockHostUntilDone());
  }
};
SE_INSTANTIATE_ON_DEVICES(Failures);

TEST_P(Failures, OfACallbackSkipLaterWorkAndReachEveryWaiter) {
  expectFailureStopsTheStream(ErrorCode::NotFound, [&] { stream.thenCallback(makeFailure); });
}

TEST_P(Failures, OfACallSkipLaterWorkAndReachEveryWaiter) {
  expectFailureStopsTheStream(ErrorCode::NotFound, [&] { stream.setError(makeFailure()); });
}

TEST_P(Failures, OfAHostKernelSkipLaterWorkAndReachEveryWaiter) {
  if (!takes("host-function"))
    GTEST_SKIP() << "the device runs no host code";
  MultiKernelLoaderSpec spec;
  spec.addHostFunction("thrower",
                       [](const void *const *) { throw std::runtime_error("the first failure"); });
  const auto thrower = take(device.createKernel<Kernel<>>(spec));
  expectFailureStopsTheStream(ErrorCode::DeviceFault, [&] { stream.thenLaunch(1, 1, thrower); });
}

TEST_P(Failures, AreReportedOnlyOnceEarlierWorkIsDone) {
  const auto memory = upload(makeWords(mebibyte));
  const Event event = take(device.createEvent());
  Words result(mebibyte);
  stream.thenCopyD2H(memory, result).setError(makeFailure()).thenRecordEvent(event);
  SE_EXPECT_ERROR(event.blockHostUntilDone(), NotFound);
  SE_EXPECT_WORDS(result, makeWords(mebibyte));
  SE_EXPECT_ERROR(stream.reset(), NotFound);
}

TEST_P(Failures, StayWithAnEventAfterItsStreamIsReset) {
  const Event event = take(device.createEvent());
  SE_EXPECT_ERROR(stream.setError(makeFailure()).thenRecordEvent(event).reset(), NotFound);
  SE_EXPECT_ERROR(event.blockHostUntilDone(), NotFound, "the first failure");
  SE_EXPECT_ERROR(stream.thenWaitEvent(event).reset(), NotFound, "the first failure");
  for (const Device &other : getOtherDevices())
    SE_EXPECT_ERROR(take(other.createStream()).thenWaitEvent(event).reset(), NotFound);
}

TEST_P(Failures, MayBeResetWhileOtherThreadsQueueWork) {
  const auto memory = upload(Words{0});
  const Event event = take(device.createEvent());
  const auto expectOnlyOurs = [](const Error &error) {
    EXPECT_TRUE(!error || error.getCode() == ErrorCode::NotFound) << error.getMessage();
  };
  std::vector<std::jthread> threads;
  threads.reserve(3);
  for (int id = 0; id < 3; ++id) {
    threads.emplace_back([&, id, shared = stream, &affine = getAffine()]() mutable {
      for (std::size_t round = 0; round < scaled(200, 20); ++round) {
        thenAffine(shared, affine, memory.asSlice(), memory.asSlice(), 1, 1).thenRecordEvent(event);
        if (id == 0)
          expectOnlyOurs(shared.reset());
        else if (id == 1)
          expectOnlyOurs(shared.thenCallback(makeFailure).query().takeError());
        else
          expectOnlyOurs(event.blockHostUntilDone());
      }
    });
  }
  threads.clear();
  expectOnlyOurs(stream.reset());
  thenUpdate(stream, memory, 0, 7);
  EXPECT_EQ(download(memory), Words{7});
}

TEST_P(Failures, LeaveOtherStreamsAndMemoryUsable) {
  const auto memory = upload(Words{1});
  Stream failed = take(device.createStream());
  thenUpdate(failed, memory, 1, 1).setError(makeFailure());
  SE_EXPECT_ERROR(failed.blockHostUntilDone(), NotFound);
  thenUpdate(stream, memory, 10, 0).setError(Error::success());
  EXPECT_EQ(download(memory), Words{20});
}

} // namespace
} // namespace streamexecutor::test
