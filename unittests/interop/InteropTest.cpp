#include "conformance/suite/SuiteTest.h"

#include <streamexecutor/PlatformManager.h>
#include <streamexecutor/interop/CUDA.h>
#include <streamexecutor/interop/OpenCL.h>
#include <streamexecutor/interop/Ranks.h>

#ifdef SE_TEST_OPENCL
#include <CL/cl.h>
#endif
#ifdef SE_TEST_CUDA
#include <cuda_runtime_api.h>
#endif

#include <future>

namespace streamexecutor::test {
namespace {
namespace cuda = interop::cuda;
namespace opencl = interop::opencl;

constexpr Word foreignWord = 0x07070707;

class Interop : public SuiteTest {
protected:
  bool isCuda() const { return info().platform == "cuda"; }
  bool isOpenCL() const { return info().platform == "opencl"; }

  /// Queues a fill with foreignWord through the vendor's own interface.
  void fillAsForeigner([[maybe_unused]] const Stream &on,
                       [[maybe_unused]] const WordSlice &range) const {
#ifdef SE_TEST_CUDA
    if (isCuda()) {
      ASSERT_EQ(cudaMemsetAsync(take(cuda::getPointer(range)), 7, range.getByteCount(),
                                take(cuda::getStream(on))),
                cudaSuccess);
    }
#endif
#ifdef SE_TEST_OPENCL
    if (isOpenCL()) {
      const opencl::Buffer buffer = take(opencl::getBuffer(range));
      ASSERT_EQ(clEnqueueFillBuffer(take(opencl::getQueue(on)), buffer.memory, &foreignWord,
                                    sizeof(Word), buffer.byteOffset, range.getByteCount(), 0,
                                    nullptr, nullptr),
                CL_SUCCESS);
    }
#endif
  }
};
SE_INSTANTIATE_ON_DEVICES(Interop);

#define REQUIRE_VENDOR()                                                                           \
  if ((!isCuda() && !isOpenCL()) || isSimulator())                                                 \
  GTEST_SKIP() << "this needs native streams, and a driver that is thread-safe"

TEST_P(Interop, ForeignWorkIsInOrderWithOursAndWithCallbacks) {
  REQUIRE_VENDOR();
  const auto memory = upload(Words(8, 1));
  const auto before = allocate<Word>(8);
  getAffine();
  fillAsForeigner(stream, before.asSlice());
  Gate gate(stream);
  stream.thenCopyD2D(memory, before);
  fillAsForeigner(stream, memory.asSlice().slice(4));
  thenUpdate(stream, memory, 1, 1);
  gate.open();
  EXPECT_EQ(download(before), Words(8, 1));
  const Word w = foreignWord + 1;
  EXPECT_EQ(download(memory), (Words{2, 2, 2, 2, w, w, w, w}));
}

TEST_P(Interop, WaitsAndSynchronousCopiesIncludeForeignWork) {
  REQUIRE_VENDOR();
  const auto memory = upload(Words(8, 1));
  fillAsForeigner(stream, allocate<Word>(1).asSlice());
  Gate gate(stream);
  fillAsForeigner(stream, memory.asSlice());
  EXPECT_FALSE(take(stream.query()));
  Words seen(8);
  expectWaitsFor(gate, [&] { SE_EXPECT_OK(device.synchronousCopyD2H(memory, seen)); });
  EXPECT_EQ(seen, Words(8, foreignWord));
  while (!take(stream.query())) {
  }
}

TEST_P(Interop, AQueryIsNotAnsweredFromAnEarlierFence) {
#ifdef SE_TEST_OPENCL
  if (isOpenCL() && !isSimulator()) {
    cl_command_queue queue = take(opencl::getQueue(stream));
    std::array<cl_event, 2> gates{};
    for (cl_event &gate : gates)
      gate = clCreateUserEvent(take(opencl::getContext(device)), nullptr);
    clEnqueueBarrierWithWaitList(queue, 1, &gates[0], nullptr);
    EXPECT_FALSE(take(stream.query()));
    clSetUserEventStatus(gates[0], CL_COMPLETE);
    clFinish(queue);
    clEnqueueBarrierWithWaitList(queue, 1, &gates[1], nullptr);
    EXPECT_FALSE(take(stream.query()));
    clSetUserEventStatus(gates[1], CL_COMPLETE);
    for (cl_event gate : gates)
      clReleaseEvent(gate);
    return;
  }
#endif
  GTEST_SKIP() << "this needs an OpenCL driver's user events";
}

TEST_P(Interop, DroppedMemoryIsNotReusedUnderForeignWork) {
  REQUIRE_VENDOR();
  auto dropped = allocate<Word>(1000);
  const void *handle = dropped.getHandle();
  fillAsForeigner(stream, dropped.asSlice());
  Gate gate(stream);
  fillAsForeigner(stream, dropped.asSlice());
  dropped = {};
  EXPECT_NE(allocate<Word>(1000).getHandle(), handle);
}

TEST_P(Interop, HandlesOfAnotherPlatformAreUnsupported) {
  const auto memory = allocate<Word>(1);
  if (!isCuda()) {
    SE_EXPECT_ERROR(cuda::getStream(stream), Unsupported, "CUstream", info().id);
    SE_EXPECT_ERROR(cuda::getPointer(memory), Unsupported, "CUdeviceptr");
    SE_EXPECT_ERROR(cuda::wrapStream(device, nullptr), Unsupported, "CUstream");
  }
  if (!isOpenCL()) {
    SE_EXPECT_ERROR(opencl::getContext(device), Unsupported, "cl_context");
    SE_EXPECT_ERROR(opencl::getBuffer(memory), Unsupported, "cl_mem");
  }
  SE_EXPECT_ERROR(cuda::getStream(Stream()), InvalidArgument, "empty");
  SE_EXPECT_ERROR(cuda::getEvent(take(device.createEvent())), InvalidArgument, "never recorded");
  SE_EXPECT_ERROR(opencl::getBuffer(memory.asSlice().slice(2)), InvalidArgument, "out of range");
  SE_EXPECT_ERROR(interop::wrapMemory<Word>(device, nullptr, 3), InvalidArgument, "null");
}

TEST_P(Interop, WrappedMemoryKeepsItsOwnerUntilItsWorkIsDone) {
  SE_REQUIRE_CAPABILITY(DevicePointers);
  const auto real = upload(Words(8, 1));
  std::promise<void> released;
  auto wrapped = take(interop::wrapMemory(
      device, take(real.getDevicePointer()) + 4, 4,
      std::shared_ptr<const void>(&real, [&](const void *) { released.set_value(); })));
  getAffine();
  Gate gate(stream);
  thenUpdate(stream, wrapped, 1, 1);
  wrapped = {};
  const std::future<void> gone = released.get_future();
  SE_EXPECT_OK(device.trimMemory());
  EXPECT_EQ(gone.wait_for(std::chrono::seconds(0)), std::future_status::timeout);
  gate.open();
  gone.wait();
  EXPECT_EQ(download(real), (Words{1, 1, 1, 1, 2, 2, 2, 2}));
}

TEST_P(Interop, DroppingMemoryWithoutAnOwnerWaitsForItsWork) {
  SE_REQUIRE_CAPABILITY(DevicePointers);
  const auto real = upload(Words(8, 1));
  auto borrowed = take(interop::wrapMemory(device, take(real.getDevicePointer()), 8));
  getAffine();
  Gate gate(stream);
  thenUpdate(stream, borrowed, 1, 1);
  expectWaitsFor(gate, [&] { borrowed = {}; });
  Words seen(8);
  SE_EXPECT_OK(device.synchronousCopyD2H(real, seen));
  EXPECT_EQ(seen, Words(8, 2));
}

#ifdef SE_TEST_OPENCL
TEST_P(Interop, WrapsAnOpenCLQueueAndBuffer) {
  REQUIRE_VENDOR();
  if (!isOpenCL())
    GTEST_SKIP() << "not an OpenCL device";
  cl_context context = take(opencl::getContext(device));
  cl_command_queue queue =
      clCreateCommandQueue(context, take(opencl::getDeviceId(device)), 0, nullptr);
  Words words = makeWords(16);
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 64, words.data(), nullptr);
  SE_EXPECT_ERROR(opencl::wrapBuffer<Word>(device, buffer, 17), InvalidArgument, "64", "68");
  {
    Stream wrapped = take(opencl::wrapQueue(device, queue));
    const Event event = take(device.createEvent());
    const auto memory = take(opencl::wrapBuffer<Word>(device, buffer, 16));
    thenUpdate(wrapped, memory, 2, 1).thenRecordEvent(event);
    cl_event native = take(opencl::getEvent(event));
    EXPECT_EQ(clWaitForEvents(1, &native), CL_SUCCESS);
    SE_EXPECT_OK(thenUpdate(wrapped, memory, 1, 1).getStatus());
  }
  EXPECT_EQ(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 64, words.data(), 0, nullptr, nullptr),
            CL_SUCCESS);
  SE_EXPECT_WORDS(words, applyAffine(makeWords(16), 2, 2));
  clReleaseMemObject(buffer);
  clReleaseCommandQueue(queue);
}
#endif

