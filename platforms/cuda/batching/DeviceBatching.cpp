#include "cuda/batching/DeviceBatching.h"

#include "cuda/batching/Batcher.h"
#include "cuda/batching/BatcherRegistry.h"

namespace streamexecutor::cuda {
namespace {

using namespace std::chrono_literals;

// The values of Kernel::acceptedBlock that are no block's shape.
constexpr std::uint64_t noBlock = 0;
constexpr std::uint64_t anyBlock = ~std::uint64_t{0};

std::uint64_t packBlock(const SeLaunch &launch) {
  return std::uint64_t{launch.block[0]} << 40 | std::uint64_t{launch.block[1]} << 20 |
         launch.block[2];
}

/// A node's launch attributes cannot be patched. A dependent launch needs none, only an edge.
bool needsAttributes(const SeLaunch &launch) {
  return (launch.flags & ~SE_LAUNCH_DEPENDENT) != 0 || launch.cluster[0] != 0;
}

/// As with __cluster_dims__.
bool hasClusterInCode(const Kernel &kernel) {
  for (const CUfunction_attribute attribute :
       {CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH, CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET}) {
    int value = 0;
    if (cu.FuncGetAttribute.raw(&value, attribute, kernel.handle) == CUDA_SUCCESS && value != 0)
      return true;
  }
  return false;
}

} // namespace

DeviceBatching::DeviceBatching(CUcontext context, Holds &holds) : context_(context), holds_(holds) {
  BatcherRegistry::get();
  if (cu.GraphAddNode)
    wordKernels_ = WordKernels::load(context_);
  if (!wordKernels_)
    return;
  LaunchList placeholders;
  while (placeholders.size() < readyChainLength)
    placeholders.add(wordKernels_->makeFill(0, 0, sizeof(std::uint32_t)).get());
  const LaunchRange one = LaunchRange(placeholders).getPart(0, 1);
  if (!growPools(one))
    return;
  testChain_ = Chain::build(context_, one, {});
  readyChain_ = {budget_.takeForChain(readyChainLength), Chain::build(context_, placeholders, {})};
  hasReadyChain_ = true;
}

/// Builds as many graphs as there may be chains, and destroys them. See ChainBudget.
bool DeviceBatching::growPools(const LaunchRange &placeholder) const {
  std::vector<std::unique_ptr<Chain>> chains(ChainBudget::limit.graphs);
  for (std::unique_ptr<Chain> &chain : chains) {
    chain = Chain::build(context_, placeholder, {});
    if (!chain)
      return false;
  }
  return true;
}

void DeviceBatching::forEachBatcher(auto use) const {
  BatcherRegistry::get().forEach([&](Batcher &batcher) {
    if (batcher.belongsTo(*this))
      use(batcher);
  });
}

void DeviceBatching::examine(Kernel &kernel) {
  if (!canBuildChains() || hasClusterInCode(kernel))
    return;
  // Only by refusing a patch does the driver tell that a kernel launches others from the device.
  const std::lock_guard lock(testMutex_);
  kernel.fitsChains = testChain_->accepts(kernel);
}

bool DeviceBatching::isKnownToFitChains(const SeLaunch &launch) {
  const std::uint64_t accepted =
      plugin::getLaunchedKernel<Kernel>(launch).acceptedBlock.load(std::memory_order_relaxed);
  return (accepted == packBlock(launch) || accepted == anyBlock) && !needsAttributes(launch);
}

void DeviceBatching::noteAccepted(const SeLaunch &launch) noexcept {
  Kernel &kernel = plugin::getLaunchedKernel<Kernel>(launch);
  const std::uint64_t accepted = kernel.acceptedBlock.load(std::memory_order_relaxed);
  if (!kernel.fitsChains || accepted == packBlock(launch) || accepted == anyBlock)
    return;
  // The core checks all of a launch's shape but for a block size that the code requires. A kernel
  // that has run with two sizes requires none.
  kernel.acceptedBlock.store(accepted == noBlock ? packBlock(launch) : anyBlock,
                             std::memory_order_relaxed);
}

void DeviceBatching::noteForeignCode() {
  // A second caller waits for the first, since it too is about to use what was held.
  std::call_once(flushedForForeignCode_, [&] {
    hasForeignCode_ = true;
    forEachBatcher([](Batcher &batcher) {
      if (batcher.getMode() != BatchingMode::On) {
        batcher.flush();
        batcher.discardChains(allModules);
      }
    });
  });
}

void DeviceBatching::flushAll() const {
  forEachBatcher([](Batcher &batcher) { batcher.flush(); });
}

void DeviceBatching::discardChains(ModuleMask modules) const {
  forEachBatcher([&](Batcher &batcher) { batcher.discardChains(modules); });
}

CountedChain DeviceBatching::takeReadyChain() {
  return hasReadyChain_ && hasReadyChain_.exchange(false) ? std::move(readyChain_) : CountedChain();
}

ChainBudget::Share DeviceBatching::takeRoomForChain(std::size_t nodes) {
  ChainBudget::Share share = budget_.takeForChain(nodes);
  if (share)
    return share;
  const Clock::time_point longAgo = Clock::now() - 100ms;
  forEachBatcher([&](Batcher &batcher) {
    if (!share && batcher.discardChainsIfUnusedSince(longAgo))
      share = budget_.takeForChain(nodes);
  });
  return share;
}

std::unique_ptr<Chain> DeviceBatching::buildChain(CUstream stream, const LaunchRange &launches,
                                                  const EarlyStarts &earlyStarts) {
  const ContextScope scope(context_);
  // The user's graphs may have taken the room that was made for chains.
  if (!budget_.fitsPools() && !becomesIdle(stream))
    return nullptr;
  // Graphs that other code has built are not counted. A wait for a held stream might never end, so
  // that is ruled out in any case.
  const std::shared_lock noHolds = holds_.tryExcludeHolds();
  std::unique_ptr<Chain> chain = noHolds ? Chain::build(context_, launches, earlyStarts) : nullptr;
  if (chain)
    budget_.notePoolsGrown();
  return chain;
}

/// Gives small kernels that are queued the time to end. Larger ones need no chain.
bool DeviceBatching::becomesIdle(CUstream callersStream) const {
  constexpr unsigned mostBusyAnswers = 64;
  unsigned busyAnswers = 0;
  forEachBatcher([&](Batcher &batcher) {
    while (busyAnswers < mostBusyAnswers && batcher.mayBeBusy(callersStream))
      ++busyAnswers;
  });
  return busyAnswers < mostBusyAnswers;
}

} // namespace streamexecutor::cuda
