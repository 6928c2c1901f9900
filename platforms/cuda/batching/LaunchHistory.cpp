#include "cuda/batching/LaunchHistory.h"

#include "cuda/runtime/Launch.h"

#include <algorithm>
#include <cstring>

namespace streamexecutor::cuda {
namespace {

/// A burst starts with one direct launch and three short batches, so that the GPU has work while
/// the first long batch is gathered and patched.
constexpr std::array<std::uint64_t, 3> shortBatchEnds{1 + 4, 1 + 4 + 16, 1 + 4 + 16 + 64};

constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t value) {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15;
  return hash ^ (hash >> 32);
}

/// The start of a large struct stands for all of it.
std::uint64_t getFirstBytes(const void *value, std::size_t bytes) {
  std::uint64_t word = 0;
  if (bytes >= 8)
    std::memcpy(&word, value, 8);
  else if (bytes >= 4)
    std::memcpy(&word, value, 4);
  else
    std::memcpy(&word, value, 1);
  return word;
}

} // namespace

void LaunchHistory::add(const SeLaunch &launch) {
  const std::uint64_t kernel = mix(reinterpret_cast<std::uintptr_t>(launch.kernel), launch.flags);
  std::uint64_t memory = kernel;
  std::uint64_t values = launch.grid[0];
  for (std::uint32_t i = 0; i < launch.argumentCount; ++i) {
    if (launch.kinds[i] == SE_ARGUMENT_MEMORY)
      memory = mix(memory, getMemoryArgument(launch, i));
    else if (launch.kinds[i] == SE_ARGUMENT_VALUE)
      values = mix(values, getFirstBytes(launch.addresses[i], launch.sizes[i]));
  }
  const std::size_t at = count_++ % capacity;
  kernels_[at] = static_cast<std::uint16_t>(kernel);
  kernelsAndMemory_[at] = static_cast<std::uint16_t>(memory);
  wholeLaunches_[at] = static_cast<std::uint16_t>(mix(memory, values));
}

BatchKeys LaunchHistory::getKeys(std::size_t count) const {
  BatchKeys keys{1, 2}; // They start apart, so that kernels with no memory do not make them equal.
  for (std::size_t age = 0; age < count; ++age) {
    keys.kernels = mix(keys.kernels, getRecent(kernels_, age));
    keys.kernelsAndMemory = mix(keys.kernelsAndMemory, getRecent(kernelsAndMemory_, age));
  }
  return keys;
}

/// The period of the longest run, up to the latest launch, that goes round at least twice. Zero if
/// that run is too short to trust. This is the prefix function of Knuth, Morris and Pratt, over the
/// launches from newest to oldest.
std::size_t LaunchHistory::findLoopLength(const Hashes &hashes) const {
  const std::size_t known = countKnown();
  const std::size_t shortestRun = std::min<std::size_t>(known * 3 / 4, 256);
  std::array<std::uint16_t, capacity> borders;
  borders[0] = 0;
  std::size_t loopLength = 0;
  for (std::size_t age = 1, border = 0; age < known; ++age) {
    const std::uint16_t hash = getRecent(hashes, age);
    while (border > 0 && hash != getRecent(hashes, border))
      border = borders[border - 1];
    if (hash == getRecent(hashes, border))
      ++border;
    borders[age] = static_cast<std::uint16_t>(border);
    const std::size_t run = age + 1;
    if (run >= shortestRun && 2 * border >= run)
      loopLength = run - border;
  }
  // A loop that is broken now and then, as by an outer one, keeps its batches and so its chains.
  const bool explainsAll = loopLength != 0 && loopLength == known - borders[known - 1];
  return !explainsAll && isMostlyInLoop(hashes) ? loopLength_ : loopLength;
}

bool LaunchHistory::isMostlyInLoop(const Hashes &hashes) const {
  if (!hasLoop())
    return false;
  const std::size_t pairs = countKnown() - loopLength_;
  std::size_t repeats = 0;
  for (std::size_t age = 0; age < pairs; ++age)
    repeats += getRecent(hashes, age) == getRecent(hashes, age + loopLength_) ? 1 : 0;
  return 10 * repeats >= 9 * pairs;
}

void LaunchHistory::lookForLoop() {
  nextLook_ = count_ + countKnown();
  // The more of each launch that repeats, the less there is to patch.
  for (const Hashes *hashes : {&wholeLaunches_, &kernelsAndMemory_, &kernels_}) {
    if (const std::size_t length = findLoopLength(*hashes)) {
      loopLength_ = length;
      loopRepeatsValues_ = hashes == &wholeLaunches_;
      return;
    }
  }
  loopLength_ = 0;
  loopRepeatsValues_ = false;
}

std::uint64_t LaunchHistory::findBatchEnd(std::uint64_t position) {
  // The search takes some microseconds, which the GPU has no work to cover at first.
  if (count_ >= nextLook_ && position >= shortBatchEnds[1])
    lookForLoop();
  // If there is patching to do, the third would take longer to prepare than the second to run.
  if (constexpr std::uint64_t half = (shortBatchEnds[1] + shortBatchEnds[2]) / 2;
      !loopRepeatsValues_ && position >= shortBatchEnds[1] && position < half)
    return half;
  for (const std::uint64_t end : shortBatchEnds)
    if (position < end)
      return end;

  // A cycle is a whole number of loops, cut into one or more batches. The ends are counted from the
  // start of the burst, so that they stay in place after a batch has left early.
  const std::uint64_t loop = std::max<std::uint64_t>(loopLength_, 1);
  const std::uint64_t wanted = hasLoop() ? batchWithLoop : batchWithoutLoop;
  const std::uint64_t cycle = loop * std::max<std::uint64_t>((wanted + loop / 2) / loop, 1);
  const std::uint64_t batches = (cycle + longestBatch - 1) / longestBatch;
  const std::uint64_t offset = (position - shortBatchEnds.back()) % cycle;
  std::uint64_t batch = 1;
  while (batch * cycle / batches <= offset)
    ++batch;
  return position - offset + batch * cycle / batches;
}

} // namespace streamexecutor::cuda
