#include "FakeDevice.h"
#include "Folder.h"

#include <spawn.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <barrier>
#include <map>
#include <thread>

namespace {
std::atomic<bool> diskIsFull{false};
}

/// Takes the place of the C library's, for the library too.
extern "C" [[gnu::visibility("default")]] ssize_t pwrite(int file, const void *bytes, size_t count,
                                                         off_t offset) {
  if (diskIsFull && offset != 0) {
    errno = ENOSPC;
    return -1;
  }
  return syscall(SYS_pwrite64, file, bytes, diskIsFull ? count / 2 : count, offset);
}

namespace streamexecutor::test {
namespace {

namespace fs = std::filesystem;

class Cache : public testing::Test {
protected:
  Cache() {
    set("SE_CACHE_DIR", directory.c_str());
    set("SE_CACHE_MAX_BYTES", nullptr);
  }
  ~Cache() override {
    for (const auto &[name, value] : saved_)
      value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
  }

  /// Sets or removes an environment variable for this test.
  void set(const char *name, const char *value) {
    const char *old = std::getenv(name);
    saved_.emplace(name, old ? std::optional<std::string>(old) : std::nullopt);
    value ? setenv(name, value, 1) : unsetenv(name);
  }

  /// Whether the compiler had to run. The module must have this value either way.
  bool compiles(const Source &source, std::size_t value) const {
    const DeviceStats before = device.getStats();
    EXPECT_EQ(getValue(take(device.compile(source))), value);
    const DeviceStats after = device.getStats();
    EXPECT_EQ(after.compilations + after.cacheHits, before.compilations + before.cacheHits + 1);
    return after.compilations != before.compilations;
  }

  /// Source that no other test has, so that the cache in memory cannot know it.
  Source makeSource(std::size_t value) const {
    return Source::cuda("VALUE " + std::to_string(value), (folder.getPath() / "a.cu").native());
  }
  std::vector<fs::path> listEntries() const { return {fs::directory_iterator(directory), {}}; }

  void expectCachedOnlyInMemory() const {
    EXPECT_TRUE(compiles(makeSource(1), 1));
    EXPECT_FALSE(compiles(makeSource(1), 1));
    EXPECT_TRUE(!fs::is_directory(directory) || fs::is_empty(directory));
  }

