#pragma once

#include "support/DeviceTest.h"
#include "support/ScopedVariable.h"

#include <streamexecutor/StreamExecutor.h>

#include <cstdlib>
#include <optional>

namespace streamexecutor::test {

template <typename T> using Memory = GlobalDeviceMemory<T>;

class HostTest : public DeviceTest {
protected:
  template <typename... Parameters, typename Function> auto createKernel(Function function) const {
    return take(device.createKernel<Kernel<Parameters...>>(
        MultiKernelLoaderSpec().addHostKernel("tested", std::move(function))));
  }
};

} // namespace streamexecutor::test

/// Declares a suite that runs on the host, whichever device is selected.
#define SE_HOST_SUITE(Suite)                                                                       \
  class Suite : public se::test::HostTest {};                                                      \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values("host"), se::test::nameAfterDevice)
