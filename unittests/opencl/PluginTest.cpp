// The plugin through its C tables, beside raw OpenCL calls: holds, progress and native handles.
#include "OpenCLTest.h"

#include <streamexecutor/plugin/Abi.h>

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <streamexecutor/interop/OpenCL.h>

#include <dlfcn.h>

#include <filesystem>
#include <thread>

namespace streamexecutor::test {
namespace {

const SePlugin &loadPlugin() {
  const auto folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  void *library =
      dlopen((folder / "../lib/streamexecutor/libse_platform_opencl.so").c_str(), RTLD_NOW);
  if (!library)
    throw std::runtime_error(dlerror());
  return *reinterpret_cast<decltype(&seGetPlugin)>(dlsym(library, "seGetPlugin"))();
}

class OpenCLPlugin : public OpenCLTest {
protected:
  static constexpr std::size_t count = 1024;
  static constexpr std::size_t bytes = count * sizeof(int);

  void SetUp() override {
    OpenCLTest::SetUp();
    if (IsSkipped())
      return;
    // The core has started the plugin. This is a second device, with its own context.
    static std::map<std::string, SeDevice *> opened;
    SeDevice *&known = opened[info().id];
    if (!known)
      require(check(plugin.openDevice(std::stoul(info().id.substr(sizeof "opencl")), &known)));
    own = known;
    require(check(plugin.device->createStream(own, 0, &first)));
    require(check(plugin.device->createStream(own, 0, &second)));
    require(check(plugin.device->allocate(own, bytes, &memory)));
  }

  void TearDown() override {
    if (own) {
      plugin.device->destroyStream(own, first);
      plugin.device->destroyStream(own, second);
      plugin.device->free(own, memory);
    }
    OpenCLTest::TearDown();
  }

  Error check(SeStatus status) const {
    return status ? make_error(static_cast<ErrorCode>(status), plugin.getErrorMessage()) : Error();
  }
  template <typename Handle> Handle getNative(const char *type, void *object = nullptr) const {
    void *native = nullptr;
    require(check(plugin.interop->getNative(own, type, object, &native)));
    return static_cast<Handle>(native);
  }
  template <typename Object>
  Expected<Object *> wrap(const char *type, void *native, std::size_t size = 0) {
    void *object = nullptr;
    if (Error error = check(plugin.interop->wrapNative(own, type, native, size, &object)))
      return error;
    return static_cast<Object *>(object);
  }
  void fill(SeStream *on, SeMemory *target, int value) const {
    const SeFill request{SE_FILL_SIZE, sizeof value, &value, target, 0, bytes};
    require(check(plugin.memory->fill(own, on, &request)));
  }
  std::vector<int> read(SeStream *on, SeMemory *source) const {
    std::vector<int> values(count);
    require(check(plugin.device->copyD2H(own, on, source, 0, values.data(), bytes)));
    require(check(plugin.device->blockHostUntilDone(own, on)));
    return values;
  }

