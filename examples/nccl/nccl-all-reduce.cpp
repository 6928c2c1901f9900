// An NCCL all-reduce over every GPU of this machine, between our own work on each GPU's stream.
#include <streamexecutor/StreamExecutor.h>
#include <streamexecutor/interop/CUDA.h>

#include <nccl.h>

#include <cstdio>
#include <vector>

namespace se = streamexecutor;
namespace cuda = se::interop::cuda;

struct Gpu {
  se::Stream stream;
  se::GlobalDeviceMemory<float> values;
  se::GlobalDeviceMemory<float> sums;
};

void check(ncclResult_t result) {
  if (result != ncclSuccess)
    dieIfError(se::make_error(ncclGetErrorString(result)));
}

int main() {
  constexpr std::size_t n = 1 << 20;
  const se::Platform *platform = getOrDie(se::PlatformManager::getPlatformByName("cuda"));
  const int count = static_cast<int>(platform->getDeviceCount());
  std::vector<Gpu> gpus;
  std::vector<int> ordinals;
  for (int i = 0; i < count; ++i) {
    const se::Device device = getOrDie(platform->getDevice(i));
    ordinals.push_back(getOrDie(cuda::getOrdinal(device)));
    gpus.push_back({getOrDie(device.createStream()),
                    getOrDie(device.allocateDeviceMemory<float>(n)),
                    getOrDie(device.allocateDeviceMemory<float>(n))});
  }
  std::vector<ncclComm_t> communicators(count);
  check(ncclCommInitAll(communicators.data(), count, ordinals.data()));

  for (int i = 0; i < count; ++i)
    gpus[i].stream.thenFill(gpus[i].values, static_cast<float>(i + 1)).thenFill(gpus[i].sums, 0);
  check(ncclGroupStart());
  for (int i = 0; i < count; ++i)
    check(ncclAllReduce(getOrDie(cuda::getPointer(gpus[i].values)),
                        getOrDie(cuda::getPointer(gpus[i].sums)), n, ncclFloat, ncclSum,
                        communicators[i], getOrDie(cuda::getStream(gpus[i].stream))));
  check(ncclGroupEnd());

  const int expected = count * (count + 1) / 2;
  bool right = true;
  for (Gpu &gpu : gpus) {
    std::vector<float> sums(n);
    dieIfError(gpu.stream.thenCopyD2H(gpu.sums, sums).blockHostUntilDone());
    right = right && sums == std::vector<float>(n, static_cast<float>(expected));
  }
  for (ncclComm_t communicator : communicators)
    check(ncclCommDestroy(communicator));
  std::printf("all-reduce over %d GPU(s): %s\n", count, right ? "right" : "WRONG");
  return right ? 0 : 1;
}