  Device device = getFakeDevice();
  Folder folder;
  fs::path directory = folder.getPath() / "deep" / "cache";

private:
  std::map<std::string, std::optional<std::string>> saved_;
};

TEST_F(Cache, KeyCoversAllThatCanChangeTheCode) {
  const std::vector<Source> sources{makeSource(1),
                                    makeSource(1).define("A"),
                                    makeSource(1).define("A", 2),
                                    makeSource(1).addOption("-O1"),
                                    makeSource(1).addOption("Fake", "-O2"),
                                    makeSource(1).exportKernel("f"),
                                    makeSource(1).exportGlobal("f"),
                                    makeSource(1).exportFunction<void()>("f")};
  for (const Source &source : sources)
    EXPECT_TRUE(compiles(source, 1));
  for (const Source &source : sources)
    EXPECT_FALSE(compiles(source, 1));
  EXPECT_FALSE(compiles(makeSource(1).addOption("other", "-O3"), 1));
  EXPECT_TRUE(compiles(makeSource(2), 2));
  set("FAKE_COMPILER", "version 2");
  EXPECT_TRUE(compiles(makeSource(1), 1));
}

TEST_F(Cache, ChangedHeaderIsNeverServedStale) {
  const std::string include = folder.getPath() / "an include";
  const std::vector<Source> sources{
      Source::cuda("#include <outer.h>").addIncludeDirectory(include),
      Source::cuda("#include <outer.h>\n\n").addOption("-I" + include),
      Source::cuda("#include NAME")
          .addOption("-DNAME=\"outer.h\" --include-path='" + include + "'"),
      Source::cuda("").addOption("-include \"" + include + "/outer.h\"")};
  folder.write("an include/outer.h", "#include \"inner.h\"");
  const fs::path inner = folder.write("an include/inner.h", "VALUE 1");
  const auto time = fs::last_write_time(inner);
  for (const Source &source : sources)
    EXPECT_TRUE(compiles(source, 1));
  fs::last_write_time(folder.write(inner, "VALUE 2"), time);
  for (const Source &source : sources) {
    EXPECT_TRUE(compiles(source, 2));
    EXPECT_FALSE(compiles(source, 2));
  }
}

TEST_F(Cache, NewHeaderThatHidesAnOldOneIsSeen) {
  folder.write("include/a.h", "VALUE 1");
  const Source source = take(Source::fromFile(folder.write("main.cu", "#include \"a.h\"")))
                            .addIncludeDirectory(folder.getPath() / "include");
  EXPECT_TRUE(compiles(source, 1));
  folder.write("a.h", "VALUE 2");
  EXPECT_TRUE(compiles(source, 2));
}

TEST_F(Cache, SourceWhoseFilesOnlyTheCompilerKnowsIsNotCached) {
  const Source source = Source::cuda("#define S(x, y) #x\n#include S(a.h, 1)\nVALUE 1");
  EXPECT_TRUE(compiles(source, 1));
  EXPECT_TRUE(compiles(source, 1));
}

TEST_F(Cache, HeaderThatOnlyTheHostCompilerFindsIsNeverServedStale) {
  const Device host = take(PlatformManager::getDevice("host:0"));
  const std::string include = folder.getPath() / "include";
  const std::string kernel = "__global__ void k(Value) {}";
  const auto expectFresh = [&](const Source &source) {
    folder.write("include/value.h", "typedef int Value;");
    SE_EXPECT_OK(take(host.compile(source)).getKernel<Kernel<int>>("k"));
    folder.write("include/value.h", "typedef float Value;");
    SE_EXPECT_OK(take(host.compile(source)).getKernel<Kernel<float>>("k"));
  };
  const Source source = Source::cuda("#include <value.h>\n" + kernel);
  expectFresh(Source(source).addOption("-Xcompiler=-I" + include));
  expectFresh(Source::cuda(kernel).addOption("-Xcompiler=-w,-include," + include + "/value.h"));
  for (const char *variable : {"CPATH", "CPLUS_INCLUDE_PATH"}) {
    set("CPATH", nullptr);
    set(variable, std::string(include).append("/absent:").append(include).c_str());
    expectFresh(source);
  }

  const Source plain = Source::cuda("__global__ void k() {}").addOption("-Xcompiler=-fno-inline");
  SE_EXPECT_OK(host.compile(plain));
  const std::uint64_t compilations = host.getStats().compilations;
  SE_EXPECT_OK(host.compile(plain));
  EXPECT_EQ(host.getStats().compilations, compilations);
}

TEST_F(Cache, DamagedEntryIsRebuilt) {
  ASSERT_TRUE(compiles(makeSource(1), 1));
  const fs::path entry = listEntries().at(0);
  const std::size_t bytes = fs::file_size(entry);
  const std::function<void()> damages[] = {
      [&] { fs::resize_file(entry, 0); },
      [&] { fs::resize_file(entry, bytes - 1); },
      [&] { fs::resize_file(entry, bytes + 1); },
      [&] { fs::resize_file(entry, std::uintmax_t{1} << 33); },
      [&] { folder.write(entry, std::string(bytes, 'x')); },
      [&] { std::fstream(entry).seekp(-3, std::ios::end).put('7'); },
      [&] { fs::permissions(entry, fs::perms::others_write, fs::perm_options::add); },
      [&] { set("FAKE_DRIVER", "refuses older code"); }};
  for (const auto &damage : damages) {
    damage();
    EXPECT_TRUE(compiles(makeSource(1), 1));
    EXPECT_FALSE(compiles(makeSource(1), 1));
  }
}

TEST_F(Cache, IsPrivateAndFollowsTheXdgRules) {
  set("SE_CACHE_DIR", nullptr);
  set("HOME", folder.getPath().c_str());
  for (const auto &[xdg, expected] : {std::pair(folder.getPath() / "xdg", "xdg/streamexecutor"),
                                      {"relative", ".cache/streamexecutor"}}) {
    set("XDG_CACHE_HOME", xdg.c_str());
    directory = folder.getPath() / expected;
    EXPECT_TRUE(compiles(makeSource(1), 1));
    EXPECT_EQ(fs::status(directory).permissions(), fs::perms::owner_all);
    EXPECT_EQ(fs::status(listEntries().at(0)).permissions(),
              fs::perms::owner_read | fs::perms::owner_write);
  }
}

TEST_F(Cache, DirectoryThatCannotBeMadeTurnsItOff) {
  folder.write("deep", "a file");
  expectCachedOnlyInMemory();
}

TEST_F(Cache, ReadOnlyDirectoryTurnsItOff) {
  if (geteuid() == 0)
    GTEST_SKIP() << "root can write anywhere";
  fs::create_directories(directory);
  fs::permissions(directory, fs::perms::owner_read | fs::perms::owner_exec);
  expectCachedOnlyInMemory();
}

TEST_F(Cache, FullDiskTurnsItOff) {
  diskIsFull = true;
  expectCachedOnlyInMemory();
  diskIsFull = false;
}

TEST_F(Cache, FileSizeLimitTurnsItOff) {
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  const rlimit small{8, limit.rlim_max};
  setrlimit(RLIMIT_FSIZE, &small);
  const Expected<Module> module = device.compile(makeSource(1));
  setrlimit(RLIMIT_FSIZE, &limit);
  SE_EXPECT_OK(module);
  EXPECT_TRUE(listEntries().empty());
}

TEST_F(Cache, BoundOfZeroTurnsItOff) {
  set("SE_CACHE_MAX_BYTES", "0");
  expectCachedOnlyInMemory();
}

TEST_F(Cache, BoundRemovesTheLeastRecentlyUsedAndNothingElse) {
  set("SE_CACHE_MAX_BYTES", "16K");
  const fs::path foreign = folder.write(directory / "notes.txt", std::string(20'000, 'x'));
  for (std::size_t value = 1; value <= 10; ++value) {
    // Ages the files, since the clock may not tick between two compiles.
    for (const fs::path &entry : listEntries())
      fs::last_write_time(entry, fs::last_write_time(entry) - std::chrono::seconds(1));
    EXPECT_EQ(compiles(makeSource(0), 0), value == 1);
    EXPECT_TRUE(compiles(makeSource(value), value));
    EXPECT_LE(listEntries().size(), 5u);
  }
  EXPECT_TRUE(fs::exists(foreign));
  EXPECT_FALSE(compiles(makeSource(9), 9));
  EXPECT_TRUE(compiles(makeSource(1), 1));
}

TEST_F(Cache, FailedCompileIsNotKept) {
  SE_EXPECT_ERROR(device.compile(Source::cuda("#error no", "k.cu")), CompileFailed, "k.cu", "fake");
  EXPECT_FALSE(fs::exists(directory));
}

TEST_F(Cache, ThreadsThatWantOneSourceCompileItOnce) {
  const std::uint64_t before = device.getStats().compilations;
  std::barrier start(8);
  std::vector<std::jthread> threads;
  threads.reserve(8);
  for (int i = 0; i < 8; ++i) {
    threads.emplace_back([&] {
      start.arrive_and_wait();
      EXPECT_EQ(getValue(take(device.compile(makeSource(3)))), 3u);
    });
  }
  threads.clear();
  EXPECT_EQ(device.getStats().compilations, before + 1);
}

TEST_F(Cache, ObjectsAndLinkedModulesAreCached) {
  const auto build = [&](std::size_t second) {
    const std::uint64_t before = device.getStats().compilations;
    const Module module = take(device.link({take(device.compileObject(makeSource(1))),
                                            take(device.compileObject(makeSource(second)))}));
    EXPECT_EQ(getValue(module), 1 + second);
    return device.getStats().compilations - before;
  };
  EXPECT_EQ(build(10), 3u);
  EXPECT_EQ(build(10), 0u);
  EXPECT_EQ(build(20), 2u);
  EXPECT_TRUE(compiles(makeSource(1), 1));
}

constexpr std::size_t sharedSources = 20;
Source makeSharedSource(std::size_t value) {
  return Source::cuda("VALUE " + std::to_string(value) + std::string(20'000, ' '));
}

/// Run by each child of the next test, once its input closes.
TEST(CacheChild, DISABLED_Compiles) {
  const Device device = getFakeDevice();
  setenv("SE_CACHE_DIR", std::getenv("SHARED_CACHE"), 1);
  ASSERT_EQ(std::getchar(), EOF);
  for (std::size_t value = 0; value < sharedSources; ++value)
    EXPECT_EQ(getValue(take(device.compile(makeSharedSource(value)))), value);
}

TEST_F(Cache, SixteenProcessesStartColdTogether) {
  set("SHARED_CACHE", directory.c_str());
  int gate[2];
  ASSERT_EQ(pipe(gate), 0);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, gate[0], STDIN_FILENO);
  posix_spawn_file_actions_addclose(&actions, gate[1]);
  std::string words[] = {"/proc/self/exe", "--gtest_filter=CacheChild.*", "--gtest_brief=1",
                         "--gtest_also_run_disabled_tests"};
  char *arguments[] = {words[0].data(), words[1].data(), words[2].data(), words[3].data(), nullptr};
  pid_t children[16] = {};
  for (pid_t &child : children)
    EXPECT_EQ(posix_spawn(&child, arguments[0], &actions, nullptr, arguments, environ), 0);
  posix_spawn_file_actions_destroy(&actions);
  close(gate[0]);
  close(gate[1]);
  for (const pid_t child : children) {
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
  }
  EXPECT_EQ(listEntries().size(), sharedSources);
  for (std::size_t value = 0; value < sharedSources; ++value)
    EXPECT_FALSE(compiles(makeSharedSource(value), value));
}

} // namespace
} // namespace streamexecutor::test
