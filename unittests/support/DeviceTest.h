/// \file
/// A fixture whose tests run once on each selected device.
///
///     namespace streamexecutor::test {
///     SE_DEVICE_SUITE(Fills);
///     TEST_P(Fills, SetEveryElement) {
///       auto memory = allocate<int>(3);
///       stream.thenFill(memory, 7);
///       EXPECT_EQ(download(memory), (std::vector{7, 7, 7}));
///     }
///     }
#pragma once

#include "support/Assertions.h"
#include "support/Gate.h"

#include <streamexecutor/Device.h>

#include <string>
#include <vector>

namespace streamexecutor::test {

/// The device that --device or SE_DEVICE names, or else every device found.
const std::vector<std::string> &getSelectedDevices();
/// Turns "opencl:1" into "opencl_1".
std::string nameAfterDevice(const testing::TestParamInfo<std::string> &info);

class DeviceTest : public testing::TestWithParam<std::string> {
protected:
  void SetUp() override;
  /// Drains `stream`, and fails the test if it holds an error. Take an expected one with reset().
  void TearDown() override;

  const DeviceInfo &info() const { return device.getInfo(); }
  /// Whether the device takes CUDA source, and the compiler for that is installed.
  bool compilesCuda() const;
  /// Whether the device takes code in this format, such as "cuda-c++".
  bool takes(std::string_view format) const;
  /// Whether this is Oclgrind, which interprets kernels and needs small inputs.
  bool isSimulator() const;
  /// Another device of this platform, if there is one, and a device of each other platform.
  std::vector<Device> getOtherDevices() const;

  template <typename T> GlobalDeviceMemory<T> allocate(std::size_t count) const {
    return take(device.allocateDeviceMemory<T>(count));
  }
  template <typename T> GlobalDeviceMemory<T> upload(const std::vector<T> &values) const {
    GlobalDeviceMemory<T> memory = allocate<T>(values.size());
    require(device.synchronousCopyH2D(values, memory));
    return memory;
  }
  /// Waits for `stream`, then reads memory or a slice.
  template <typename Range> auto download(const Range &range) const {
    std::vector<std::remove_const_t<typename Range::ElementTy>> values(range.getElementCount());
    require(stream.blockHostUntilDone());
    require(device.synchronousCopyD2H(range, values));
    return values;
  }

  Device device;
  Stream stream;
};

} // namespace streamexecutor::test

/// Runs the tests of a class derived from DeviceTest on each selected device.
#define SE_INSTANTIATE_ON_DEVICES(Suite)                                                           \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(se::test::getSelectedDevices()),             \
                           se::test::nameAfterDevice)

/// Declares a suite that adds nothing to DeviceTest. Its name must be unique in the program.
#define SE_DEVICE_SUITE(Suite)                                                                     \
  class Suite : public se::test::DeviceTest {};                                                    \
  SE_INSTANTIATE_ON_DEVICES(Suite)

/// Skips the test on a device without this Capability.
#define SE_REQUIRE_CAPABILITY(capability)                                                          \
  if (!info().has(se::Capability::capability))                                                     \
  GTEST_SKIP() << info().id << " lacks the capability " #capability
