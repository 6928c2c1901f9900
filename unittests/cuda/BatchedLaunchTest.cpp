// Batching on a real GPU. unittests/cuda/batching has the logic; these check what only a driver can
// show: that patched chains run the right code, with the bits that direct launches give.
#include "GpuTest.h"

#include <streamexecutor/Array.h>

#include <atomic>
#include <random>

namespace streamexecutor::test {
namespace {

using Words = GlobalDeviceMemory<unsigned>;
using Mix = Kernel<Words, unsigned>;
constexpr unsigned count = 1024;

// No two of these commute, and none forgets what came before.
constexpr const char *source = R"(
  #include <cooperative_groups.h>
  #define EACH unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  struct Table { unsigned words[250]; };
  __global__ void scale(unsigned *x, unsigned v) { EACH x[i] = x[i] * 3 + v; }
  __global__ void rotate(unsigned *x, unsigned v) { EACH x[i] = (x[i] << 5 | x[i] >> 27) ^ v; }
  __global__ void stack(unsigned *x, unsigned v) {
    EACH volatile unsigned local[300];
    for (int j = 0; j < 300; j += 30) local[j] = x[i] + j;
    x[i] = local[v % 10 * 30] * 5;
  }
  __global__ void dependent(unsigned *x, unsigned v) {
    cudaTriggerProgrammaticLaunchCompletion();
    cudaGridDependencySynchronize();
    EACH x[i] = x[i] * 7 - v;
  }
  __global__ void cooperative(unsigned *x, unsigned v) {
    EACH unsigned next = x[(i + 300) % (gridDim.x * blockDim.x)];
    cooperative_groups::this_grid().sync();
    x[i] = next + v;
  }
  __global__ void reverse(unsigned *x, unsigned at) {
    extern __shared__ unsigned tile[];
    EACH tile[at + threadIdx.x] = x[i];
    __syncthreads();
    x[i] = tile[at + blockDim.x - 1 - threadIdx.x] + i;
  }
  __global__ void lookUp(char shift, Table table, unsigned *x) {
    EACH x[i] += table.words[i % 250] << shift;
  }
  __constant__ unsigned step[1];
  __global__ void addStep(unsigned *x) { *x = *x * 3 + step[0]; }
  __global__ void signal(unsigned long long address, unsigned v) { *(volatile unsigned *)address = v; }
  __global__ void await(unsigned long long address) {
    for (long long start = clock64(); !*(volatile unsigned *)address;)
      if (clock64() - start > 40000000000) { ((volatile unsigned *)address)[1] = 1; break; }
  })";

class CudaBatching : public GpuTest {
protected:
  void SetUp() override {
    GpuTest::SetUp();
    if (IsSkipped())
      return;
    module = take(device.compile(Source::cuda(source)));
    scale = get<Mix>("scale");
    stream = take(device.createStream({.batching = Batching::On}));
  }
  template <typename KernelT> KernelT get(const char *name) const {
    return take(module.getKernel<KernelT>(name));
  }

  /// Runs `work` with batching on and off, from the same words.
  void expectSameBits(const std::function<void(Stream &, const Words &)> &work) {
    std::vector<std::vector<unsigned>> results;
    for (const Batching batching : {Batching::On, Batching::Off}) {
      Stream on = take(device.createStream({.batching = batching}));
      const Words x = take(device.allocateDeviceMemory<unsigned>(2 * count));
      work(on.thenFill(x, 1), x);
      SE_ASSERT_OK(on.thenCopyD2H(x, results.emplace_back(2 * count)).blockHostUntilDone());
    }
    EXPECT_TRUE(results[0] == results[1]);
    EXPECT_NE(results[0][0], 1U);
  }

  static std::uintptr_t addressOf(const RegisteredHostMemory<unsigned> &memory) {
    return reinterpret_cast<std::uintptr_t>(memory.getPointer());
  }

