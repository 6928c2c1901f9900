/// \file
/// A fixture for source that must go to se-compile, and not to the system's compiler instead.
#pragma once

#include "host/HostTest.h"

namespace streamexecutor::test {

/// The tests read the route from the log, whose topics the library reads once.
inline const int logsCompiles = setenv("SE_LOG", "compiles", 1);

/// Empty if there is none.
inline std::string findSeCompile() {
  const char *chosen = std::getenv("SE_COMPILER");
  return chosen && *chosen ? chosen : SE_BUILT_COMPILER;
}

/// What is logged while `work` runs.
template <typename Work> std::string readLog(Work work) {
  testing::internal::CaptureStderr();
  try {
    work();
  } catch (...) {
    testing::internal::GetCapturedStderr();
    throw;
  }
  return testing::internal::GetCapturedStderr();
}

#define SE_EXPECT_LOGGED(log, text) EXPECT_PRED_FORMAT2(testing::IsSubstring, text, log)

/// The parameter is a device's name, which a space and more may follow.
class CompilerTest : public DeviceTest {
protected:
  void SetUp() override {
    if (isHost() && findSeCompile().empty())
      GTEST_SKIP() << "se-compile was not built, and SE_COMPILER is not set";
    device = take(PlatformManager::getDevice(GetParam().substr(0, GetParam().find(' '))));
    stream = take(device.createStream());
    if (!takes("cuda-c++"))
      GTEST_SKIP() << info().id << " does not compile CUDA source";
  }

  static bool isHost() { return GetParam().starts_with("host"); }

  /// Leaves what was logged in `log`.
  Module compile(const Source &source, const char *route = "went to se-compile") {
    Module module;
    log = readLog([&] { module = take(device.compile(source)); });
    if (isHost()) {
      SE_EXPECT_LOGGED(log, route);
    }
    return module;
  }

  /// Runs a kernel whose parameters have the arguments' own types, and adds to `log`.
  template <typename... Arguments>
  Error run(const Module &module, const std::string &name, BlockDimensions block,
            GridDimensions grid, const Arguments &...arguments) {
    const auto kernel = take(module.getKernel<Kernel<Arguments...>>(name));
    Error error = Error::success();
    log += readLog([&] { error = stream.thenLaunch(block, grid, kernel, arguments...).reset(); });
    EXPECT_PRED_FORMAT2(testing::IsNotSubstring, "keeps its code for any shape", log);
    return error;
  }

  std::string log;

private:
  const ScopedVariable noChosenCompiler_{"SE_HOST_CXX", ""};
};

} // namespace streamexecutor::test
