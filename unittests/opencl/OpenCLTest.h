/// \file
/// A fixture for tests that only an OpenCL device can run.
#pragma once

#include "support/DeviceTest.h"

#include <streamexecutor/StreamExecutor.h>

namespace streamexecutor::test {

template <typename T> using Memory = GlobalDeviceMemory<T>;

class OpenCLTest : public DeviceTest {
protected:
  void SetUp() override {
    DeviceTest::SetUp();
    if (info().platform != "opencl")
      GTEST_SKIP() << info().id << " is not an OpenCL device";
  }

  bool isNvidia() const { return info().driver.starts_with("NVIDIA CUDA"); }
  Module compile(const char *text) const { return take(device.compile(Source::openCL(text))); }
};

} // namespace streamexecutor::test

#define SE_OPENCL_SUITE(Suite)                                                                     \
  class Suite : public se::test::OpenCLTest {};                                                    \
  SE_INSTANTIATE_ON_DEVICES(Suite)
