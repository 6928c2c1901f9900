// Host kernels are C++, so they can fail, call the library, and end the process.
#include "HostTest.h"

#include <streamexecutor/Array.h>

#include <future>
#include <mutex>
#include <thread>
#include <unistd.h>

namespace streamexecutor::test {
namespace {

using namespace std::chrono_literals;

SE_HOST_SUITE(CallsFromKernels);

TEST_P(CallsFromKernels, CannotWaitForTheirOwnStream) {
  const Memory<int> memory = upload(std::vector{1});
  const Event later = take(device.createEvent());
  std::atomic<int> calls = 0;
  const auto kernel = createKernel<Memory<int>>([&](const HostThread &, int *) {
    int value = 0;
    for (const Error &error : {stream.blockHostUntilDone(), stream.reset(),
                               device.synchronousCopyD2H(memory, &value, 1)})
      SE_EXPECT_ERROR(error, InvalidArgument, "a kernel on host:0", "its own stream");
    SE_EXPECT_OK(device.trimMemory());
    ++calls;
  });
  SE_EXPECT_OK(stream.thenLaunch(1, 64, kernel, memory).blockHostUntilDone());
  const Graph graph =
      take(device.createGraph([&](Stream &s) { s.thenLaunch(1, 1, kernel, memory); }));
  SE_EXPECT_OK(stream.thenLaunchGraph(graph).blockHostUntilDone());
  EXPECT_EQ(calls, 65);
}

TEST_P(CallsFromKernels, CannotWaitForAStreamThatWaitsForThem) {
  Stream other = take(device.createStream());
  std::atomic<bool> isQueued = false;
  const auto kernel = createKernel<>([&](const HostThread &) {
    isQueued.wait(false);
    SE_EXPECT_ERROR(other.blockHostUntilDone(), InvalidArgument, "a kernel on stream",
                    "which is waiting for that kernel");
  });
  other.thenWaitFor(stream.thenLaunch(1, 1, kernel));
  isQueued = true;
  isQueued.notify_all();
  SE_EXPECT_OK(other.blockHostUntilDone());
}

TEST_P(CallsFromKernels, QueueALargeUploadBehindWorkThatWaitsForThem) {
  constexpr std::size_t count = 5 << 20;
  const Memory<int> memory = allocate<int>(count);
  Stream other = take(device.createStream());
  std::atomic<bool> isQueued = false;
  const auto kernel = createKernel<>([&](const HostThread &) {
    isQueued.wait(false);
    other.thenCopyH2D(std::vector<int>(count, 2), memory);
  });
  other.thenWaitFor(stream.thenLaunch(1, 1, kernel)).thenFill(memory, 1);
  isQueued = true;
  isQueued.notify_all();
  SE_EXPECT_OK(stream.blockHostUntilDone());
  SE_EXPECT_OK(other.blockHostUntilDone());
  EXPECT_EQ(download(memory).back(), 2);
}

TEST_P(CallsFromKernels, TheCapturesOfASkippedKernelDoNotHoldUpItsStream) {
  std::mutex interpreter;
  std::promise<void> released;
  std::unique_lock held(interpreter);
  Gate gate(stream);
  {
    const std::shared_ptr<void> capture(nullptr, [&](void *) {
      std::unique_lock{interpreter}.unlock();
      released.set_value();
    });
    stream.thenLaunch(1, 1, createKernel<>([capture](const HostThread &) {}));
  }
  gate.open(make_error(ErrorCode::NotFound, "planned"));
  SE_EXPECT_ERROR(stream.reset(), NotFound);
  held.unlock();
  released.get_future().wait();
}

TEST_P(CallsFromKernels, MayWaitForWorkThatIsAheadOfThem) {
  Stream other = take(device.createStream());
  const Event earlier = take(device.createEvent());
  const Memory<int> memory = upload(std::vector{0});
  other.thenWaitEvent(earlier).thenWaitFor(stream.thenRecordEvent(earlier)).thenFill(memory, 4);
  int seen = 0;
  const auto kernel = createKernel<>([&](const HostThread &) {
    SE_EXPECT_OK(earlier.blockHostUntilDone());
    SE_EXPECT_OK(device.synchronousCopyD2H(memory, &seen, 1));
  });
  SE_EXPECT_OK(stream.thenLaunch(1, 1, kernel).blockHostUntilDone());
  EXPECT_EQ(seen, 4);
}

TEST_P(CallsFromKernels, MayExit) {
  const auto child = [&] {
    alarm(30);
    const auto kernel = createKernel<>([](const HostThread &) { std::exit(7); });
    Stream other = take(device.createStream());
    consumeError(other.thenWaitFor(stream.thenLaunch(1, 1, kernel)).blockHostUntilDone());
  };
  EXPECT_EXIT(child(), testing::ExitedWithCode(7),
              "a kernel on stream [0-9]+ of host:0 called exit");
}

TEST_P(CallsFromKernels, ThatNeverReturnCanBeWaitedForWithATimeout) {
  std::atomic<bool> mayReturn = false;
  stream.thenLaunch(1, 1, createKernel<>([&](const HostThread &) { mayReturn.wait(false); }));
  SE_EXPECT_ERROR(stream.blockHostUntilDone(2ms), TimedOut);
  EXPECT_FALSE(stream.isDone());
  mayReturn = true;
  mayReturn.notify_all();
  SE_EXPECT_OK(stream.blockHostUntilDone(1min));
}

TEST_P(CallsFromKernels, ThatNeverReturnKeepAnExitOnlyUntilItsTimeLimit) {
  const auto child = [&](bool byCall) {
    alarm(30);
    if (byCall)
      PlatformManager::setExitTimeout(50ms);
    stream.thenLaunch(1, 1,
                      createKernel<>([](const HostThread &) { std::this_thread::sleep_for(1h); }));
    stream.thenCallback([] {});
    std::exit(3);
  };
  EXPECT_EXIT(child(true), testing::ExitedWithCode(3), "time limit for exit");
  const ScopedVariable limit("SE_EXIT_TIMEOUT", "0.05");
  EXPECT_EXIT(child(false), testing::ExitedWithCode(3), "time limit for exit");
}

class KernelFaults : public HostTest {
protected:
  auto createThrower() const {
    return createKernel<Memory<const int>, Memory<int>>(
        [](const HostThread &, const int *, int *) { throw std::runtime_error("planned"); });
  }
};
INSTANTIATE_TEST_SUITE_P(, KernelFaults, testing::Values("host"), nameAfterDevice);

TEST_P(KernelFaults, ReachSynchronousCopiesOfWhatTheKernelAndLaterWorkWereToWrite) {
  const auto input = upload(std::vector{1}), later = upload(std::vector{2});
  const auto output = upload(std::vector{3, 4});
  stream.thenLaunch(1, 1, createThrower(), input, output.asSlice().slice(0, 1)).thenFill(later, 5);
  int value = 0;
  SE_EXPECT_ERROR(device.synchronousCopyD2H(output, &value, 1), DeviceFault, "planned");
  SE_EXPECT_ERROR(device.synchronousCopyD2H(later, &value, 1), DeviceFault, "planned");
  SE_EXPECT_OK(device.synchronousCopyD2H(input, &value, 1));
  SE_EXPECT_OK(device.synchronousCopyD2H(output.asSlice().slice(1), &value, 1));
  EXPECT_EQ(value, 4);
  SE_EXPECT_ERROR(stream.reset(), DeviceFault);
  EXPECT_EQ(download(later), std::vector{2});
}

TEST_P(KernelFaults, ReachTheReadersOfAnArrayButNotItsWriters) {
  const auto input = take(DeviceArray<int>::zeros(stream, 1));
  const auto output = take(DeviceArray<int>::zeros(stream, 1));
  take(device.createStream()).thenLaunch(1, 1, createThrower(), input, output);
  EXPECT_EQ(take((stream.thenFill(input, 6), input.toHost())), std::vector{6});
  SE_EXPECT_ERROR(output.toHost(), DeviceFault, "planned");
  SE_EXPECT_ERROR(stream.reset(), DeviceFault);
}

} // namespace
} // namespace streamexecutor::test