  const SePlugin &plugin = loadPlugin();
  SeDevice *own = nullptr;
  SeStream *first = nullptr;
  SeStream *second = nullptr;
  SeMemory *memory = nullptr;
};
SE_INSTANTIATE_ON_DEVICES(OpenCLPlugin);

TEST_P(OpenCLPlugin, WorkProgressesWithNoFurtherCall) {
  SE_ASSERT_OK(check(plugin.device->blockHostUntilDone(own, first)));
  std::vector<int> ordinary(count);
  void *host = ordinary.data();
  const bool pins = info().has(Capability::PinnedAllocation);
  if (pins)
    require(check(plugin.memory->allocatePinned(own, bytes, &host)));
  volatile int &last = static_cast<int *>(host)[count - 1];
  last = 0;
  for (int value = 1; value <= 20; ++value) {
    fill(first, memory, value);
    require(check(plugin.device->copyD2H(own, first, memory, 0, host, bytes)));
    for (int naps = 0; last != value && naps < 30000; ++naps)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    ASSERT_EQ(+last, value);
  }
  SE_EXPECT_OK(check(plugin.device->blockHostUntilDone(own, first)));
  if (pins)
    plugin.memory->freePinned(own, host);
}

TEST_P(OpenCLPlugin, HoldStopsItsStreamAndThoseThatWaitForIt) {
  SeHold *hold = nullptr;
  SeEvent *held = nullptr;
  SeEvent *follower = nullptr;
  require(check(plugin.device->createEvent(own, SE_EVENT_TIMED, &held)));
  require(check(plugin.device->createEvent(own, SE_EVENT_TIMED, &follower)));
  require(check(plugin.device->holdStream(own, first, &hold)));
  fill(first, memory, 2);
  require(check(plugin.device->recordEvent(own, first, held)));
  fill(second, memory, 1);
  EXPECT_EQ(read(second, memory), std::vector(count, 1));

  require(check(plugin.device->waitEvent(own, second, held)));
  require(check(plugin.device->recordEvent(own, second, follower)));
  std::uint32_t done = 1;
  SE_EXPECT_OK(check(plugin.device->queryEvent(own, follower, &done)));
  EXPECT_EQ(done, 0U);
  plugin.device->releaseHold(own, hold);
  EXPECT_EQ(read(second, memory), std::vector(count, 2));
  std::int64_t nanoseconds = -1;
  SE_EXPECT_OK(check(plugin.stream->getElapsed(own, held, follower, &nanoseconds)));
  EXPECT_GE(nanoseconds, 0);
  plugin.device->destroyEvent(own, held);
  plugin.device->destroyEvent(own, follower);
}

TEST_P(OpenCLPlugin, AnyMemoryIsAlsoABufferForForeignCommands) {
  if (isSimulator())
    GTEST_SKIP() << "Oclgrind is not safe for raw calls beside the plugin's thread";
  auto *const buffer = getNative<cl_mem>("cl_mem", memory);
  auto *const queue = getNative<cl_command_queue>("cl_command_queue", first);
  for (const int value : {3, 4}) {
    fill(first, memory, value);
    std::vector<int> values(count);
    ASSERT_EQ(
        clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, values.data(), 0, nullptr, nullptr),
        0);
    EXPECT_EQ(values, std::vector(count, value));
    const int negated = -value;
    ASSERT_EQ(
        clEnqueueFillBuffer(queue, buffer, &negated, sizeof negated, 0, bytes, 0, nullptr, nullptr),
        0);
    EXPECT_EQ(read(first, memory), std::vector(count, negated));
  }
}

TEST_P(OpenCLPlugin, WrappedQueueAndBufferWorkAndSurviveTheirWrappers) {
  auto *const context = getNative<cl_context>("cl_context");
  auto *const queue =
      clCreateCommandQueue(context, getNative<cl_device_id>("cl_device_id"), 0, nullptr);
  auto *const buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, nullptr, nullptr);
  SE_EXPECT_ERROR(wrap<SeMemory>("cl_mem", buffer, bytes + 1), InvalidArgument, "4096", "4097");
  SeStream *const wrappedQueue = take(wrap<SeStream>("cl_command_queue", queue));
  SeMemory *const wrappedBuffer = take(wrap<SeMemory>("cl_mem", buffer, bytes));
  fill(wrappedQueue, memory, 6);
  require(check(plugin.device->copyD2D(own, wrappedQueue, memory, 0, wrappedBuffer, 0, bytes)));
  require(check(plugin.device->blockHostUntilDone(own, wrappedQueue)));
  plugin.interop->unwrapMemory(own, wrappedBuffer);
  plugin.device->destroyStream(own, wrappedQueue);

  std::vector<int> values(count);
  ASSERT_EQ(
      clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, values.data(), 0, nullptr, nullptr), 0);
  EXPECT_EQ(values, std::vector(count, 6));
  EXPECT_EQ(clReleaseMemObject(buffer), CL_SUCCESS);
  EXPECT_EQ(clReleaseCommandQueue(queue), CL_SUCCESS);
}

