#include "HostTest.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <numeric>
#include <stdexcept>
#include <thread>

namespace streamexecutor::test {
namespace {

using namespace std::chrono_literals;

SE_HOST_SUITE(HostKernels);
SE_HOST_SUITE(HostBarriers);

/// Gives up after a minute, so that a fault is a failure and not a hang.
template <typename Condition> bool waitUntil(Condition condition) {
  const auto deadline = std::chrono::steady_clock::now() + 60s;
  while (!condition() && std::chrono::steady_clock::now() < deadline)
    std::this_thread::yield();
  return condition();
}

void addOne(const HostThread &thread, int *values) { ++values[thread.globalX()]; }

TEST_P(HostKernels, MayBeFunctionsOrGenericLambdasWithReferenceParameters) {
  struct alignas(64) Wide {
    int values[20];
  };
  auto memory = upload(std::vector{1, 2});
  const auto add = createKernel<Memory<int>, Wide>([](const auto &t, void *out, const Wide &wide) {
    static_cast<int *>(out)[t.globalX()] += wide.values[19];
  });
  Wide wide{};
  wide.values[19] = 10;
  stream.thenLaunch(2, 1, createKernel<Memory<int>>(addOne), memory);
  stream.thenLaunch(1, 2, add, memory, wide);
  EXPECT_EQ(download(memory), (std::vector{12, 13}));
}

TEST_P(HostKernels, RunEveryThreadWhateverTheirLastIntegerIs) {
  const auto mark = createKernel<Memory<int>, int>([](const HostThread &t, int *out, int n) {
    out[t.globalX()] = static_cast<int>(t.globalX()) < n ? 1 : 2;
  });
  auto memory = allocate<int>(96);
  for (const int n : {-1, 0, 31, 32, 33, 96, 1000}) {
    std::vector expected(96, 2);
    std::fill_n(expected.begin(), std::clamp(n, 0, 96), 1);
    stream.thenFill(memory, 0).thenLaunch(32, 3, mark, memory, n);
    EXPECT_EQ(download(memory), expected) << n;
  }
}

TEST_P(HostKernels, RunBlocksAtTheSameTime) {
  if (info().computeUnits < 2)
    GTEST_SKIP() << "there is one core";
  std::atomic<int> arrived = 0, met = 0;
  stream.thenLaunch(1, 2, createKernel<>([&](const HostThread &) {
                      ++arrived;
                      met += waitUntil([&] { return arrived == 2; });
                    }));
  SE_ASSERT_OK(stream.blockHostUntilDone());
  EXPECT_EQ(met, 2);
}

TEST_P(HostKernels, ThatWereCheapUseAllCoresOnceTheyTurnSlow) {
  if (info().computeUnits < 2)
    GTEST_SKIP() << "there is one core";
  std::atomic<int> arrived = 0, met = 0;
  const auto kernel = createKernel<bool>([&](const HostThread &t, bool slow) {
    if (slow && t.blockIdx.x == 0) {
      std::this_thread::sleep_for(30ms);
    } else if (slow) {
      ++arrived;
      met += waitUntil([&] { return arrived == 2; });
    }
  });
  for (int i = 0; i < 100; ++i)
    stream.thenLaunch(1, 300, kernel, false);
  SE_ASSERT_OK(stream.thenLaunch(1, 3, kernel, true).blockHostUntilDone());
  EXPECT_EQ(met, 2);
}

TEST_P(HostKernels, NameTheThreadThatThrows) {
  stream.thenLaunch({4, 3}, {5, 6}, createKernel<>([](const HostThread &t) {
                      if (t.globalX() == 9 && t.globalY() == 14)
                        throw std::runtime_error("no good");
                    }));
  SE_EXPECT_ERROR(stream.reset(), DeviceFault, "'tested'", "block (2, 4, 0), thread (1, 2, 0)",
                  "no good");
  stream.thenLaunch(1, 1, createKernel<>([](const HostThread &) { throw 7; }));
  SE_EXPECT_ERROR(stream.reset(), DeviceFault, "not a std::exception");
}

TEST_P(HostKernels, AllRunInOrderWhenTheQueueFillsUp) {
  struct Large {
    int values[8000];
  };
  // The queue holds 512 of these, and the first waits until it is nearly full.
  constexpr int count = 2000;
  std::atomic<int> queued = 0;
  std::vector<int> seen;
  const auto kernel = createKernel<Large>([&](const HostThread &, const Large &large) {
    waitUntil([&] { return queued >= 500; });
    seen.push_back(large.values[7999]);
  });
  for (Large large{}; queued < count; ++queued) {
    large.values[7999] = queued;
    stream.thenLaunch(1, 1, kernel, large);
  }
  SE_ASSERT_OK(stream.blockHostUntilDone());
  std::vector<int> expected(count);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(seen, expected);
}

TEST_P(HostKernels, SeeLargeFillsWhole) {
  constexpr std::size_t count = (std::size_t{1} << 19) + 3;
  auto memory = allocate<int>(count + 2);
  stream.thenFill(memory, -1).thenFill(memory.asSlice().slice(1, count), 0x01020304);
  std::vector expected(count + 2, 0x01020304);
  expected.front() = expected.back() = -1;
  EXPECT_TRUE(download(memory) == expected);
}

TEST_P(HostBarriers, OrderSharedMemoryInBlocksOfEveryShape) {
  using Shared = SharedDeviceMemory<int>;
  const auto reverse = createKernel<Shared, Memory<int>, Shared>([](const HostThread &t, int *first,
                                                                    int *out, int *second) {
    const auto size = t.blockDim.x * t.blockDim.y * t.blockDim.z;
    const auto own = (t.threadIdx.z * t.blockDim.y + t.threadIdx.y) * t.blockDim.x + t.threadIdx.x;
    first[own] = static_cast<int>(t.blockIdx.x * size + own);
    t.barrier();
    second[own] = first[size - 1 - own];
    t.barrier();
    out[t.blockIdx.x * size + own] = second[own] + first[own];
  });
  for (const BlockDimensions block : {BlockDimensions{1}, {33}, {5, 4, 3}, {1024}}) {
    const int size = static_cast<int>(block.X * block.Y * block.Z);
    auto memory = allocate<int>(3 * size);
    const Shared shared = Shared::makeFromElementCount(size);
    stream.thenLaunch(block, 3, reverse, shared, memory, shared);
    std::vector<int> expected;
    for (int index = 0; index < 3; ++index)
      expected.insert(expected.end(), size, 2 * index * size + size - 1);
    EXPECT_EQ(download(memory), expected);
  }
}

TEST_P(HostBarriers, DoNotWaitForThreadsThatHaveReturned) {
  auto memory = upload(std::vector(8, 0));
  stream.thenLaunch(8, 1, createKernel<Memory<int>>([](const HostThread &t, int *turns) {
                      for (std::size_t turn = 0; turn < t.threadIdx.x * 3 % 8; ++turn) {
                        t.barrier();
                        ++turns[t.threadIdx.x];
                      }
                    }),
                    memory);
  EXPECT_EQ(download(memory), (std::vector{0, 3, 6, 1, 4, 7, 2, 5}));
}

TEST_P(HostBarriers, OnDifferentLinesAreAnError) {
  stream.thenLaunch(8, 4, createKernel<>([](const HostThread &t) {
                      if (t.blockIdx.x == 2 && t.threadIdx.x >= 5)
                        t.barrier();
                      t.barrier();
                    }));
  SE_EXPECT_ERROR(stream.reset(), DeviceFault, "can never complete", "block (2, 0, 0)",
                  "thread (0, 0, 0)", "thread (5, 0, 0)");
}

TEST_P(HostBarriers, UnwindTheOtherThreadsWhenOneThrows) {
  const auto witness = std::make_shared<int>();
  std::atomic<int> passed = 0;
  const auto kernel = createKernel<int, int>([&](const HostThread &t, int thrower, int when) {
    const std::shared_ptr<int> held = witness; // NOLINT(*-unnecessary-copy-initialization)
    for (int turn = 0; turn < 2; ++turn) {
      if (turn == when && static_cast<int>(t.threadIdx.x) == thrower)
        throw std::runtime_error("no good");
      t.barrier();
    }
    ++passed;
  });
  for (const int thrower : {0, 7, 15})
    for (const int when : {0, 1}) {
      SE_EXPECT_ERROR(stream.thenLaunch(16, 1, kernel, thrower, when).reset(), DeviceFault,
                      "thread (" + std::to_string(thrower) + ",", "no good");
      EXPECT_EQ(witness.use_count(), 1);
    }
  EXPECT_EQ(passed, 0);
  SE_EXPECT_OK(stream.thenLaunch(16, 1, kernel, -1, 0).blockHostUntilDone());
  EXPECT_EQ(passed, 16);
}

TEST_P(HostBarriers, LetNoThreadPassOnceTheBlockHasFailed) {
  std::atomic<int> passed = 0, stopped = 0;
  const auto kernel = createKernel<>([&](const HostThread &t) {
    t.barrier();
    if (t.threadIdx.x == 31)
      throw std::runtime_error("no good");
    for (int turn = 0; turn < 2; ++turn) {
      try {
        t.barrier();
        ++passed;
      } catch (...) {
        ++stopped;
      }
    }
  });
  SE_EXPECT_ERROR(stream.thenLaunch(32, 1, kernel).reset(), DeviceFault, "no good");
  EXPECT_EQ(passed, 0);
  EXPECT_EQ(stopped, 2 * 31);
}

TEST_P(HostBarriers, RunOnManyStreamsAtOnce) {
  const auto count = createKernel<Memory<int>>([](const HostThread &t, int *out) {
    t.barrier();
    ++out[t.blockIdx.x];
  });
  std::vector<std::pair<Stream, Memory<int>>> jobs;
  for (int job = 1; job <= 8; ++job) {
    auto &[own, memory] = jobs.emplace_back(take(device.createStream()), upload(std::vector(4, 0)));
    own.thenLaunch(8 * job, 4, count, memory);
  }
  for (int job = 1; job <= 8; ++job)
    EXPECT_EQ(download(jobs[job - 1].second), std::vector(4, 8 * job));
}

TEST(HostBarriersWithoutAScheduler, AreUnsupported) {
  const detail::HostCode code = detail::makeHostKernel([](const HostThread &t) { t.barrier(); });
  std::string message(200, '\0');
  const SeHostCall call{SE_HOST_CALL_SIZE, 0, nullptr, nullptr,        nullptr,        {2, 1, 1},
                        {1, 1, 1},         0, 1,       message.data(), message.size(), nullptr};
  EXPECT_EQ(code.invoke(code.context.get(), &call), SE_UNSUPPORTED);
  EXPECT_NE(message.find("barrier"), std::string::npos);
}

} // namespace
} // namespace streamexecutor::test
