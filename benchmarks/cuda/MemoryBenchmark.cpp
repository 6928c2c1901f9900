// The pool and copies, against the driver's.
#include "Gpu.h"

#include <algorithm>
#include <cuda_runtime_api.h>
#include <numeric>

namespace streamexecutor::bench {
namespace {

using Word = std::uint32_t;
constexpr std::size_t mebibyte = std::size_t{1} << 20;

/// Allocates and frees 1 MiB at a time from the driver's pool, which keeps all that it has taken.
class DriverPool {
public:
  explicit DriverPool(CUstream stream) : stream_(stream) {
    cudaMemPool_t pool = nullptr;
    std::uint64_t unlimited = UINT64_MAX;
    if (!allocate_.bind(11020) || !free_.bind(11020) || cudaDeviceGetDefaultMemPool(&pool, 0) ||
        cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &unlimited))
      dieIfError(make_error("the driver has no memory pool"));
  }

  void withBlock(auto use) const {
    CUdeviceptr block = 0;
    dieIfError(allocate_(&block, mebibyte, stream_));
    use(reinterpret_cast<float *>(block));
    dieIfError(free_(block, stream_));
  }

private:
  CUstream stream_;
  cuda::DriverFunction<PFN_cuMemAllocAsync_v11020> allocate_{"cuMemAllocAsync"};
  cuda::DriverFunction<PFN_cuMemFreeAsync_v11020> free_{"cuMemFreeAsync"};
};

void compareAllocation(Comparison &c, const Gpu &gpu) {
  constexpr int rounds = 2000;
  const Lane lane(gpu);
  const DriverPool pool(lane.rawStream);
  c.setOperations(rounds);
  c.prepare([&] { lane.waitRaw(); });
  c.ours([&] {
    for (int i = 0; i < rounds; ++i)
      getOrDie(lane.stream.allocate<char>(mebibyte));
  });
  const auto raw = [&] {
    for (int i = 0; i < rounds; ++i)
      pool.withBlock([](float *) {});
  };
  c.baseline("cuMemAllocAsync", raw, speedAtLeast(10));
  c.run();
}

/// The kernel adds x to a temporary. A last launch, into y, shows that the stream ran.
void compareTemporaries(Comparison &c, const Gpu &gpu) {
  constexpr int rounds = 500;
  Lane lane(gpu);
  const DriverPool pool(lane.rawStream);
  lane.expect(c, 1);
  c.setOperations(rounds);
  c.ours([&] {
    for (int i = 0; i < rounds; ++i) {
      const Floats temporary = getOrDie(lane.stream.allocate<float>(mebibyte / sizeof(float)));
      lane.stream.thenLaunch(Lane::width, 1, gpu.step.ours, 1.0f, lane.x, temporary, Lane::width);
    }
    lane.launch(lane.stream, gpu.step.ours, 1);
    lane.wait();
  });
  const auto raw = [&] {
    float *const y = lane.rawY;
    for (int i = 0; i < rounds; ++i)
      pool.withBlock([&](float *temporary) {
        lane.rawY = temporary;
        lane.launchRaw(gpu.step.raw, 1);
      });
    lane.rawY = y;
    lane.launchRaw(gpu.step.raw, 1);
    lane.waitRaw();
  };
  c.baseline("driver", raw, speedAtLeast(1));
  c.run();
}

enum class CopyKind { Pinned, Pageable, Synchronous };

struct CopyCase {
  CopyKind kind;
  bool toDevice;
  std::size_t bytes;

