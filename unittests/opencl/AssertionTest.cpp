// A failed assert in CUDA source, which an OpenCL driver knows nothing of.
#include "OpenCLTest.h"

namespace streamexecutor::test {
namespace {

class OpenCLAssertions : public OpenCLTest {
protected:
  using Checked = Kernel<Memory<int>, int>;

  void SetUp() override {
    OpenCLTest::SetUp();
    if (IsSkipped())
      return;
    check = load("__global__ void k(int *x, int bad) {\n"
                 "  assert(blockIdx.x * 4 + threadIdx.x != bad);\n"
                 "  atomicAdd(x, 1); }");
    x = upload(std::vector{0});
  }

  Checked load(const char *text) const {
    return take(take(device.compile(Source::cuda(text, "k.cu"))).getKernel<Checked>("k"));
  }
  /// Thread number `bad` of the eight fails.
  Stream &thenCheck(Stream &on, int bad) const { return on.thenLaunch(4, 2, check, x, bad); }

  Checked check;
  Memory<int> x;
};
SE_INSTANTIATE_ON_DEVICES(OpenCLAssertions);

TEST_P(OpenCLAssertions, TheFirstFailureIsTheStreamsErrorUntilAReset) {
  const Checked other = load("__global__ void k(int *x, int n) { assert(n == 0); }");
  thenCheck(thenCheck(stream.thenLaunch(1, 1, other, x, 0), -1), 6).thenLaunch(1, 1, other, x, 1);
  bool wasCalled = false;
  stream.thenCallback([&] { wasCalled = true; });
  SE_EXPECT_ERROR(stream.blockHostUntilDone(), DeviceFault, "kernel 'k'", "k.cu:2",
                  "block (1, 0, 0), thread (2, 0, 0)", "!= bad");
  EXPECT_FALSE(wasCalled);
  std::vector<int> unwritten(1);
  SE_EXPECT_ERROR(device.synchronousCopyD2H(x, unwritten), DeviceFault, "k.cu:2");
  SE_EXPECT_ERROR(stream.reset(), DeviceFault, "k.cu:2");
  thenCheck(stream.thenFill(x, 0), -1);
  EXPECT_EQ(download(x), std::vector{8});
}

TEST_P(OpenCLAssertions, AFailureReachesLaterEventsAndTheirWaitersAlone) {
  const Event before = take(device.createEvent()), after = take(device.createEvent());
  Stream early = take(device.createStream()), late = take(device.createStream());
  thenCheck(thenCheck(stream, -1).thenRecordEvent(before), 0).thenRecordEvent(after);
  late.thenWaitEvent(after);
  early.thenWaitEvent(before);
  SE_EXPECT_ERROR(late.blockHostUntilDone(), DeviceFault, "k.cu:2");
  SE_EXPECT_OK(thenCheck(early, -1).blockHostUntilDone());
  SE_EXPECT_OK(before.blockHostUntilDone());
  SE_EXPECT_ERROR(after.blockHostUntilDone(), DeviceFault, "k.cu:2");
  SE_EXPECT_ERROR(stream.reset(), DeviceFault, "k.cu:2");
}

TEST_P(OpenCLAssertions, AGraphFailsTheStreamThatReplaysIt) {
  const Graph graph = take(device.createGraph([&](Stream &recording) { thenCheck(recording, 3); }));
  for (int round = 0; round < 2; ++round)
    SE_EXPECT_ERROR(stream.thenLaunchGraph(graph).reset(), DeviceFault, "thread (3, 0, 0)");
}

TEST_P(OpenCLAssertions, AFailureIsNotLostAmongThousandsOfLaunches) {
  for (int i = 0; i < 5000; ++i)
    thenCheck(stream, i == 2500 ? 5 : -1);
  SE_EXPECT_ERROR(stream.reset(), DeviceFault, "block (1, 0, 0), thread (1, 0, 0)");
}

} // namespace
} // namespace streamexecutor::test
