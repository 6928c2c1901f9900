// What SE_TRACE adds to a launch.
#include "support/Comparison.h"

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <unistd.h>

namespace {

namespace fs = std::filesystem;
using namespace streamexecutor::bench;

SE_COMPARISON("core/traced-launch", comparison) {
  const fs::path child = fs::canonical("/proc/self/exe").replace_filename("se-timed-launches");
  const fs::path trace = child.string() + "-" + std::to_string(getpid()) + ".json";
  // Through the environment, so that the paths need no quoting.
  setenv("SE_BENCH_CHILD", child.c_str(), 1);
  setenv("SE_BENCH_TRACE", trace.c_str(), 1);

  const auto runChild = [&](const char *command) {
    double seconds = 0;
    std::FILE *output = popen(command, "r");
    const bool read = output && std::fscanf(output, "%lf", &seconds) == 1;
    if (!output || pclose(output) != 0 || !read)
      comparison.fail(child.string() + " failed");
    return Seconds(seconds);
  };
  comparison.ours([&] {
    const Seconds time = runChild(R"(SE_TRACE="$SE_BENCH_TRACE" "$SE_BENCH_CHILD")");
    if (!fs::remove(trace))
      comparison.fail("no trace was written");
    return time;
  });
  comparison.baseline("untraced", [&] { return runChild(R"(SE_TRACE= "$SE_BENCH_CHILD")"); });
  comparison.run();
}

} // namespace
