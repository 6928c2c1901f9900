// thenLaunch against the driver and the runtime.
#include "Gpu.h"
#include "Runtime.h"

#include <algorithm>
#include <barrier>
#include <deque>
#include <thread>

namespace streamexecutor::bench {
namespace {

/// Fewer than fill the driver's queue, so that queueing never waits for the GPU.
constexpr int launches = 500;

/// Times `queue`, and `wait` too if `toCompletion`.
auto makeSample(bool toCompletion, auto queue, auto wait) {
  return [=] {
    const Seconds queued = measure(queue);
    const Seconds waited = measure(wait);
    return toCompletion ? queued + waited : queued;
  };
}

void compareLaunches(Comparison &c, const Gpu &gpu, bool toCompletion, bool contextIsCurrent) {
  Lane lane(gpu);
  lane.expect(c, launches);
  const auto ours = makeSample(
      toCompletion, [&] { lane.launch(lane.stream, gpu.step.ours, launches); },
      [&] { lane.wait(); });
  c.ours([&] {
    CUcontext popped = nullptr;
    if (!contextIsCurrent)
      dieIfError(cu.CtxPopCurrent(&popped));
    const Seconds time = ours();
    if (popped)
      dieIfError(cu.CtxPushCurrent(popped));
    return time;
  });
  const auto waitRaw = [&] { lane.waitRaw(); };
  const auto raw = [&] { lane.launchRaw(gpu.step.raw, launches); };
  const auto chevrons = [&] {
    launchStepsWithChevrons(lane.rawStream, launches, lane.rawX, lane.rawY, Lane::width);
  };
  c.baseline("cuLaunchKernel", makeSample(toCompletion, raw, waitRaw), timeAtMost(1.03));
  c.baseline("<<<>>>", makeSample(toCompletion, chevrons, waitRaw), timeAtMost(1));
  c.run();
}

void compareThreads(Comparison &c, const Gpu &gpu) {
  constexpr int threadCount = 8;
  std::deque<Lane> lanes;
  for (int i = 0; i < threadCount; ++i)
    lanes.emplace_back(gpu);
  const auto onEveryLane = [&](auto work) {
    std::barrier together(threadCount + 1);
    std::vector<std::jthread> threads;
    threads.reserve(lanes.size());
    for (Lane &lane : lanes)
      threads.emplace_back([&, own = &lane] {
        const cuda::ContextScope scope(gpu.context);
        together.arrive_and_wait();
        work(*own);
        together.arrive_and_wait();
      });
    together.arrive_and_wait();
    return measure([&] { together.arrive_and_wait(); });
  };
  c.setOperations(threadCount * launches);
  c.prepare([&] { std::ranges::for_each(lanes, &Lane::clear); });
  c.check([&] { return std::ranges::all_of(lanes, [](Lane &l) { return l.holds(launches); }); });
  c.ours([&] {
    return onEveryLane([&](Lane &lane) {
      lane.launch(lane.stream, gpu.step.ours, launches);
      lane.wait();
    });
  });
  const auto raw = [&](Lane &lane) {
    lane.launchRaw(gpu.step.raw, launches);
    lane.waitRaw();
  };
  c.baseline(
      "cuLaunchKernel", [&] { return onEveryLane(raw); }, speedAtLeast(0.97));
  c.run();
}

[[maybe_unused]] const bool added = [] {
  addOnGpu("launch/completed", [](auto &c, auto &gpu) { compareLaunches(c, gpu, true, true); });
  addOnGpu("launch/queued", [](auto &c, auto &gpu) { compareLaunches(c, gpu, false, true); });
  addOnGpu("launch/queued-with-no-context",
           [](auto &c, auto &gpu) { compareLaunches(c, gpu, false, false); });
  return addOnGpu("launch/8-threads", compareThreads);
}();

} // namespace
} // namespace streamexecutor::bench