  Target getTarget() const {
    if (kind == CopyKind::Pinned)
      return speedAtLeast(0.98);
    if (bytes == 256 * mebibyte)
      return speedAtLeast(toDevice ? 4 : 3);
    return timeAtMost(1.05);
  }
};

/// On both sides a copy has landed before the next one starts.
void compareCopies(Comparison &c, const Gpu &gpu, const CopyCase &test) {
  const Device &device = gpu.device;
  const std::size_t count = test.bytes / sizeof(Word);
  const int rounds = test.bytes < mebibyte ? 20 : 1;
  Lane lane(gpu);
  std::vector<Word> expected(count);
  std::iota(expected.begin(), expected.end(), 1);
  std::vector<Word> host = expected;
  const auto memory = getOrDie(device.allocateDeviceMemory<Word>(count));
  Word *const address = getOrDie(memory.getDevicePointer());
  RegisteredHostMemory<Word> pinned;
  if (test.kind == CopyKind::Pinned)
    pinned = getOrDie(device.registerHostMemory(host));
  dieIfError(device.synchronousCopyH2D(expected, memory));

  // The check spoils the destination again, so each side has to fill it.
  c.check([&] {
    if (test.toDevice)
      cudaMemcpy(host.data(), address, test.bytes, cudaMemcpyDeviceToHost);
    const bool isRight = host == expected;
    if (test.toDevice)
      dieIfError(lane.stream.thenFill(memory, 0).blockHostUntilDone());
    else
      std::ranges::fill(host, 0);
    return isRight;
  });
  const auto queue = [&](auto &range) {
    return (test.toDevice ? lane.stream.thenCopyH2D(range, memory)
                          : lane.stream.thenCopyD2H(memory, range))
        .blockHostUntilDone();
  };
  const auto ours = [&] {
    if (test.kind == CopyKind::Synchronous)
      return test.toDevice ? device.synchronousCopyH2D(host, memory)
                           : device.synchronousCopyD2H(memory, host);
    return test.kind == CopyKind::Pinned ? queue(pinned) : queue(host);
  };
  const auto raw = [&] {
    const auto onDevice = reinterpret_cast<CUdeviceptr>(address);
    if (test.kind != CopyKind::Synchronous) {
      dieIfError(test.toDevice
                     ? cu.MemcpyHtoDAsync(onDevice, host.data(), test.bytes, lane.rawStream)
                     : cu.MemcpyDtoHAsync(host.data(), onDevice, test.bytes, lane.rawStream));
      lane.waitRaw();
    } else if (test.toDevice) {
      cudaMemcpy(address, host.data(), test.bytes, cudaMemcpyHostToDevice);
      cudaStreamSynchronize(nullptr);
    } else {
      cudaMemcpy(host.data(), address, test.bytes, cudaMemcpyDeviceToHost);
    }
    return Error::success();
  };
  const auto repeated = [&](auto copy) {
    return [=] {
      for (int i = 0; i < rounds; ++i)
        dieIfError(copy());
    };
  };
  c.setOperations(rounds);
  c.setBytes(static_cast<double>(test.bytes));
  c.ours(repeated(ours));
  c.baseline(test.kind == CopyKind::Synchronous ? "cudaMemcpy" : "cuMemcpyAsync", repeated(raw),
             test.getTarget());
  c.run();
}

void addCopies(const char *name, CopyKind kind, std::initializer_list<std::size_t> sizes) {
  for (const bool toDevice : {true, false})
    for (const std::size_t bytes : sizes)
      addOnGpu(fmt::format("copy/{}/{}/{}", name, toDevice ? "h2d" : "d2h", bytes),
               [=](auto &c, auto &gpu) {
                 compareCopies(c, gpu, {kind, toDevice, bytes});
               });
}

[[maybe_unused]] const bool added = [] {
  const std::initializer_list<std::size_t> sweep{
      4, 1024, 16384, 65536, 262144, mebibyte, 4 * mebibyte, 16 * mebibyte, 256 * mebibyte};
  addCopies("pinned", CopyKind::Pinned, {mebibyte, 64 * mebibyte});
  addCopies("pageable", CopyKind::Pageable, sweep);
  addCopies("synchronous", CopyKind::Synchronous, sweep);
  addOnGpu("pool/allocate-free", compareAllocation);
  return addOnGpu("pool/allocate-launch-free", compareTemporaries);
}();

} // namespace
} // namespace streamexecutor::bench
