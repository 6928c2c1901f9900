// The start and end of a process. Each test runs in a fresh one.
#include "conformance/suite/SuiteTest.h"

#include <cstdlib>
#include <sys/wait.h>
#include <unistd.h>

namespace streamexecutor::test {
namespace {

/// One of each handle.
struct Handles {
  Words mine = Words(64);
  Stream stream;
  Event event;
  Graph graph;
  Affine kernel;
  GlobalDeviceMemory<Word> memory;
  RegisteredHostMemory<Word> registered;
  RegisteredHostMemory<Word> allocated;
};

/// Made before the library starts, so destroyed after all that the library and drivers set up.
Handles earliest;

/// A child's failed assertions are not reported to its parent, but its exit code is.
[[noreturn]] void exitWithResult() { std::exit(testing::Test::HasFailure() ? 1 : 0); }

class Process : public SuiteTest {
protected:
  /// Fills `handles`, and queues `launches` increments that use them all.
  void queueWork(Handles &handles, std::size_t launches) {
    handles.stream = take(device.createStream());
    handles.event = take(device.createEvent());
    handles.kernel = load<Affine>("affine");
    handles.memory = upload(handles.mine);
    handles.registered = take(device.registerHostMemory(handles.mine));
    handles.allocated = pin(handles.mine);
    handles.graph = take(
        device.createGraph([&](Stream &s) { s.thenCopyD2H(handles.memory, handles.allocated); }));
    const WordSlice all = handles.memory.asSlice();
    for (std::size_t i = 0; i < launches; ++i) {
      thenAffine(handles.stream, handles.kernel, all, all, 1, 1);
      if (i % 16 == 0)
        handles.stream.thenCallback([] {});
    }
    handles.stream.thenLaunchGraph(handles.graph).thenCopyD2H(all, handles.registered);
    require(handles.stream.thenRecordEvent(handles.event).getStatus());
  }
};
SE_INSTANTIATE_ON_DEVICES(Process);

#define EXPECT_CLEAN_EXIT(statement) EXPECT_EXIT(statement, testing::ExitedWithCode(0), "")

TEST_P(Process, DropsHandlesWithWorkQueuedInStaticDestructors) {
  const auto child = [&] {
    static Handles latest;
    queueWork(earliest, 200);
    queueWork(latest, 200);
    exitWithResult();
  };
  EXPECT_CLEAN_EXIT(child());
}

TEST_P(Process, RunsWorkFromAStaticDestructor) {
  struct LastUser : Handles {
    ~LastUser() {
      thenAffine(stream, kernel, memory.asSlice(), memory.asSlice(), 2, 0)
          .thenCopyD2H(memory, mine);
      if (stream.thenCallback([] {}).blockHostUntilDone() || mine != Words(64, 100))
        std::_Exit(1);
      std::fputs("finished", stderr);
    }
  };
  const auto child = [&] {
    static LastUser user;
    queueWork(user, 50);
    exitWithResult();
  };
  EXPECT_EXIT(child(), testing::ExitedWithCode(0), "finished");
}

TEST_P(Process, CompletesQueuedWorkAtExit) {
  const auto child = [&] {
    Handles neverDestroyed;
    queueWork(neverDestroyed, 300);
    neverDestroyed.stream.thenCallback(
        [&] { std::fprintf(stderr, "sum %u.", neverDestroyed.mine[0]); });
    exitWithResult();
  };
  EXPECT_EXIT(child(), testing::ExitedWithCode(0), "sum 300");
}

TEST_P(Process, GivesUpAtExitOnACallbackThatStaysBlocked) {
  if (info().platform != "host")
    GTEST_SKIP() << "this takes seconds, and the core does it alike for every device";
  const auto child = [&] {
    const Gate gate(stream);
    thenUpdate(stream, allocate<Word>(4), 1, 1);
    gate.waitUntilReached();
    alarm(30);
    exitWithResult();
  };
  EXPECT_CLEAN_EXIT(child());
}

TEST_P(Process, MayExitFromACallback) {
  const auto child = [&] {
    const auto memory = allocate<Word>(4);
    Stream waiter = take(device.createStream());
    const Event event = take(device.createEvent());
    Gate gate(stream);
    thenUpdate(stream.thenCallback([] { exitWithResult(); }), memory, 1, 1).thenRecordEvent(event);
    thenUpdate(waiter.thenWaitEvent(event), memory, 1, 1);
    alarm(20);
    gate.open();
    pause();
  };
  EXPECT_CLEAN_EXIT(child());
}

TEST_P(Process, GivesAForkedChildErrors) {
  Handles handles;
  queueWork(handles, 3);
  require(handles.stream.blockHostUntilDone());
  const pid_t child = fork();
  ASSERT_GE(child, 0);
  if (child == 0) {
    alarm(30);
    const WordSlice all = handles.memory.asSlice();
    for (const Error &error :
         {device.createStream().takeError(), device.allocateDeviceMemory<Word>(1).takeError(),
          device.synchronousCopyD2H(handles.memory, handles.mine), device.trimMemory(),
          stream.allocate<Word>(1).takeError(), handles.event.blockHostUntilDone(),
          thenAffine(stream, handles.kernel, all, all, 1, 1).getStatus(),
          handles.stream.blockHostUntilDone(), handles.stream.thenCallback([] {}).reset()})
      SE_EXPECT_ERROR(error, Unavailable, "fork");
    handles = {};
    std::fflush(stdout);
    std::_Exit(HasFailure() ? 1 : 0);
  }
  int status = -1;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0);
  thenUpdate(stream, handles.memory, 1, 1);
  EXPECT_EQ(download(handles.memory), Words(64, 4));
}

TEST_P(Process, KeepsNoMemoryWithPoolingOff) {
  const auto child = [&] {
    auto memory = upload(makeWords(1000));
    EXPECT_EQ(device.getStats().bytesReserved, 4000U) << "a checker needs blocks of the exact size";
    Words result(1000);
    Gate gate(stream);
    stream.thenCopyD2H(memory, result);
    memory = {};
    trample(1000);
    gate.open();
    SE_EXPECT_OK(stream.blockHostUntilDone());
    SE_EXPECT_WORDS(result, makeWords(1000));
    // Blocks are freed in the background.
    alarm(30);
    while (device.getStats().bytesReserved != 0)
      usleep(1000);
    exitWithResult();
  };
  const bool wasPooling = isPooling();
  setenv("SE_POOL", "0", 1);
  EXPECT_CLEAN_EXIT(child());
  if (wasPooling)
    unsetenv("SE_POOL");
}

} // namespace
} // namespace streamexecutor::test
