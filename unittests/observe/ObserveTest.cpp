// SE_LOG, SE_TRACE and SE_DEBUG are read once, so each test runs its work in a fresh process.
#include "conformance/suite/SuiteTest.h"

#include <streamexecutor/StreamExecutor.h>

#include <nlohmann/json.hpp>

#include <sys/resource.h>

#include <cmath>
#include <fstream>
#include <map>
#include <thread>

namespace streamexecutor::test {
namespace {

class Observing : public SuiteTest {
protected:
  void expectInChild(const char *variable, const std::string &value,
                     const std::function<void()> &work, const char *output = "") {
    setenv(variable, value.c_str(), 1);
    EXPECT_EXIT(
        {
          work();
          std::exit(HasFailure() ? 1 : 0);
        },
        testing::ExitedWithCode(0), output);
    unsetenv(variable);
  }

  nlohmann::json trace(const std::function<void()> &work) {
    const std::string path = std::string(std::getenv("SE_CACHE_DIR")) + "/trace.json";
    expectInChild("SE_TRACE", path, work);
    return nlohmann::json::parse(std::ifstream(path)).at("traceEvents");
  }

  static std::vector<nlohmann::json> named(const nlohmann::json &events, const std::string &name) {
    std::vector<nlohmann::json> found;
    for (const auto &event : events)
      if (event.at("ph") == "X" && event.at("name") == name)
        found.push_back(event);
    return found;
  }
};
SE_INSTANTIATE_ON_DEVICES(Observing);

TEST_P(Observing, TheLogHasALineForEachLaunchAndTransfer) {
  const auto work = [&] {
    const auto memory = upload(makeWords(100));
    thenUpdate(stream, memory, 2, 1);
    download(memory.asSlice().slice(0, 3));
  };
  expectInChild("SE_LOG", "transfers,launches", work,
                "se: transfer H2D 400 bytes to [a-z]+:[0-9]\n"
                "se: launch 'affine' on [a-z]+:[0-9] stream [0-9]+: [^\n]*\n"
                "se: transfer D2H 12 bytes from [a-z]+:[0-9]\n$");
}

TEST_P(Observing, TheLogHasALineForEachCompile) {
  if (!takes("cuda-c++"))
    GTEST_SKIP() << "the device compiles no CUDA source";
  const auto work = [&] {
    const Source source = Source::cuda("__global__ void logged(int *x) { *x = 1; }", "logged.cu");
    take(device.compile(source));
    take(device.compile(source));
  };
  expectInChild("SE_LOG", "compiles", work,
                "se: compile 'logged.cu' on [^\n]*: built in .*"
                "se: compile 'logged.cu' on [^\n]*: taken from the cache");
}

TEST_P(Observing, TheTimelineHasATrackForEachStream) {
  const auto events = trace([&] {
    Stream second = take(device.createStream());
    const Event event = take(device.createEvent());
    const auto memory = allocate<Word>(100);
    const auto host = pin(makeWords(100));
    const Graph graph = take(device.createGraph([&](Stream &s) { thenUpdate(s, memory, 1, 1); }));
    stream.thenCopyH2D(host, memory);
    thenUpdate(stream, memory, 2, 1).thenLaunchGraph(graph).thenRecordEvent(event);
    second.thenWaitEvent(event).thenFill(memory, 0).thenCallback([] {});
    // The process ends with this work still queued.
  });
  const auto kernels = named(events, "affine");
  const auto copies = named(events, "copy H2D");
  const auto fills = named(events, "fill");
  ASSERT_EQ(kernels.size(), 2U) << events;
  ASSERT_EQ(copies.size(), 1U) << events;
  ASSERT_EQ(fills.size(), 1U) << events;
  EXPECT_EQ(named(events, "wait").size(), 1U);
  EXPECT_EQ(named(events, "callback").size(), 1U);
  EXPECT_EQ(copies[0]["args"]["bytes"], 400);
  EXPECT_EQ(copies[0]["tid"], kernels[0]["tid"]);
  EXPECT_NE(fills[0]["tid"], kernels[0]["tid"]);
  EXPECT_GT(kernels[0]["dur"], 0);
  EXPECT_LT(kernels[0]["ts"], kernels[1]["ts"]);
  EXPECT_LT(kernels[0]["ts"], fills[0]["ts"]);
}

// Viewers drop a span that partly overlaps another, and show a number for a track with no name.
TEST_P(Observing, AStreamsSpansAreApartOnNamedTracks) {
  const auto events = trace([&] {
    const auto memory = allocate<Word>(100);
    const auto queue = [&] {
      for (std::size_t i = 0; i < scaled(200, 10); ++i) {
        stream.thenFill(memory, 0).thenFill(memory, 1);
        if (i % 10 == 0)
          stream.thenCallback([] {});
      }
    };
    const std::jthread other(queue);
    queue();
  });
  std::map<nlohmann::json, long long> ends; // In nanoseconds, by process and track.
  std::size_t spans = 0;
  for (const auto &event : events) {
    const auto track = nlohmann::json::array({event.at("pid"), event.at("tid")});
    if (event.at("ph") == "M" && event.at("name") == "thread_name" &&
        event.at("args").at("name").get<std::string>().starts_with("stream "))
      ends.try_emplace(track, -1);
    if (event.at("name") != "fill" && event.at("name") != "callback")
      continue;
    ASSERT_TRUE(ends.contains(track)) << event;
    const long long start = std::llround(event.at("ts").get<double>() * 1000);
    ASSERT_GT(start, ends[track]) << event;
    ASSERT_GE(event.at("dur"), 0);
    ends[track] = start + std::llround(event.at("dur").get<double>() * 1000);
    ++spans;
  }
  EXPECT_GE(spans, 4 * scaled(200, 10));
  EXPECT_EQ(ends.size(), 2U) << "the stream's track, and the one for its host work";
}

TEST_P(Observing, OddNamesStayValidJson) {
  if (!takes("host-function"))
    GTEST_SKIP() << "only a host kernel can have such a name";
  const auto events = trace([&] {
    MultiKernelLoaderSpec spec;
    spec.addHostKernel("a\"b\\c\xff\xc3\xa9", [](const HostThread &) {});
    stream.thenLaunch(1, 1, take(device.createKernel<Kernel<>>(spec)));
  });
  EXPECT_EQ(named(events, "a\"b\\c\xef\xbf\xbd\xc3\xa9").size(), 1U) << events;
}

TEST_P(Observing, ALongRunLosesNoSpan) {
  const std::size_t count = scaled(9'000, 50); // More than a stream keeps in memory.
  const auto events = trace([&] {
    const auto memory = allocate<Word>(1);
    for (std::size_t i = 0; i < count; ++i)
      thenUpdate(stream, memory, 1, 1);
  });
  EXPECT_EQ(named(events, "affine").size(), count);
}

/// Queues a launch, so that the driver has written its own files, and then `count` more.
void launchUnderLimit(rlim_t fileBytes, std::size_t count,
                      const std::function<Stream &()> &launch) {
  require(launch().blockHostUntilDone());
  const rlimit limit{fileBytes, fileBytes};
  setrlimit(RLIMIT_FSIZE, &limit);
  for (std::size_t i = 0; i < count; ++i)
    launch();
}

TEST_P(Observing, ALimitOnFileSizeCutsTheTimelineAndTheLogShort) {
  constexpr std::size_t count = 4000;
  const auto memory = allocate<Word>(1);
  const auto launch = [&]() -> Stream & { return thenUpdate(stream, memory, 1, 1); };
  const auto spans = named(trace([&] { launchUnderLimit(100'000, count, launch); }), "affine");
  EXPECT_GT(spans.size(), 0U);
  EXPECT_LT(spans.size(), count);
  // A child's standard error is a file.
  expectInChild(
      "SE_LOG", "launches", [&] { launchUnderLimit(1000, 100, launch); }, "affine");
}

TEST_P(Observing, DebugNamesTheKernelThatWritesPastABuffer) {
  expectInChild("SE_DEBUG", "1", [&] {
    const auto small = allocate<Word>(10);
    const auto large = upload(makeWords(20));
    stream.thenLaunchFor(11, getAffine(), small, large, 1, 0, 11);
    SE_EXPECT_ERROR(stream.reset(), DeviceFault, "'affine'", "past the end", "argument 1",
                    "byte 40 of its 40");
    stream.thenLaunchFor(10, getAffine(), small, large, 1, 0, 10);
    SE_EXPECT_WORDS(download(small), makeWords(10));
  });
}

TEST_P(Observing, DebugLeavesCorrectProgramsAlone) {
  expectInChild("SE_DEBUG", "1", [&] {
    const auto memory = upload(makeWords(256));
    const auto copy = allocate<Word>(256);
    const Graph graph = take(device.createGraph([&](Stream &s) { thenUpdate(s, copy, 3, 1); }));
    stream.thenFill(copy, 5).thenCopyD2D(memory, copy).thenLaunchGraph(graph);
    if (info().has(Capability::DevicePointers))
      stream.thenLaunchFor(256, load<Gather>("gather"), memory, refer(copy));
    else
      stream.thenCopyD2D(copy, memory);
    SE_EXPECT_WORDS(download(memory), applyAffine(makeWords(256), 3, 1));
  });
}

class ObservingSharedMemory : public Observing {
protected:
  void SetUp() override {
    Observing::SetUp();
    if (!compilesCuda() || GetParam().starts_with("example"))
      GTEST_SKIP() << "this needs CUDA source, and se-compile or a GPU";
  }

  Module compileKernels() const {
    return take(device.compile(Source::cuda(R"(extern __shared__ int cells[];
      __global__ void reverse(int *x, int count, int inShared) {
        int *place = inShared ? cells : x + 64, t = threadIdx.x;
        if (t < count) place[t] = t;
        __syncthreads();
        x[t] = t < count ? place[count - 1 - t] : -1;
      })",
                                            "k.cu")));
  }

  /// Reverses `count` numbers by way of `bytes` of shared memory, or else of global memory.
  Error reverse(int count, std::size_t bytes, bool inShared = true) {
    using Reverse = Kernel<GlobalDeviceMemory<int>, int, int, SharedDeviceMemory<char>>;
    const auto x = allocate<int>(128);
    stream.thenLaunch(64, 1, take(compileKernels().getKernel<Reverse>("reverse")), x, count,
                      int{inShared}, SharedDeviceMemory<char>::makeFromElementCount(bytes));
    if (Error error = stream.reset())
      return error;
    EXPECT_EQ(download(x)[0], count - 1);
    return Error::success();
  }
};
SE_INSTANTIATE_ON_DEVICES(ObservingSharedMemory);

TEST_P(ObservingSharedMemory, DebugNamesTheKernelThatGoesPastIt) {
  expectInChild("SE_DEBUG", "1", [&] {
    SE_EXPECT_OK(reverse(32, 128));
    SE_EXPECT_OK(reverse(32, 0, false));
    SE_EXPECT_OK(reverse(0, 0));
    SE_EXPECT_ERROR(reverse(33, 128), DeviceFault, "'reverse'", "dynamic shared", "given 128");
    if (takes("ptx")) // A GPU lets small overruns pass, and cannot go on after a fault.
      return;
    SE_EXPECT_ERROR(reverse(3, 10), DeviceFault, "k.cu:4", "thread (2, 0, 0)", "byte 10 ");
    SE_EXPECT_OK(reverse(3, 12));
  });
}

TEST_P(ObservingSharedMemory, DebugNamesTheKernelThatWasGivenNone) {
  expectInChild("SE_DEBUG", "1", [&] {
    using Forgetful = Kernel<GlobalDeviceMemory<int>, int, int>;
    stream.thenLaunch(64, 1, take(compileKernels().getKernel<Forgetful>("reverse")),
                      allocate<int>(64), 64, 1);
    SE_EXPECT_ERROR(stream.reset(), DeviceFault, "'reverse'", "dynamic shared", "given 0");
  });
}

TEST(Switches, ABadValueIsNamedWhenADeviceIsOpened) {
  const auto expectRefused = [](const char *variable, const char *value) {
    setenv(variable, value, 1);
    // With --device, main opens it first, and ends in the same way.
    const auto open = [] {
      std::fputs(PlatformManager::getDevice("host").takeError().getMessage().c_str(), stderr);
      std::exit(1);
    };
    EXPECT_EXIT(open(), testing::ExitedWithCode(1), std::string(variable) + ".*'" + value + "'");
    unsetenv(variable);
  };
  expectRefused("SE_LOG", "everything");
  expectRefused("SE_POOL", "maybe");
  expectRefused("SE_TRACE", "/no/such/folder/trace.json");
}

} // namespace
} // namespace streamexecutor::test
