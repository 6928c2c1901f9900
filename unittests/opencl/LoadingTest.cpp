// Drivers that do not simply load. OpenCL looks for drivers once, so each test has a new process.
#include "compile/Folder.h"

#include <streamexecutor/StreamExecutor.h>

#include <gtest/gtest.h>

#include <dlfcn.h>

#include <iostream>

namespace streamexecutor::test {
namespace {

class DriverLoading : public testing::Test {
protected:
  void SetUp() override {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    unsetenv("OCL_ICD_FILENAMES");
  }
};

/// Starts OpenCL with `library` as its only driver, prints the outcome, and ends the process.
[[noreturn]] void startWith(const std::string &library) {
  Error error;
  {
    const Folder vendors;
    vendors.write("only.icd", library + '\n');
    setenv("OCL_ICD_VENDORS", (vendors.getPath() / "").c_str(), 1);
    error = PlatformManager::getDevice("opencl").takeError();
  }
  std::cerr << (error ? error.getMessage() : "started");
  std::_Exit(error ? 1 : 0);
}

TEST_F(DriverLoading, MissingLibraryIsNamedWithTheReason) {
  EXPECT_EXIT(startWith("/no/such/libdriver.so"), testing::ExitedWithCode(1),
              "'/no/such/libdriver.so' is installed but fails to load: .*No such file");
}

TEST_F(DriverLoading, LibraryThatIsNoDriverIsNamed) {
  EXPECT_EXIT(startWith("libm.so.6"), testing::ExitedWithCode(1),
              "'libm.so.6' loads but offers no platform");
}

#ifdef SE_DRIVER_WITH_NEWER_TBB
TEST_F(DriverLoading, HostPlatformDoesNotHideADriverWithANewerTbb) {
  const auto startAfterHost = [] {
    getOrDie(PlatformManager::getDevice("host"));
    startWith(SE_DRIVER_WITH_NEWER_TBB);
  };
  EXPECT_EXIT(startAfterHost(), testing::ExitedWithCode(0), "started");
}

TEST_F(DriverLoading, ProgramsOwnOlderTbbIsNotMixedWithTheDrivers) {
  const auto startAfterTbb = [] {
    dlopen("libtbb.so.12", RTLD_NOW | RTLD_GLOBAL);
    startWith(SE_DRIVER_WITH_NEWER_TBB);
  };
  EXPECT_EXIT(startAfterTbb(), testing::ExitedWithCode(1),
              "fails to load: .*undefined symbol.*tbb");
}
#endif

} // namespace
} // namespace streamexecutor::test