TEST_P(OpenCLPlugin, SliceOfAWrappedSubBufferIsCutFromItsParent) {
  cl_uint alignmentBits = 0;
  clGetDeviceInfo(take(interop::opencl::getDeviceId(device)), CL_DEVICE_MEM_BASE_ADDR_ALIGN,
                  sizeof alignmentBits, &alignmentBits, nullptr);
  const std::size_t step = alignmentBits / 8 / sizeof(int);
  std::vector<int> values(4 * step);
  auto *const parent =
      clCreateBuffer(take(interop::opencl::getContext(device)), CL_MEM_COPY_HOST_PTR,
                     values.size() * sizeof(int), values.data(), nullptr);
  const cl_buffer_region region{step * sizeof(int), 2 * step * sizeof(int)};
  auto *const part = clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr);
  {
    const auto set = take(compile("kernel void set(global int *x) { *x = 7; }")
                              .getKernel<Kernel<Memory<int>>>("set"));
    const auto wrapped = take(interop::opencl::wrapBuffer<int>(device, part, 2 * step));
    SE_EXPECT_OK(stream.thenLaunch(1, 1, set, wrapped.asSlice().slice(step)).blockHostUntilDone());
  }
  values[2 * step] = 7;
  EXPECT_EQ(download(take(interop::opencl::wrapBuffer<int>(device, parent, values.size()))),
            values);
  clReleaseMemObject(part);
  clReleaseMemObject(parent);
}

TEST_P(OpenCLPlugin, FailedForeignDependencyIsTheStreamsError) {
  if (!info().driver.starts_with("Portable Computing Language"))
    GTEST_SKIP() << "OpenCL leaves it to the driver what a failed command does to its context";
  auto *const gate = clCreateUserEvent(getNative<cl_context>("cl_context"), nullptr);
  cl_event barrier = nullptr; // PoCL aborts when a command fails whose event nobody holds.
  ASSERT_EQ(clEnqueueBarrierWithWaitList(getNative<cl_command_queue>("cl_command_queue", first), 1,
                                         &gate, &barrier),
            CL_SUCCESS);
  SeEvent *event = nullptr;
  require(check(plugin.device->createEvent(own, 0, &event)));
  require(check(plugin.device->recordEvent(own, first, event)));
  ASSERT_EQ(clSetUserEventStatus(gate, CL_INVALID_OPERATION), CL_SUCCESS);

  std::uint32_t done = 0;
  SE_EXPECT_ERROR(check(plugin.stream->blockOnEvent(own, event)), DeviceFault, "failed");
  SE_EXPECT_ERROR(check(plugin.device->queryEvent(own, event, &done)), DeviceFault, "failed");
  SE_EXPECT_ERROR(check(plugin.device->waitEvent(own, second, event)), DeviceFault, "failed");
  fill(second, memory, 9);
  EXPECT_EQ(read(second, memory), std::vector(count, 9));
  plugin.device->destroyEvent(own, event);
  clReleaseEvent(barrier);
  clReleaseEvent(gate);
}

TEST_P(OpenCLPlugin, HandlesThatWouldBreakOrderingAreRefused) {
  auto *const id = getNative<cl_device_id>("cl_device_id");
  auto *const foreign = clCreateContext(nullptr, 1, &id, nullptr, nullptr, nullptr);
  auto *const queue = clCreateCommandQueue(foreign, id, 0, nullptr);
  auto *const buffer = clCreateBuffer(foreign, CL_MEM_READ_WRITE, bytes, nullptr, nullptr);
  auto *const unordered = clCreateCommandQueue(getNative<cl_context>("cl_context"), id,
                                               CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, nullptr);
  SE_EXPECT_ERROR(wrap<SeStream>("cl_command_queue", queue), InvalidArgument, "cl_context");
  SE_EXPECT_ERROR(wrap<SeMemory>("cl_mem", buffer, bytes), InvalidArgument, "cl_context");
  if (unordered) { // Not every driver has such queues.
    SE_EXPECT_ERROR(wrap<SeStream>("cl_command_queue", unordered), InvalidArgument, "out of order");
    clReleaseCommandQueue(unordered);
  }
  SE_EXPECT_ERROR(wrap<SeStream>("CUstream", queue), Unsupported, "CUstream");
  clReleaseMemObject(buffer);
  clReleaseCommandQueue(queue);
  clReleaseContext(foreign);
}

TEST_P(OpenCLPlugin, BadMemorySettingIsNamed) {
  SeDevice *another = nullptr;
  const char *setting = std::getenv("SE_OPENCL_MEMORY");
  const std::string before = setting ? setting : "";
  setenv("SE_OPENCL_MEMORY", "heap", 1);
  SE_EXPECT_ERROR(check(plugin.openDevice(0, &another)), InvalidArgument, "'heap'", "'buffers'");
  setenv("SE_OPENCL_MEMORY", before.c_str(), 1);
}

} // namespace
} // namespace streamexecutor::test