  Module module;
  Mix scale;
};

TEST_F(CudaBatching, RandomLoopsOfEveryKindOfWorkGiveTheSameBits) {
  const auto withIfAble = [&](const Mix &kernel, const LaunchOptions &options) {
    const Expected<Mix> with = kernel.withOptions(options);
    return with ? *with : scale;
  };
  const std::array kernels{scale,
                           get<Mix>("rotate"),
                           get<Mix>("stack"),
                           withIfAble(get<Mix>("dependent"), {.programmaticDependent = true}),
                           withIfAble(get<Mix>("cooperative"), {.cooperative = true}),
                           withIfAble(scale, {.cluster = GridDimensions{2}})};
  using Shared = SharedDeviceMemory<unsigned>;
  const auto reverse = get<Kernel<Words, unsigned, Shared>>("reverse");
  const auto lookUp = get<Kernel<char, std::array<unsigned, 250>, Words>>("lookUp");
  const auto mostShared = static_cast<unsigned>(device.getInfo().maxSharedBytes / 4);

  const auto queue = [&](Stream &s, const Words &x, unsigned choice, unsigned value) {
    const auto half = x.asSlice().slice(choice / 64 % 2 * count, count);
    const unsigned threads = 64U << choice / 128 % 3, kind = choice % 64;
    if (kind < 50) {
      s.thenLaunch(threads, count / threads, kernels[kind < 48 ? kind % 4 : kind - 44], half,
                   value);
    } else if (kind < 54) {
      const unsigned words = kind == 50 ? mostShared : threads + value % 64;
      s.thenLaunch(threads, count / threads, reverse, half, words - threads,
                   Shared::makeFromElementCount(words));
    } else if (kind < 58) {
      std::array<unsigned, 250> table{};
      table[value % 250] = value;
      s.thenLaunch(threads, count / threads, lookUp, static_cast<char>(value % 5), table, half);
    } else if (kind < 61) {
      // Only a few words are overwritten, so that the others keep their history.
      s.thenCopyD2D(half.slice(100 + value % 300, 9), half.slice(1 + value % 7, 9));
    } else if (kind < 63) {
      s.thenFill(half.slice(1 + value % 9, 5), value);
    } else {
      require(value % 2 ? s.blockHostUntilDone() : s.query().takeError());
    }
  };
  for (unsigned seed = 1; seed <= 12; ++seed)
    expectSameBits([&](Stream &s, const Words &x) {
      std::mt19937 random(seed);
      // Odd seeds leave out the work that ends a batch, and every third seed has no loop.
      std::vector<unsigned> loop(seed % 3 ? 1 + random() % 120 : 4000);
      for (unsigned &choice : loop)
        do
          choice = random();
        while (seed % 2 && (choice % 64 == 48 || choice % 64 == 49 || choice % 64 == 63));
      for (unsigned i = 0; i < 4000; ++i)
        queue(s, x, loop[i % loop.size()], seed % 4 ? i : loop[i % loop.size()] >> 8);
    });
}

TEST_F(CudaBatching, ArrayStatementsAndReductionsGiveTheSameBits) {
  expectSameBits([](Stream &s, const Words &words) {
    const auto x = take(DeviceArray<unsigned>::zeros(s, words.getElementCount()));
    DeviceArray<unsigned> y = x + 2U;
    for (unsigned i = 0; i < 1000; ++i) {
      y = y * 3U + x + 1U;
      x += y * i;
      if (i % 100 == 99)
        x += take(sum(y));
    }
    s.thenCopyD2D(x.asSlice(), words);
  });
}

TEST_F(CudaBatching, EachKernelSeesTheConstantThatWasWrittenJustBeforeIt) {
  const auto addStep = get<Kernel<Words>>("addStep");
  const auto step = take(module.getGlobal<unsigned>("step"));
  expectSameBits([&](Stream &s, const Words &x) {
    for (unsigned i = 0; i < 1000; ++i) {
      s.thenFill(step, i).thenLaunch(1, 1, addStep, x).thenLaunch(1, 1, addStep, x);
      s.thenCopyD2D(x.asSlice().slice(0, 1), step).thenLaunch(1, 1, addStep, x);
    }
  });
}

TEST_F(CudaBatching, ChainsThatAreStillQueuedKeepTheirArguments) {
  const auto await = get<Kernel<unsigned long long>>("await");
  const auto flags = take(device.allocateHostMemory<unsigned>(2));
  const Words x = take(device.allocateDeviceMemory<unsigned>(1));
  flags.getPointer()[0] = flags.getPointer()[1] = 0;
  stream.thenFill(x, 1).thenLaunch(1, 1, await, addressOf(flags));
  unsigned expected = 1;
  for (unsigned i = 0; i < 900; ++i) { // Fewer than fill the driver's queue, even unbatched.
    stream.thenLaunch(1, 1, scale, x, i);
    expected = expected * 3 + i;
  }
  SE_ASSERT_OK(stream.flush());
  std::atomic_ref(flags.getPointer()[0]) = 1;
  EXPECT_EQ(read(x)[0], expected);
  EXPECT_EQ(flags.getPointer()[1], 0U) << "a launch waited for the running kernel";
}

TEST_F(CudaBatching, BuildingEveryChainThatFitsDoesNotWaitForARunningKernel) {
  const auto await = get<Kernel<unsigned long long>>("await");
  const auto flags = take(device.allocateHostMemory<unsigned>(2));
  const Words x = take(device.allocateDeviceMemory<unsigned>(1));
  // The waiting kernel's stream shares a hardware queue with some of these, so none is waited for.
  std::vector<Stream> streams;
  while (streams.size() < 70)
    streams.push_back(take(device.createStream({.batching = Batching::On})));
  flags.getPointer()[0] = flags.getPointer()[1] = 0;
  stream.thenLaunch(1, 1, await, addressOf(flags));
  for (Stream &each : streams)
    for (unsigned i = 0; i < 100; ++i) {
      each.thenLaunch(1, 1, scale, x, i);
      if (i % 20 == 19)
        require(each.flush());
    }
  std::atomic_ref(flags.getPointer()[0]) = 1;
  SE_ASSERT_OK(stream.blockHostUntilDone());
  EXPECT_EQ(flags.getPointer()[1], 0U);
  for (const Stream &each : streams)
    SE_EXPECT_OK(each.blockHostUntilDone());
}

TEST_F(CudaBatching, HeldLaunchesRunThoughTheProgramNeverCallsAgain) {
  const auto signal = get<Kernel<unsigned long long, unsigned>>("signal");
  const auto latest = take(device.allocateHostMemory<unsigned>(1));
  *latest.getPointer() = 0;
  for (unsigned round = 1, number = 0; round <= 200; ++round) {
    for (unsigned i = 0; i < round; ++i)
      stream.thenLaunch(1, 1, signal, addressOf(latest), ++number);
    const auto limit = std::chrono::steady_clock::now() + std::chrono::seconds(30);
    while (std::atomic_ref(*latest.getPointer()) != number)
      ASSERT_LT(std::chrono::steady_clock::now(), limit) << "launch " << number << " never ran";
  }
}

TEST_F(CudaBatching, AfterFlushTheDriversOwnWaitCoversEveryLaunch) {
  const auto signal = get<Kernel<unsigned long long, unsigned>>("signal");
  const auto latest = take(device.allocateHostMemory<unsigned>(1));
  CUcontext context = nullptr;
  require(cu.DevicePrimaryCtxRetain(&context, 0));
  const auto synchronize =
      reinterpret_cast<CUresult (*)()>(cuda::findDriverFunction("cuCtxSynchronize", 2000));
  const cuda::ContextScope scope(context);
  for (unsigned round = 1, number = 0; round <= 100; ++round) {
    for (unsigned i = 0; i < round; ++i)
      stream.thenLaunch(1, 1, signal, addressOf(latest), ++number);
    SE_ASSERT_OK(stream.flush());
    ASSERT_EQ(synchronize(), CUDA_SUCCESS);
    ASSERT_EQ(*latest.getPointer(), number);
  }
}

TEST_F(CudaBatching, AKernelThatReplacesADroppedOneRunsItsOwnCode) {
  const Words x = take(device.allocateDeviceMemory<unsigned>(1));
  unsigned expected = 1;
  stream.thenFill(x, 1);
  for (unsigned factor = 3; factor < 15; factor += 2) {
    const std::string text =
        fmt::format("__global__ void k(unsigned *x, unsigned v) {{ *x = *x * {} + v; }}", factor);
    Mix kernel = compile<Mix>("k", text.c_str());
    for (int i = 0; i < 3000; ++i) {
      stream.thenLaunch(1, 1, kernel, x, 1);
      expected = expected * factor + 1;
    }
    kernel = {};
    ASSERT_EQ(read(x)[0], expected);
    SE_ASSERT_OK(device.trimMemory());
  }
}

} // namespace
} // namespace streamexecutor::test
