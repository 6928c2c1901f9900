// A library that has used us may be closed while the rest of the program goes on.
#include "support/DeviceTest.h"

#include <dlfcn.h>

#include <thread>

namespace streamexecutor::test {
namespace {

class Unloading : public DeviceTest {
protected:
  static bool isLoaded() {
    void *const library = dlopen(SE_UNLOADED_LIBRARY, RTLD_NOW | RTLD_NOLOAD);
    return library && dlclose(library) == 0;
  }
};
INSTANTIATE_TEST_SUITE_P(, Unloading, testing::Values("host"), nameAfterDevice);

TEST_P(Unloading, LeavesNothingOfTheLibraryBehind) {
  for (int way = 0; way < 5; ++way) {
    SCOPED_TRACE(way);
    std::atomic<int> destroyed = 0;
    Gate unrelated(stream);
    void *const library = dlopen(SE_UNLOADED_LIBRARY, RTLD_NOW | RTLD_LOCAL);
    ASSERT_TRUE(library) << dlerror();
    using Entry = bool (*)(Device, int, std::atomic<int> &);
    EXPECT_TRUE(reinterpret_cast<Entry>(dlsym(library, "useLibrary"))(device, way, destroyed));
    dlclose(library);
    // The others dropped something before its work was known to be done.
    EXPECT_TRUE(way > 2 || !isLoaded());

    unrelated.open();
    SE_EXPECT_OK(stream.blockHostUntilDone());
    SE_EXPECT_OK(device.trimMemory());
    SE_EXPECT_OK(take(device.createStream()).thenFill(allocate<int>(1), 1).blockHostUntilDone());
    for (int attempt = 0; attempt < 30'000 && isLoaded(); ++attempt)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    EXPECT_FALSE(isLoaded());
    EXPECT_EQ(destroyed, 1);
  }
}

} // namespace
} // namespace streamexecutor::test
