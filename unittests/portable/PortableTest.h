/// \file
/// A fixture for the kernels of one CUDA source, which is compiled once for each device.
#pragma once

#include "support/DeviceTest.h"

#include <streamexecutor/StreamExecutor.h>

#include <cmath>
#include <map>
#include <random>

namespace streamexecutor::test {

class PortableTest : public DeviceTest {
protected:
  virtual Source getSource() const = 0;

  void SetUp() override {
    DeviceTest::SetUp();
    if (!IsSkipped() && !HasFatalFailure() && !takes("cuda-c++"))
      GTEST_SKIP() << info().id << " does not compile CUDA source";
  }

  const Module &getModule() const {
    static std::map<std::string, Module> modules;
    const std::string key =
        GetParam() + testing::UnitTest::GetInstance()->current_test_suite()->name();
    if (!modules.contains(key))
      modules[key] = take(device.compile(getSource()));
    return modules[key];
  }

  /// Launches a kernel whose parameters have the arguments' own types.
  template <typename... Arguments>
  void launch(const char *name, BlockDimensions block, GridDimensions grid,
              const Arguments &...arguments) {
    stream.thenLaunch(block, grid, take(getModule().getKernel<Kernel<Arguments...>>(name)),
                      arguments...);
  }

  template <typename T> std::vector<T> makeRandom(std::size_t count, T low, T high) {
    std::uniform_real_distribution<double> distribution(low, high);
    std::vector<T> values(count);
    for (T &value : values)
      value = static_cast<T>(distribution(random_));
    return values;
  }

private:
  std::mt19937 random_{7};
};

inline int countBlocks(int count, int block) { return (count + block - 1) / block; }

/// Whether each value is within `tolerance` of the reference, relatively where that is above 1.
template <typename T>
testing::AssertionResult areClose(const std::vector<T> &values,
                                  const std::vector<double> &reference, double tolerance) {
  if (values.size() != reference.size())
    return testing::AssertionFailure() << values.size() << " values, not " << reference.size();
  for (std::size_t i = 0; i < values.size(); ++i)
    if (!(std::abs(values[i] - reference[i]) <= tolerance * std::max(1.0, std::abs(reference[i]))))
      return testing::AssertionFailure()
             << "element " << i << " is " << values[i] << ", not " << reference[i];
  return testing::AssertionSuccess();
}

} // namespace streamexecutor::test
