// The main function of every test program. It takes GoogleTest's options and --device NAME[:INDEX].
#include <streamexecutor/PlatformManager.h>

#include <gtest/gtest.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>

namespace {
namespace se = streamexecutor;

/// Points SE_CACHE_DIR at an empty folder, so that tests neither see nor fill the user's cache.
class PrivateCache {
public:
  PrivateCache() {
    // The child process of a death test shares its parent's folder, since it cannot clean up.
    const char *current = std::getenv("SE_CACHE_DIR");
    if (current && std::filesystem::path(current).filename().string().starts_with(prefix))
      return;
    std::string name = (std::filesystem::temp_directory_path() / prefix).string() + "XXXXXX";
    if (!mkdtemp(name.data())) {
      std::perror(name.c_str());
      std::exit(EXIT_FAILURE);
    }
    setenv("SE_CACHE_DIR", name.c_str(), 1);
    folder_ = name;
  }
  PrivateCache(const PrivateCache &) = delete;
  ~PrivateCache() {
    std::error_code ignored;
    if (!folder_.empty())
      std::filesystem::remove_all(folder_, ignored);
  }

private:
  static constexpr std::string_view prefix = "se-test-cache-";
  std::filesystem::path folder_;
};

/// Copies --device to SE_DEVICE. False if an argument is neither that nor GoogleTest's.
bool readOptions(int count, char **arguments) {
  constexpr std::string_view joined = "--device=";
  for (int i = 1; i < count; ++i) {
    const std::string_view argument = arguments[i];
    if (argument == "--device" && i + 1 < count)
      setenv("SE_DEVICE", arguments[++i], 1);
    else if (argument.starts_with(joined))
      setenv("SE_DEVICE", arguments[i] + joined.size(), 1);
    else if (!argument.starts_with("--gtest_") && argument != "--help")
      return false;
  }
  return true;
}

se::Error checkNamedDevice() {
  const char *name = std::getenv("SE_DEVICE");
  return name && *name ? se::PlatformManager::getDevice(name).takeError() : se::Error::success();
}

} // namespace

// glibc frees a finished thread's storage for plugins under a lock that TSan cannot see.
extern "C" [[gnu::visibility("default")]] const char *__tsan_default_suppressions() {
  return "race:dl_deallocate_tls\n";
}

int main(int argc, char **argv) {
  if (!readOptions(argc, argv)) {
    std::fprintf(stderr, "usage: %s [--device NAME[:INDEX]] [--gtest_OPTION...] [--help]\n",
                 argv[0]);
    return 2;
  }
  const PrivateCache cache;
  if (const se::Error error = checkNamedDevice()) {
    std::fprintf(stderr, "%s: %s\n", argv[0], error.getMessage().c_str());
    return EXIT_FAILURE;
  }
  // The library has threads, so a death test must start the program afresh.
  testing::GTEST_FLAG(death_test_style) = "threadsafe";
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
