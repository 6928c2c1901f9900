// Fails one call at a time under a whole workload, and checks what is left afterwards.
#include "FailingHeap.h"
#include "FaultyPlatform.h"
#include "Workload.h"

#include <streamexecutor/PlatformManager.h>

#include <set>
#include <thread>

namespace streamexecutor::test {
namespace {

class Faults : public testing::Test {
protected:
  /// Whether all that was dropped gets destroyed. The core keeps a few streams for its own copies.
  testing::AssertionResult leavesNothing() const {
    constexpr long keptStreams = 12;
    for (int attempt = 0; attempt < 5000; ++attempt) {
      require(device.trimMemory());
      if (control.liveObjects == 0 && control.liveStreams <= keptStreams)
        return testing::AssertionSuccess();
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return testing::AssertionFailure()
           << control.liveObjects << " objects and " << control.liveStreams << " streams are left";
  }

  const Device device = take(PlatformManager::getDevice("faulty"));
  FaultControl &control = findFaultControl();
  Workload workload{device};
};

TEST_F(Faults, TheWorkloadPassesWithoutThem) {
  SE_EXPECT_OK(workload.runStreams());
  SE_EXPECT_OK(workload.runSource());
  EXPECT_TRUE(leavesNothing());
}

TEST_F(Faults, EachFailedCallOfThePluginIsReportedOrWorkedAround) {
  const std::set<std::string> ofSource{"getParameter", "getGlobal", "getFunction",
                                       "getFunctionParameter", "getIdentity"};
  const std::set<std::string> cached{"compile", "measure", "link"};
  for (const char *const *function = control.functions; *function; ++function) {
    const std::string name = *function;
    int reported = 0;
    long call = 1;
    for (;; ++call) {
      SCOPED_TRACE(name + ", call " + std::to_string(call));
      if (cached.contains(name))
        workload.changeSource();
      control.arm(*function, call);
      const bool compiles = ofSource.contains(name) || cached.contains(name);
      const Error error = compiles ? workload.runSource() : workload.runStreams();
      const bool fired = control.fired;
      control.arm(nullptr, 0);
      reported += static_cast<bool>(error);
      // A stream that the plugin cannot reset keeps the error that it had.
      if (error && !(name == "resetStream" && error.getMessage() == "planned")) {
        ASSERT_TRUE(failedWith(error, ErrorCode::Internal, {"injected"}));
      }
      ASSERT_TRUE(leavesNothing());
      if (!fired)
        break;
    }
    EXPECT_GT(call, 1) << "the workload never calls " << name;
    // The core builds a new graph instead.
    EXPECT_TRUE(reported > 0 || name == "updateGraph") << name << " failed unseen";
  }
  SE_EXPECT_OK(workload.runStreams());
}

TEST_F(Faults, EachFailedHostAllocationIsReportedOrWorkedAround) {
  // On the host itself, the core compiles and loads the source.
  Workload onHost{take(PlatformManager::getDevice("host"))};
  for (const auto &[work, run] : {std::pair{&workload, &Workload::runStreams},
                                  {&workload, &Workload::runSource},
                                  {&onHost, &Workload::runSource}}) {
    SE_ASSERT_OK((work->*run)());
    int reported = 0;
    for (long count = 1;; ++count) {
      failAllocation(count);
      const Error error = (work->*run)();
      const bool fired = stopFailingAllocations();
      SCOPED_TRACE("allocation " + std::to_string(count));
      reported += static_cast<bool>(error);
      if (error) {
        ASSERT_TRUE(failedWith(error, ErrorCode::OutOfMemory, {}));
      }
      ASSERT_TRUE(leavesNothing());
      if (!fired)
        break;
    }
    EXPECT_GT(reported, 20);
  }
}

} // namespace
} // namespace streamexecutor::test
