/// \file
/// A fixture with the first CUDA device, and the driver itself in `cu`.
#pragma once

#include "cuda/runtime/Driver.h"
#include "support/Assertions.h"
#include "support/Gate.h"

#include <streamexecutor/StreamExecutor.h>

namespace streamexecutor::test {

using cuda::cu;
using Ints = GlobalDeviceMemory<int>;

class GpuTest : public testing::Test {
protected:
  void SetUp() override {
    auto found = PlatformManager::getDevice("cuda");
    if (!found)
      GTEST_SKIP() << found.takeError().getMessage();
    device = *found;
    stream = take(device.createStream());
    require(cuda::loadDriver());
  }

  template <typename KernelT> KernelT compile(const char *name, const char *text) const {
    return take(take(device.compile(Source::cuda(text))).template getKernel<KernelT>(name));
  }
  Ints zeros(std::size_t count) const {
    Ints memory = take(device.allocateDeviceMemory<int>(count));
    require(device.synchronousCopyH2D(std::vector<int>(count), memory));
    return memory;
  }
  template <typename T> std::vector<T> read(const GlobalDeviceMemory<T> &memory) {
    std::vector<T> values(memory.getElementCount());
    require(stream.thenCopyD2H(memory, values).blockHostUntilDone());
    return values;
  }
  unsigned getArchitecture() const {
    return device.getInfo().architectureMajor * 10 + device.getInfo().architectureMinor;
  }

  Device device;
  Stream stream;
};

} // namespace streamexecutor::test
