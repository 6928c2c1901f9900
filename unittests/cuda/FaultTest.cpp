// A fault ends the use of the GPU for a process, so each test runs in a process of its own.
#include "GpuTest.h"

#include <streamexecutor/detail/Testing.h>

namespace streamexecutor::test {
namespace {

class CudaFault : public GpuTest {
protected:
  /// Runs `body` in a new process, which then exits through its static destructors.
  void runAlone(const std::function<void()> &body) {
    EXPECT_EXIT((body(), exitWithVerdict()), testing::ExitedWithCode(0), "");
  }

  void checkFault(const char *text, const char *cause, bool holdInPlugin) {
    static const auto kernel = compile<Kernel<Ints>>("fault", text);
    static const Ints x = zeros(1);
    Stream waiter = take(device.createStream());
    if (holdInPlugin)
      detail::holdInPlugin(stream);
    const Event event = take(device.createEvent());
    const auto calls = std::make_shared<int>(0);
    std::vector<int> result(1);
    stream.thenLaunch(1, 1, kernel, x)
        .thenCallback([calls] { ++*calls; })
        .thenCopyD2H(x, result)
        .thenRecordEvent(event);
    waiter.thenWaitEvent(event);

    SE_EXPECT_ERROR(stream.blockHostUntilDone(), DeviceFault, cause);
    SE_EXPECT_ERROR(event.blockHostUntilDone(), DeviceFault, cause);
    SE_EXPECT_ERROR(waiter.blockHostUntilDone(), DeviceFault, cause);
    EXPECT_EQ(*calls, 0);
    EXPECT_EQ(calls.use_count(), 1);
    SE_EXPECT_ERROR(stream.reset(), DeviceFault);
    SE_EXPECT_ERROR(stream.thenLaunch(1, 1, kernel, x).blockHostUntilDone(), DeviceFault);
    SE_EXPECT_ERROR(device.allocateDeviceMemory<char>(std::size_t{1} << 30), DeviceFault);
  }

private:
  /// GoogleTest silences the child's failures, but shows its standard error.
  [[noreturn]] static void exitWithVerdict() {
    const auto &result = *testing::UnitTest::GetInstance()->current_test_info()->result();
    for (int i = 0; i < result.total_part_count(); ++i)
      std::fprintf(stderr, "line %d: %s\n", result.GetTestPartResult(i).line_number(),
                   result.GetTestPartResult(i).message());
    std::exit(result.Failed());
  }
};

constexpr const char *illegalAddress = "__global__ void fault(int *x) { x[1L << 44] = 1; }";

TEST_F(CudaFault, AnIllegalAddressReachesEveryWaiter) {
  runAlone([&] { checkFault(illegalAddress, "ILLEGAL_ADDRESS", false); });
}

TEST_F(CudaFault, AFaultAmongBatchedLaunchesReachesLaterLaunchesAndTheWait) {
  runAlone([&] {
    const auto store = compile<Kernel<Ints, long long>>(
        "store", "__global__ void store(int *x, long long i) { x[i] = 1; }");
    const Ints x = zeros(1);
    Stream batched = take(device.createStream({.batching = Batching::On}));
    for (int i = 0; i < 100'000'000 && batched.isOK(); ++i)
      batched.thenLaunch(1, 1, store, x, i == 2000 ? 1LL << 44 : 0);
    SE_EXPECT_ERROR(batched.getStatus(), DeviceFault, "ILLEGAL_ADDRESS");
    SE_EXPECT_ERROR(batched.blockHostUntilDone(), DeviceFault, "ILLEGAL_ADDRESS");
  });
}

TEST_F(CudaFault, DebugBlamesTheKernelThatFaulted) {
  setenv("SE_DEBUG", "1", 1);
  runAlone([&] {
    const auto harmless = compile<Kernel<>>("harmless", "__global__ void harmless() {}");
    const auto fault = compile<Kernel<Ints>>("fault", illegalAddress);
    stream.thenLaunch(1, 1, harmless).thenLaunch(1, 1, fault, zeros(1)).thenLaunch(1, 1, harmless);
    SE_EXPECT_ERROR(stream.blockHostUntilDone(), DeviceFault, "'fault'", "ILLEGAL_ADDRESS");
  });
  unsetenv("SE_DEBUG");
}

TEST_F(CudaFault, AFaultAheadOfAHeldStreamDoesNotHang) {
  runAlone([&] { checkFault(illegalAddress, "ILLEGAL_ADDRESS", true); });
}

TEST_F(CudaFault, AFailedAssertReachesEveryWaiter) {
  runAlone([&] { checkFault("__global__ void fault(int *x) { assert(*x); }", "ASSERT", false); });
}

TEST_F(CudaFault, AFullDeviceStaysUsable) {
  runAlone([&] {
    const std::size_t bytes = device.getInfo().totalMemoryBytes / 8;
    std::vector<GlobalDeviceMemory<char>> blocks;
    Error error;
    while (!error && blocks.size() <= 8) {
      auto block = device.allocateDeviceMemory<char>(bytes);
      error = block.takeError();
      if (block)
        blocks.push_back(std::move(*block));
    }
    SE_EXPECT_ERROR(error, OutOfMemory);
    stream.thenFill(blocks.back(), 1);
    blocks.clear();
    SE_EXPECT_OK(device.allocateDeviceMemory<char>(3 * bytes));
    EXPECT_EQ(read(zeros(2)), (std::vector{0, 0}));
  });
}

TEST_F(CudaFault, ExitWithWorkQueuedIsClean) {
  runAlone([&] {
    static const auto spin = compile<Kernel<Ints>>("spin", R"(
      __global__ void spin(int *x) {
        for (const long long start = clock64(); clock64() - start < 100000000;) {}
        *x = 1;
      })");
    static const Ints x = zeros(1);
    static const auto host = take(device.allocateHostMemory<int>(1));
    static Stream kept = take(device.createStream());
    kept.thenLaunch(1, 1, spin, x).thenCopyD2H(x, host).thenCallback([] {});
    kept.thenLaunch(1, 1, spin, zeros(1));
    EXPECT_TRUE(kept.isOK());
  });
}

} // namespace
} // namespace streamexecutor::test