#ifdef SE_TEST_CUDA
TEST_P(Interop, WrapsACudaStreamAndMemory) {
  if (!isCuda())
    GTEST_SKIP() << "not a CUDA device";
  ASSERT_EQ(cudaSetDevice(take(cuda::getOrdinal(device))), cudaSuccess);
  EXPECT_NE(take(cuda::getContext(device)), nullptr);
  cudaStream_t native = nullptr;
  void *pointer = nullptr;
  ASSERT_EQ(cudaStreamCreate(&native), cudaSuccess);
  ASSERT_EQ(cudaMalloc(&pointer, 64), cudaSuccess);
  Words words = makeWords(16);
  SE_EXPECT_ERROR(interop::wrapMemory(device, words.data(), 16), InvalidArgument,
                  "not the address");
  for (cudaStream_t each : {native, cudaStream_t{}}) {
    Stream wrapped = take(cuda::wrapStream(device, each));
    const Event event = take(device.createEvent());
    const auto memory = take(interop::wrapMemory(device, static_cast<Word *>(pointer), 16));
    ASSERT_EQ(cudaMemcpyAsync(pointer, words.data(), 64, cudaMemcpyDefault, each), cudaSuccess);
    SE_EXPECT_OK(thenUpdate(wrapped, memory, 2, 1).thenRecordEvent(event).getStatus());
    EXPECT_EQ(cudaEventSynchronize(take(cuda::getEvent(event))), cudaSuccess);
    EXPECT_EQ(cudaMemcpy(words.data(), pointer, 64, cudaMemcpyDefault), cudaSuccess);
  }
  SE_EXPECT_WORDS(words, applyAffine(makeWords(16), 4, 3));
  EXPECT_EQ(cudaStreamDestroy(native), cudaSuccess);
  EXPECT_EQ(cudaFree(pointer), cudaSuccess);
}
#endif

