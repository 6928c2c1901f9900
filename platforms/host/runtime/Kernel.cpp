#include "host/runtime/Kernel.h"

#include "host/runtime/Limits.h"
#include "host/runtime/Parallel.h"
#include "host/runtime/Stream.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <ctime>

namespace streamexecutor::host {
namespace {

constexpr auto relaxed = std::memory_order_relaxed;

/// Less work than this is done before other cores could have joined in.
constexpr float parallelNanoseconds = 4'000;
/// With more work than this for each core, uneven blocks can cost more than balancing them does.
constexpr float briefNanosecondsPerCore = 200'000;

std::int64_t getNanoseconds() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// Changes every few milliseconds, and is several times cheaper to read than the time.
std::int64_t getTick() {
  timespec time;
  clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
  return time.tv_nsec;
}

bool isBrief(float nanoseconds) {
  return nanoseconds < briefNanosecondsPerCore * static_cast<float>(getCoreCount());
}

float countThreads(const SeHostCall &call, std::uint64_t blockCount) {
  return static_cast<float>(call.block[0] * call.block[1] * call.block[2]) *
         static_cast<float>(blockCount);
}

} // namespace

Kernel::Kernel(std::string name, const SeHostFunction &function)
    : function_(function), name_(std::move(name)) {}

Error Kernel::describeFailure(SeStatus status, const char *message) const noexcept {
  try {
    return make_error(static_cast<ErrorCode>(status),
                      fmt::format("kernel '{}': {}", name_, message));
  } catch (const std::bad_alloc &) {
    return make_error(static_cast<ErrorCode>(status), message);
  }
}

bool Kernel::isBriefNow(std::uint64_t blockThreads, std::uint64_t blockCount) const noexcept {
  const float nanoseconds = nanosecondsPerThread_.load(relaxed) * static_cast<float>(blockThreads) *
                            static_cast<float>(blockCount);
  return blockCount == 1 || nanoseconds < parallelNanoseconds ||
         (isBrief(nanoseconds) && getDispatcher().hasAllWorkers());
}

Error Kernel::runMany(SeHostCall &call, std::uint64_t blockCount, bool isSelfContained) {
  if (predictNanoseconds(call, blockCount) < parallelNanoseconds)
    return runAlone(call, blockCount);
  return runOnAllCores(call, 0, blockCount, isSelfContained);
}

/// Other arguments can make a cheap kernel dear. Timing every launch would cost as much as a small
/// one does, so this watches for a tick, which slow launches are the likeliest to span.
Error Kernel::runAlone(SeHostCall &call, std::uint64_t blockCount) {
  const bool timed = costIsInDoubt_.load(relaxed);
  const std::int64_t start = timed ? getNanoseconds() : 0;
  const std::int64_t tick = getTick();
  if (Error error = runBlocks(call, 0, 1))
    return error;
  if (getTick() != tick)
    return runOnAllCores(call, 1, blockCount, /*isSelfContained=*/false);
  Error error = runBlocks(call, 1, blockCount);
  if (timed)
    recordCost(call, blockCount, getNanoseconds() - start);
  else if (getTick() != tick)
    costIsInDoubt_.store(true, relaxed);
  return error;
}

Error Kernel::runOnAllCores(const SeHostCall &call, std::uint64_t begin, std::uint64_t end,
                            bool isSelfContained) {
  // A launch that began alone has just proved the prediction wrong.
  const bool brief = begin == 0 && isBrief(predictNanoseconds(call, end));
  struct alignas(cacheLineBytes) {
    std::atomic<std::int64_t> busy{0};
  } time;
  std::atomic<bool> failed{false};
  Error firstError;
  const std::int64_t launched = getNanoseconds();
  plugin::PlatformStream *const stream = getRunningStream();
  const auto runPiece = [&, brief, begin, end, call, stream](std::uint64_t from, std::uint64_t to) {
    if (!brief && failed.load(relaxed))
      return;
    // Cores that all added to the total would hold up a brief launch, so one speaks for them.
    const bool timed = !brief || from == 0;
    const std::int64_t start = timed ? getNanoseconds() : 0;
    const RunningStreamScope scope(stream);
    SeHostCall own = call;
    if (Error error = runBlocks(own, begin + from, begin + to); error && !failed.exchange(true))
      firstError = std::move(error);
    if (timed)
      time.busy.fetch_add(
          (getNanoseconds() - start) * static_cast<std::int64_t>(brief ? end / to : 1), relaxed);
  };
  const Split briefSplit = isSelfContained ? Split::BriefSelfContained : Split::Brief;
  runInParallel(end - begin, brief ? briefSplit : Split::Balanced, runPiece);
  // One piece may not be typical, but the wait shows the slowest, once its overhead is taken off.
  const auto waited = getNanoseconds() - launched - static_cast<std::int64_t>(parallelNanoseconds);
  if (!firstError)
    recordCost(call, end - begin, std::max(time.busy.load(), brief ? waited : 0));
  return firstError;
}

void Kernel::recordCost(const SeHostCall &call, std::uint64_t blockCount,
                        std::int64_t nanoseconds) {
  nanosecondsPerThread_.store(static_cast<float>(nanoseconds) / countThreads(call, blockCount),
                              relaxed);
  costIsInDoubt_.store(false, relaxed);
}

float Kernel::predictNanoseconds(const SeHostCall &call, std::uint64_t blockCount) const {
  return nanosecondsPerThread_.load(relaxed) * countThreads(call, blockCount);
}

} // namespace streamexecutor::host
