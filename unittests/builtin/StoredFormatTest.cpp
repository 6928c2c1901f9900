// Programs that earlier releases built keep working. The samples are never made again.
#include "support/DeviceTest.h"

#include "version1.kernels.h"

#include <numeric>

namespace streamexecutor::test {
namespace {

SE_DEVICE_SUITE(StoredFormat);

TEST_P(StoredFormat, Version1Runs) {
  const auto k = take(kernels::version1::load(device));
  EXPECT_EQ(download(k.bias)[0], 5);
  stream.thenFill(k.bias, 1000);
  // The sample has code for the first shape, for the second among others, and for any.
  for (const int threads : {64, 128, 32}) {
    std::vector<int> values(threads);
    std::iota(values.begin(), values.end(), 1);
    const auto sum = upload<int>({0});
    stream.thenLaunch(threads, 1, k.total, upload(values), sum, 1.0F,
                      SharedDeviceMemory<int>::makeFromElementCount(threads / 32));
    EXPECT_EQ(download(sum)[0], threads * (threads + 1) + threads / 32 * 1000);
  }
  std::vector<int> values(32, 0);
  values[0] = 1, values[1] = 2;
  const auto swapped = upload(values);
  stream.thenLaunch(32, 1, k.swap, swapped);
  values[0] = 2, values[1] = -1;
  EXPECT_EQ(download(swapped), values);
}

TEST_P(StoredFormat, Version1ReportsAFailedAssertion) {
  if (info().platform == "cuda")
    GTEST_SKIP() << "a failed assertion ends CUDA's context";
  const auto k = take(kernels::version1::load(device));
  stream.thenLaunch(1, 1, k.total, upload<int>({1}), allocate<int>(1), -1.0F,
                    SharedDeviceMemory<int>::makeFromElementCount(1));
  SE_EXPECT_ERROR(stream.reset(), DeviceFault, "version1.cu:10", "scale > 0");
}

TEST_P(StoredFormat, NewerVersionIsAnErrorThatSaysWhatToDo) {
  std::string code(kernels::version1::code);
  code[8] = 100;
  SE_EXPECT_ERROR(detail::loadBuiltIn(device, code), Unsupported, "newer release", "format 100",
                  "Upgrade the library");
}

TEST_P(StoredFormat, PartThatIsNotKnownIsPassedOver) {
  using namespace std::string_literals;
  SE_EXPECT_OK(detail::loadBuiltIn(device, std::string(kernels::version1::code) +
                                               "\3\0\0\0\0\0\0\0new\1\0\0\0\0\0\0\0x"s));
}

TEST_P(StoredFormat, CodeThatIsCutShortIsAnError) {
  const std::string_view code = kernels::version1::code;
  for (std::size_t size = 0; size < code.size(); size += 1 + size / 4)
    SE_EXPECT_ERROR(detail::loadBuiltIn(device, code.substr(0, size)), InvalidArgument,
                    "not whole");
}

} // namespace
} // namespace streamexecutor::test