TEST(LocalRank, IsThatOfTheInnermostLauncher) {
  const char *const outermostFirst[] = {
      "SLURM_LOCALID",   "PALS_LOCAL_RANKID",          "MV2_COMM_WORLD_LOCAL_RANK",
      "MPI_LOCALRANKID", "OMPI_COMM_WORLD_LOCAL_RANK", "LOCAL_RANK"};
  std::size_t rank = 0;
  for (const char *name : outermostFirst) {
    setenv(name, std::to_string(++rank).c_str(), 1);
    EXPECT_EQ(take(interop::getLocalRank()), rank) << name;
  }
  for (const char *name : outermostFirst)
    unsetenv(name);
}

TEST_P(Interop, RanksTakeAPlatformsDevicesInTurn) {
  const std::size_t count =
      take(PlatformManager::getPlatformByName(info().platform))->getDeviceCount();
  setenv("SE_DEVICE", info().platform.c_str(), 1);
  setenv("SLURM_LOCALID", "0", 1);
  for (std::size_t rank = 0; rank < 3; ++rank) {
    setenv("OMPI_COMM_WORLD_LOCAL_RANK", std::to_string(rank).c_str(), 1);
    EXPECT_EQ(take(interop::getLocalRank()), rank);
    EXPECT_EQ(take(interop::getDeviceForLocalRank()).getInfo().id,
              info().platform + ":" + std::to_string(rank % count));
  }
  setenv("SE_DEVICE", info().id.c_str(), 1);
  EXPECT_EQ(take(interop::getDeviceForLocalRank()), device);
  setenv("OMPI_COMM_WORLD_LOCAL_RANK", "-1", 1);
  SE_EXPECT_ERROR(interop::getDeviceForLocalRank(), InvalidArgument, "OMPI_COMM_WORLD_LOCAL_RANK",
                  "-1");
  for (const char *name : {"SE_DEVICE", "SLURM_LOCALID", "OMPI_COMM_WORLD_LOCAL_RANK"})
    unsetenv(name);
}

} // namespace
} // namespace streamexecutor::test
