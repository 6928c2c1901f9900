// Finding and loading plugins: old, new and broken ones, all on SE_PLUGIN_PATH together.
#include "support/Assertions.h"

#include <streamexecutor/StreamExecutor.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <vector>

namespace streamexecutor::test {
namespace {

std::string getPath(const std::string &folder, const std::string &name) {
  return SE_TEST_PLUGINS "/" + folder + "/libse_platform_" + name + ".so";
}

// An empty entry, which would mean the working directory in PATH, and a missing folder.
[[maybe_unused]] const int pathIsSet = setenv(
    "SE_PLUGIN_PATH", SE_TEST_PLUGINS "/bad::" SE_TEST_PLUGINS "/none:" SE_TEST_PLUGINS "/good", 1);

/// Uses each of the tables that a short plugin lacks, so that the core has to do without them.
void expectWorks(const std::string &name) {
  SCOPED_TRACE(name);
  using Add = Kernel<GlobalDeviceMemory<int>, int>;
  MultiKernelLoaderSpec spec;
  spec.addHostKernel("add", [](const HostThread &t, int *data, int k) { data[t.globalX()] += k; });
  const Device device = take(PlatformManager::getDevice(name));
  const Add add = take(device.createKernel<Add>(spec));
  Stream stream = take(device.createStream());
  const Event event = take(device.createEvent());
  auto memory = take(device.allocateDeviceMemory<int>(4));
  const Graph graph = take(device.createGraph(
      [&](Stream &recorder) { recorder.thenLaunch(2, 1, add, memory.asSlice().slice(2), 10); }));

  std::vector<int> result(4);
  stream.thenFill(memory, 1).thenLaunch(2, 2, add, memory, 2).thenLaunchGraph(graph);
  stream.thenCopyD2H(memory, result).thenRecordEvent(event);
  SE_ASSERT_OK(event.blockHostUntilDone());
  EXPECT_EQ(result, (std::vector{3, 3, 13, 13}));
  SE_EXPECT_ERROR(device.compile(Source::openCL("kernel void k() {}")), Unsupported, name);
}

/// Both ways to a broken plugin name the file and the cause, and leave the others working.
void expectRefused(const std::string &name, std::string_view cause) {
  const std::string path = getPath("bad", name);
  for (const Error &error : {PlatformManager::loadPlugin(path).takeError(),
                             PlatformManager::getPlatformByName(name).takeError()}) {
    ASSERT_TRUE(error) << name;
    EXPECT_TRUE(failedWith(error, error.getCode(), {path, cause}));
  }
  expectWorks("c");
}

TEST(Loader, PluginInPlainCWorks) { expectWorks("c"); }
TEST(Loader, PluginWithShorterTablesWorks) { expectWorks("shorter"); }
TEST(Loader, PluginWithLongerTablesWorks) { expectWorks("longer"); }

TEST(Loader, ExamplePluginHasTwoWorkingDevices) {
  EXPECT_EQ(take(PlatformManager::getPlatformByName("Example"))->getDeviceCount(), 2U);
  expectWorks("example:0");
  expectWorks("example:1");
}

TEST(Loader, OtherMajorVersionIsRefused) { expectRefused("future", "77"); }
TEST(Loader, MissingEntryPointIsRefused) { expectRefused("entryless", "seGetPlugin"); }
TEST(Loader, EntryPointThatGivesNothingIsRefused) { expectRefused("null", "seGetPlugin"); }
TEST(Loader, MissingDependencyIsNamed) { expectRefused("needy", "libse_absent.so"); }

TEST(Loader, MissingRequiredFunctionIsNamed) {
  expectRefused("incomplete", "copyD2H");
  expectRefused("truncated", "launch");
  expectRefused("startless", "initialize");
  expectRefused("tableless", "getInfo");
}

TEST(Loader, FileThatIsNoSharedObjectIsRefused) {
  expectRefused("text", "shared object");
  expectRefused("empty", "shared object");
  SE_EXPECT_ERROR(PlatformManager::loadPlugin(SE_TEST_PLUGINS), Unavailable, "shared object");
  SE_EXPECT_ERROR(PlatformManager::loadPlugin(""), InvalidArgument, "empty");
}

TEST(Loader, FileThatIsCutShortIsRefused) {
  const std::string path = std::string(std::getenv("SE_CACHE_DIR")) + "/libse_platform_half.so";
  std::filesystem::copy_file(getPath("unlisted", "extra"), path);
  std::filesystem::resize_file(path, 5000);
  SE_EXPECT_ERROR(PlatformManager::loadPlugin(path), Unavailable, path, "cut short");
}

TEST(Loader, MissingFileIsNamed) {
  const std::string path = getPath("none", "ghost");
  SE_EXPECT_ERROR(PlatformManager::loadPlugin(path), NotFound, path);
}

TEST(Loader, BadNameIsRefused) {
  expectRefused("nameless", "name '");
  expectRefused("misnamed", "My:Platform");
}

TEST(Loader, TakenNameIsRefusedAndItsOwnerKeepsIt) {
  expectRefused("impostor", "'host'");
  EXPECT_NE(take(PlatformManager::getDevice("host")).getName(), "Plain C device");
}

TEST(Loader, PlatformWithoutItsDriverIsUnavailableWithTheReason) {
  SE_EXPECT_ERROR(PlatformManager::getPlatformByName("driverless"), Unavailable, "driverless",
                  "the widget driver is not installed");
  SE_EXPECT_ERROR(PlatformManager::getDevice("busy"), Unavailable, "busy:0",
                  "another process has the widget");
}

TEST(Loader, AStatusThatTheAbiLacksIsInternal) {
  SE_EXPECT_ERROR(PlatformManager::getDevice("odd"), Internal, "the widget is odd");
}

TEST(Loader, ListHasOnlyPlatformsThatStart) {
  std::vector<std::string> names;
  for (const Platform *platform : PlatformManager::getPlatforms())
    names.push_back(platform->getName());
  for (const char *name : {"host", "c", "example", "shorter", "longer"})
    EXPECT_EQ(std::ranges::count(names, name), 1) << name;
  for (const char *name : {"driverless", "future", "text", "impostor"})
    EXPECT_EQ(std::ranges::count(names, name), 0) << name;
}

TEST(Loader, LoadingAFileAgainGivesTheSamePlatform) {
  Platform *const platform = take(PlatformManager::getPlatformByName("c"));
  EXPECT_EQ(take(PlatformManager::loadPlugin(getPath("good", "c"))), platform);
  EXPECT_EQ(take(PlatformManager::loadPlugin(getPath("bad/../good", "c"))), platform);
}

TEST(Loader, WorkingDirectoryIsSearchedOnlyByLoadPlugin) {
  // A new process, which has not yet looked for plugins.
  EXPECT_EXIT(
      {
        std::filesystem::current_path(SE_TEST_PLUGINS "/unlisted");
        SE_EXPECT_ERROR(PlatformManager::getPlatformByName("extra"), NotFound, "extra", "example");
        SE_EXPECT_OK(PlatformManager::loadPlugin("libse_platform_extra.so"));
        expectWorks("extra");
        std::_Exit(HasFailure() ? 1 : 0);
      },
      testing::ExitedWithCode(0), "");
}

} // namespace
} // namespace streamexecutor::test
