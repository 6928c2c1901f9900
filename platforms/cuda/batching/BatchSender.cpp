#include "cuda/batching/BatchSender.h"

#include "cuda/runtime/Launch.h"

#include <bit>

namespace streamexecutor::cuda {
namespace {

/// Below these lengths a chain is no faster than direct launches.
constexpr std::size_t shortestOwnChain = 2;
constexpr std::size_t shortestGeneralChain = 4;

/// Null if the host has no memory for a new chain, since the launches can still go one by one.
Chain *findOrNull(auto find) noexcept {
  try {
    return find();
  } catch (const std::bad_alloc &) {
    return nullptr;
  }
}

CUresult launchStored(CUstream stream, const StoredLaunch &launch) {
  CUlaunchAttribute dependent{};
  dependent.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
  dependent.value.programmaticStreamSerializationAllowed = 1;
  CUlaunchConfig config{};
  setShape(config, launch.config);
  config.hStream = stream;
  config.numAttrs = launch.isDependent() ? 1 : 0;
  config.attrs = launch.isDependent() ? &dependent : nullptr;
  StoredLaunch::Parameters storage;
  return cu.LaunchKernelEx.raw(&config, launch.config.kernel->handle, launch.getParameters(storage),
                               nullptr);
}

} // namespace

bool BatchSender::open() { return depth_.open(device_.getContext()); }

void BatchSender::close() noexcept {
  discardChains(allModules);
  depth_.close();
}

void BatchSender::send(const LaunchRange &launches, const BatchKeys &keys, bool mayPost) noexcept {
  const ContextScope scope(device_.getContext());
  device_.getBudget().earn(launches.size());
  if (launches.size() < shortestOwnChain) {
    finish();
    return sendDirectly(launches);
  }
  Chain *const own = findOrNull([&] { return chains_.findOwn(launches, keys); });
  if (!own && mayPost && launches.size() == LaunchHistory::batchWithoutLoop && post(launches))
    return;
  finish();
  if (sendThrough(own, launches))
    return;
  for (std::size_t sent = 0; sent < launches.size();) {
    const LaunchRange part = launches.getPart(
        sent, std::bit_floor(std::min(launches.size() - sent, LaunchHistory::batchWithoutLoop)));
    Chain *const general = part.size() >= shortestGeneralChain
                               ? findOrNull([&] { return chains_.findGeneral(part, false); })
                               : nullptr;
    if (!sendThrough(general, part))
      sendWithoutBuilding(part);
    sent += part.size();
  }
}

void BatchSender::sendWithoutBuilding(const LaunchRange &launches) {
  constexpr std::size_t length = DeviceBatching::readyChainLength;
  std::size_t sent = 0;
  for (; sent + length <= launches.size(); sent += length) {
    const LaunchRange part = launches.getPart(sent, length);
    if (!sendThrough(findOrNull([&] { return chains_.findShort(part); }), part))
      break;
  }
  sendDirectly(launches.getPart(sent, launches.size() - sent));
}

void BatchSender::sendDirectly(const LaunchRange &launches) {
  depth_.add(launches.size(), launches.size());
  launchEach(launches);
}

bool BatchSender::sendAlone(const LaunchRange &launch) noexcept {
  device_.getBudget().earn(1);
  Chain *const chain = findOrNull([&] { return chains_.findSingle(launch); });
  if (!chain)
    return false;
  const ContextScope scope(device_.getContext());
  return load(*chain, launch) && chain->replay(stream_) == CUDA_SUCCESS;
}

/// False if nothing was sent, because there is no chain or it could not be patched.
bool BatchSender::sendThrough(Chain *chain, const LaunchRange &launches) {
  if (!chain || !load(*chain, launches))
    return false;
  depth_.add(1, launches.size());
  replay(*chain);
  return true;
}

bool BatchSender::post(const LaunchRange &launches) {
  Chain *const chain = findOrNull([&] { return chains_.findGeneral(launches, postsSecond_); });
  if (!chain)
    return false;
  // The last chain that was posted is the other one. Once a thread has taken that, the replay of
  // this one, which came before, is over.
  waitUntilPostedIsTaken();
  if (!load(*chain, launches))
    return false;
  depth_.add(1, launches.size());
  posted_ = chain;
  isUnclaimed_ = true;
  hasPosted_ = true;
  postsSecond_ = !postsSecond_;
  return true;
}

void BatchSender::waitUntilPostedIsTaken() {
  // Counting tries gives the timer a few of its ticks to come, and no more if it is short of a CPU.
  constexpr unsigned tries = 500;
  for (unsigned i = 0; i < tries && isPosted(); ++i)
    std::this_thread::yield();
  if (isPosted())
    finish();
}

void BatchSender::replayPosted() noexcept {
  const std::lock_guard lock(replayLock_);
  if (const Chain *chain = posted_.exchange(nullptr)) {
    const ContextScope scope(device_.getContext());
    replay(*chain);
  }
}

bool BatchSender::load(Chain &chain, const LaunchRange &launches) noexcept {
  if (findOrNull([&] { return chain.load(launches) ? &chain : nullptr; }))
    return true;
  chains_.discard(chain);
  return false;
}

void BatchSender::replay(const Chain &chain) noexcept {
  // A replay that is refused has queued nothing. One by one, the launch at fault shows itself.
  if (!hasFailed() && chain.replay(stream_) != CUDA_SUCCESS)
    launchEach(chain.getLaunches());
}

void BatchSender::launchEach(const LaunchRange &launches) noexcept {
  for (std::size_t i = 0; i < launches.size() && !hasFailed(); ++i)
    if (const CUresult result = launchStored(stream_, launches[i]); result != CUDA_SUCCESS)
      setFailure(result, *launches[i].config.kernel);
}

void BatchSender::discardChains(ModuleMask modules) noexcept {
  finish();
  chains_.discardUsersOf(modules);
}

void BatchSender::setFailure(CUresult result, const Kernel &kernel) noexcept {
  Error error;
  try {
    error = toError(result, fmt::format("launch of '{}': {}", kernel.name, cu.LaunchKernelEx.name));
  } catch (const std::bad_alloc &) {
    error = make_error(classify(result), "a launch failed");
  }
  const std::lock_guard lock(failureLock_);
  failure_ = std::move(error);
  hasFailed_ = true;
}

Error BatchSender::getFailure() const {
  if (!hasFailed())
    return Error::success();
  const std::lock_guard lock(failureLock_);
  return failure_;
}

void BatchSender::clearFailure() {
  const std::lock_guard lock(failureLock_);
  failure_ = Error::success();
  hasFailed_ = false;
}

} // namespace streamexecutor::cuda
