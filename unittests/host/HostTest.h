#pragma once

#include "support/DeviceTest.h"

#include <streamexecutor/StreamExecutor.h>

#include <cstdlib>
#include <optional>

namespace streamexecutor::test {

template <typename T> using Memory = GlobalDeviceMemory<T>;

/// Sets an environment variable until it is destroyed.
class ScopedVariable {
public:
  ScopedVariable(const char *name, const std::string &value) : name_(name) {
    if (const char *old = std::getenv(name))
      old_ = old;
    setenv(name, value.c_str(), 1);
  }
  ScopedVariable(const ScopedVariable &) = delete;
  ScopedVariable &operator=(const ScopedVariable &) = delete;
  ~ScopedVariable() { old_ ? setenv(name_, old_->c_str(), 1) : unsetenv(name_); }

private:
  const char *name_;
  std::optional<std::string> old_;
};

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
