// What does not depend on the device: errors, dimensions, slices, packs and argument hooks.
#include "support/Assertions.h"

#include <streamexecutor/StreamExecutor.h>

#include <sstream>
#include <tuple>

namespace streamexecutor::test {
/// An argument that stands for a slice, and logs its hooks.
struct Watched {
  GlobalDeviceMemorySlice<int> slice;
  std::string *log;
};
} // namespace streamexecutor::test

template <> struct se::KernelArgumentTraits<se::test::Watched> {
  using Slice = se::GlobalDeviceMemorySlice<int>;
  static se::Expected<Slice> beforeLaunch(const se::ArgumentUse &use, const se::test::Watched &w) {
    if (w.slice.getElementCount() == 0)
      return se::make_error(se::ErrorCode::Unavailable, "nothing to watch");
    *w.log +=
        (use.kernel ? use.kernel->getName() : "copy") + (use.readOnly ? " reads " : " writes ");
    return w.slice;
  }
  static void afterLaunch(const se::ArgumentUse &, const se::test::Watched &w, const Slice &) {
    *w.log += "after ";
  }
};

namespace streamexecutor::test {
namespace {

static_assert(!std::is_copy_constructible_v<GlobalDeviceMemory<int>> &&
              std::is_nothrow_move_assignable_v<GlobalDeviceMemory<int>>);
static_assert(!std::is_copy_constructible_v<RegisteredHostMemory<int>> &&
              std::is_nothrow_move_assignable_v<RegisteredHostMemory<int>>);
static_assert(
    !std::is_convertible_v<GlobalDeviceMemorySlice<const int>, GlobalDeviceMemorySlice<int>>);
static_assert(!std::is_convertible_v<double, BlockDimensions> &&
              !std::is_convertible_v<GridDimensions, BlockDimensions>);

TEST(Errors, AreTrueOnFailure) {
  EXPECT_FALSE(Error::success());
  EXPECT_EQ(Error::success().getMessage(), "");
  const Error error = make_error(ErrorCode::NotFound, "lost");
  EXPECT_TRUE(error);
  EXPECT_EQ(error.getCode(), ErrorCode::NotFound);
  EXPECT_EQ(consumeAndGetMessage(error), "lost");
  EXPECT_EQ(make_error("odd").getCode(), ErrorCode::Internal);
  EXPECT_TRUE(make_error(ErrorCode::Success, "still a failure"));
}

TEST(Errors, PrintTheirCodeAndMessage) {
  std::ostringstream out;
  out << make_error(ErrorCode::NotFound, "lost") << ", " << Error::success() << ", "
      << ErrorCode::TimedOut << ", " << static_cast<ErrorCode>(99);
  EXPECT_EQ(out.str(), "NotFound: lost, Success, TimedOut, ErrorCode 99");
}

TEST(Errors, AnExpectedIsTrueWithAValue) {
  Expected<std::unique_ptr<int>> value = std::make_unique<int>(3);
  ASSERT_TRUE(value);
  SE_EXPECT_OK(value.takeError());
  EXPECT_EQ(*value->get(), 3);
  EXPECT_EQ(*getOrDie(std::move(value)), 3);
  EXPECT_TRUE(Expected<bool>(false));

  const Expected<bool> failure = make_error(ErrorCode::Unsupported, "no");
  EXPECT_FALSE(failure);
  SE_EXPECT_ERROR(failure, Unsupported, "no");
  SE_EXPECT_ERROR(Expected<int>(Error::success()), Internal);
}

TEST(Errors, DyingPrintsTheMessage) {
  dieIfError(Error::success());
  EXPECT_DEATH(dieIfError(make_error("last words")), "last words");
  EXPECT_DEATH(getOrDie(Expected<int>(make_error("no value"))), "no value");
}

TEST(Dimensions, KeepWhatTheyWereGiven) {
  const auto axes = [](const GridDimensions &grid) { return std::tuple(grid.X, grid.Y, grid.Z); };
  EXPECT_EQ(axes({}), std::tuple(1U, 1U, 1U));
  EXPECT_EQ(axes(std::uint8_t{7}), std::tuple(7U, 1U, 1U));
  EXPECT_EQ(axes({2, std::size_t{3}}), std::tuple(2U, 3U, 1U));
  EXPECT_EQ(axes({1ULL << 40, 0, 4L}), std::tuple(1ULL << 40, 0U, 4U));
}

TEST(EmptyHandles, GiveErrorsAndBlanks) {
  const Device device;
  const Stream stream;
  const Event event;
  const Graph graph;
  const Kernel<> kernel;
  int word = 0;
  for (const Error &error : {device.createStream().takeError(),
                             device.createEvent().takeError(),
                             device.trimMemory(),
                             device.allocateDeviceMemory<int>(1).takeError(),
                             device.allocateHostMemory<int>(1).takeError(),
                             device.registerHostMemory(&word, 1).takeError(),
                             device.createKernel<Kernel<>>({}).takeError(),
                             device.createGraph([](Stream &) {}).takeError(),
                             stream.getStatus(),
                             stream.reset(),
                             stream.query().takeError(),
                             stream.allocate<int>(1).takeError(),
                             Stream().fork().getStatus(),
                             event.query().takeError(),
                             event.blockHostUntilDone(),
                             event.elapsedSince(event).takeError(),
                             graph.update([](Stream &) {}),
                             graph.toGraphviz().takeError(),
                             kernel.withOptions({}).takeError(),
                             kernel.getOccupancy(1).takeError()})
    SE_EXPECT_ERROR(error, InvalidArgument, "empty");
  EXPECT_EQ(device.getName() + kernel.getName(), "");
  EXPECT_EQ(device.getStats().launches, 0U);
  EXPECT_TRUE(stream.getDevice() == device);
  EXPECT_FALSE(stream.isOK() || stream.isRecording());
  EXPECT_EQ(GlobalDeviceMemory<int>().getHandle(), nullptr);
  EXPECT_EQ(RegisteredHostMemory<int>().asSlice().getPointer(), nullptr);
}

class OnHost : public testing::Test {
protected:
  Device device = take(PlatformManager::getDevice("host"));
  Stream stream = take(device.createStream());
  GlobalDeviceMemory<int> memory = take(device.allocateDeviceMemory<int>(10));
};

TEST_F(OnHost, SlicesCompose) {
  const auto check = [](const auto &all) {
    const auto extent = [](const auto &slice) {
      return std::pair<int, int>(slice.getElementOffset(), slice.getElementCount());
    };
    EXPECT_EQ(extent(all), std::pair(0, 10));
    EXPECT_EQ(extent(all.slice(3)), std::pair(3, 7));
    EXPECT_EQ(extent(all.slice(3).slice(1, 4).drop_back(1)), std::pair(4, 3));
    EXPECT_EQ(extent(all.slice(10)), std::pair(10, 0));
    EXPECT_EQ(all.slice(2, 3).slice(1, 3).getElementCount(), 0U);
    EXPECT_EQ(all.slice(SIZE_MAX, 2).getElementCount(), 0U);
  };
  check(memory.asSlice());
  const auto host = take(device.allocateHostMemory<int>(10));
  check(host.asSlice());
  EXPECT_EQ(host.asSlice().slice(4).getPointer(), host.getPointer() + 4);
  EXPECT_EQ(host.asSlice().slice(11).getPointer(), nullptr);
}

TEST_F(OnHost, APackHoldsAddressesSizesAndKinds) {
  using enum KernelArgumentType;
  const double value = 1;
  const auto slice = memory.asSlice().slice(3);
  const auto shared = SharedDeviceMemory<double>::makeFromElementCount(5);
  const void *handle = memory.getHandleAddress();
  EXPECT_EQ(*memory.getHandleAddress(), memory.getHandle());

  const auto pack =
      make_kernel_argument_pack(value, memory, &memory, slice, &slice, shared, &shared);
  const PackedKernelArgumentArrayBase &base = pack;
  const std::tuple<const void *, std::size_t, KernelArgumentType, std::size_t> expected[] = {
      {&value, 8, VALUE, 0},
      {handle, sizeof(void *), GLOBAL_DEVICE_MEMORY, 0},
      {handle, sizeof(void *), GLOBAL_DEVICE_MEMORY, 0},
      {handle, sizeof(void *), GLOBAL_DEVICE_MEMORY, 12},
      {handle, sizeof(void *), GLOBAL_DEVICE_MEMORY, 12},
      {nullptr, 40, SHARED_DEVICE_MEMORY, 0},
      {nullptr, 40, SHARED_DEVICE_MEMORY, 0}};
  ASSERT_EQ(base.getArgumentCount(), std::size(expected));
  EXPECT_EQ(base.getSharedCount(), 2U);
  for (std::size_t i = 0; i < std::size(expected); ++i) {
    EXPECT_TRUE(expected[i] ==
                std::tuple(base.getAddress(i), base.getSize(i), base.getType(i), base.getOffset(i)))
        << "argument " << i;
    EXPECT_TRUE(expected[i] == std::tuple(base.getAddresses()[i], base.getSizes()[i],
                                          base.getTypes()[i], base.getOffsets()[i]))
        << "argument " << i;
  }
  EXPECT_EQ(make_kernel_argument_pack().getArgumentCount(), 0U);

  const GlobalDeviceMemory<int> moved = std::move(memory);
  EXPECT_EQ(moved.getHandleAddress(), handle);
}

TEST_F(OnHost, HooksSurroundLaunchesAndCopies) {
  using Add = Kernel<GlobalDeviceMemory<int>, GlobalDeviceMemory<const int>>;
  MultiKernelLoaderSpec spec;
  spec.addHostKernel("add", [](const HostThread &, int *to, const int *from) { *to += *from; });
  const Add add = take(device.createKernel<Add>(spec));
  std::string log;
  const Watched first{memory.asSlice().slice(0, 1), &log};
  const Watched second{memory.asSlice().slice(1, 1), &log};
  int sum = 0;
  stream.thenFill(memory, 4).thenLaunch(1, 1, add, first, second).thenCopyD2H(first, &sum, 1);
  SE_ASSERT_OK(stream.blockHostUntilDone());
  EXPECT_EQ(sum, 8);
  EXPECT_TRUE(log == "add writes add reads after after copy reads after " ||
              log == "add reads add writes after after copy reads after ")
      << log;

  log.clear();
  SE_EXPECT_ERROR(stream.thenLaunch(1, 1, add, first, Watched{{}, &log}).reset(), Unavailable,
                  "nothing to watch");
  EXPECT_EQ(log, "add writes after ");
}

// The calls as programs for LLVM's StreamExecutor spell them.
TEST(OriginalSpelling, RunsSaxpy) {
  using SaxpyKernel =
      se::Kernel<float, se::GlobalDeviceMemory<float>, se::GlobalDeviceMemory<float>, std::size_t>;
  static const auto saxpy = +[](const void *const *Arguments) {
    const float A = *static_cast<const float *>(Arguments[0]);
    float *X = *static_cast<float *const *>(Arguments[1]);
    const float *Y = *static_cast<float *const *>(Arguments[2]);
    for (std::size_t I = 0; I < *static_cast<const std::size_t *>(Arguments[3]); ++I)
      X[I] = A * X[I] + Y[I];
  };
  const char *PTX = ".version 4.3";
  se::MultiKernelLoaderSpec Spec;
  Spec.addCUDAPTXInMemory("saxpy", {{{2, 0}, PTX}}).addHostFunction("saxpy", saxpy);

  se::Platform *Platform = getOrDie(se::PlatformManager::getPlatformByName("Host"));
  ASSERT_NE(Platform->getDeviceCount(), 0U);
  se::Device Device = getOrDie(Platform->getDevice(0));
  SaxpyKernel Kernel = getOrDie(Device.createKernel<SaxpyKernel>(Spec));

  const float A = 42;
  std::vector<float> HostX = {0, 1, 2, 3};
  std::vector<float> HostY = {4, 5, 6, 7};
  const std::size_t ArraySize = HostX.size();
  se::RegisteredHostMemory<float> RegisteredX = getOrDie(Device.registerHostMemory<float>(HostX));
  se::RegisteredHostMemory<float> RegisteredY = getOrDie(Device.registerHostMemory<float>(HostY));
  se::GlobalDeviceMemory<float> X = getOrDie(Device.allocateDeviceMemory<float>(ArraySize));
  se::GlobalDeviceMemory<float> Y = getOrDie(Device.allocateDeviceMemory<float>(ArraySize));

  se::Stream Stream = getOrDie(Device.createStream());
  Stream.thenCopyH2D(RegisteredX, X)
      .thenCopyH2D<float>(RegisteredY.asSlice(), Y.asSlice(), ArraySize)
      .thenLaunch(se::BlockDimensions(1, 1, 1), se::GridDimensions(1), Kernel, A, X, Y, ArraySize)
      .thenCopyD2H(X, RegisteredX);
  se::dieIfError(Stream.blockHostUntilDone());
  EXPECT_TRUE(Stream.isOK());
  EXPECT_EQ(HostX, (std::vector<float>{4, 47, 90, 133}));

  float Last[2] = {};
  EXPECT_FALSE(static_cast<bool>(Device.synchronousCopyD2H<float>(X.asSlice().slice(2), Last)));
  EXPECT_EQ(Last[1], 133);
  se::Error TooMany = Device.synchronousCopyH2D(HostX.data(), X, 5);
  EXPECT_TRUE(static_cast<bool>(TooMany));
  se::consumeError(TooMany);
}

} // namespace
} // namespace streamexecutor::test
