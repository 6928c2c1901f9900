#pragma once

#include "support/Assertions.h"

#include <streamexecutor/StreamExecutor.h>

namespace streamexecutor::test {

/// See FakePlatform.cpp.
inline Device getFakeDevice(std::size_t index = 0) {
  static Platform *const platform = take(PlatformManager::loadPlugin(SE_FAKE_PLUGIN));
  return take(platform->getDevice(index));
}

/// The sum of the VALUEs in the code that was loaded.
inline std::size_t getValue(const KernelBase &kernel) {
  return kernel.getAttributes().registersPerThread;
}
inline std::size_t getValue(const Module &module) {
  return getValue(take(module.getKernel<Kernel<>>("any")));
}

} // namespace streamexecutor::test
