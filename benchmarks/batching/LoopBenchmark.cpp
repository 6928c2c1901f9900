// Plain thenLaunch against the same cuLaunchKernel calls, to completion. Both sides must give the
// same bits.
#include "OnGpu.h"

#include <streamexecutor/Array.h>

#include <algorithm>
#include <barrier>
#include <cstdio>
#include <deque>
#include <filesystem>
#include <random>
#include <thread>

namespace streamexecutor::bench {
namespace {

using Transfer = Sequence::Transfer;

constexpr unsigned longRun = 8400;
constexpr double neverSlower = 0.97;

/// Runs `work` on each of `twins`, each in a thread of its own if there are several.
Seconds timeOnEach(std::deque<TwinStreams> &twins, void (TwinStreams::*work)()) {
  if (twins.size() == 1)
    return measure([&] { (twins[0].*work)(); });
  std::barrier together(static_cast<std::ptrdiff_t>(twins.size()) + 1);
  std::vector<std::jthread> threads;
  threads.reserve(twins.size());
  for (TwinStreams &each : twins)
    threads.emplace_back([&, own = &each] {
      together.arrive_and_wait();
      (own->*work)();
      together.arrive_and_wait();
    });
  together.arrive_and_wait();
  return measure([&] { together.arrive_and_wait(); });
}

void compare(Comparison &c, const Updates &updates, const Sequence &sequence, Target target,
             unsigned threads) {
  std::deque<TwinStreams> twins;
  for (unsigned i = 0; i < threads; ++i)
    twins.emplace_back(updates, sequence);
  twins[0].runRaw();
  const std::vector<float> expected = twins[0].readRaw();

  bool oursRanLast = false;
  c.setOperations(static_cast<double>(sequence.launches.size() * threads));
  c.prepare([&] { std::ranges::for_each(twins, &TwinStreams::reset); });
  c.check([&] {
    return std::ranges::all_of(twins, [&](const TwinStreams &each) {
      return (oursRanLast ? each.readOurs() : each.readRaw()) == expected;
    });
  });
  const auto side = [&](void (TwinStreams::*run)()) {
    return [&, run] {
      oursRanLast = run != &TwinStreams::runRaw;
      return timeOnEach(twins, run);
    };
  };
  c.ours(side(&TwinStreams::runOurs));
  c.baseline("cuLaunchKernel", side(&TwinStreams::runRaw), target);
  if (sequence.launches.size() == longRun && sequence.launchesPerWait == 0)
    c.baseline("graph", side(&TwinStreams::runGraph));
  c.run();
}

void add(const std::string &name, const Sequence &sequence, Target target, unsigned threads = 1) {
  addOnGpu(name, [=](Comparison &c, const Updates &updates) {
    compare(c, updates, sequence, target, threads);
  });
}

Sequence inRandomOrder(unsigned kernels) {
  Sequence sequence = Sequence::loop(1, longRun, true);
  std::mt19937 random(1);
  for (Sequence::Launch &launch : sequence.launches)
    launch.kernel = random() % kernels;
  return sequence;
}

Sequence waitingEvery(std::size_t launches, Sequence sequence) {
  sequence.launchesPerWait = launches;
  return sequence;
}

Sequence withTransfer(Transfer transfer, unsigned launchesPerTransfer) {
  Sequence sequence = Sequence::loop(launchesPerTransfer, 2000, false);
  sequence.transfer = transfer;
  sequence.launchesPerTransfer = launchesPerTransfer;
  return sequence;
}

Sequence onElements(unsigned elements) {
  Sequence sequence = Sequence::loop(3, 300, false);
  sequence.elements = elements;
  return sequence;
}

/// The statements do what the first three kernels do, on whole numbers, so the results are equal.
void compareArrays(Comparison &c, const Updates &updates) {
  TwinStreams twins(updates, Sequence::loop(3, longRun, false));
  twins.runRaw();
  const std::vector<float> expected = twins.readRaw();

  const Stream stream = getOrDie(updates.device.createStream());
  const DeviceArray<float> x = getOrDie(DeviceArray<float>::fromHost(stream, twins.getInput()));
  DeviceArray<float> y;
  bool oursRanLast = false;
  c.setOperations(longRun);
  c.prepare([&] {
    twins.reset();
    y = getOrDie(DeviceArray<float>::fromHost(stream, twins.getInput()));
    dieIfError(stream.blockHostUntilDone());
    oursRanLast = false;
  });
  c.check([&] {
    if (!oursRanLast)
      return twins.readRaw() == expected;
    const std::vector<float> values = getOrDie(y.toHost());
    return std::equal(values.begin(), values.end(), expected.begin());
  });
  c.ours([&] {
    for (unsigned i = 0; i < longRun; i += 3) {
      y += 2.0f * x;
      y = x - y;
      y -= 2.0f * x * x;
    }
    dieIfError(stream.blockHostUntilDone());
    oursRanLast = true;
  });
  c.baseline(
      "cuLaunchKernel", [&] { twins.runRaw(); }, speedAtLeast(3));
  c.run();
}

/// Array statements are dependent launches, which overlap in a stream but not between two batches.
void compareLargeArrays(Comparison &c, const Updates &updates) {
  constexpr int statements = 300;
  const std::vector<float> ones(std::size_t{1} << 22, 1);
  DeviceArray<float> y;
  const auto side = [&](Batching batching) {
    const Stream stream = getOrDie(updates.device.createStream({.batching = batching}));
    return [&, stream, x = getOrDie(DeviceArray<float>::fromHost(stream, ones))] {
      y = x + 0.0f;
      dieIfError(stream.blockHostUntilDone());
      return measure([&] {
        for (int i = 0; i < statements; ++i)
          y += 2.0f * x;
        dieIfError(stream.blockHostUntilDone());
      });
    };
  };
  c.setOperations(statements);
  c.check([&] { return getOrDie(y.toHost()) == std::vector(ones.size(), 1.0f + 2 * statements); });
  c.ours(side(Batching::Auto));
  c.baseline("unbatched", side(Batching::Off), speedAtLeast(neverSlower));
  c.run();
}

/// Each new process times both sides, and they take turns to go first.
void compareFirstLaunches(Comparison &c, const Updates &) {
  constexpr int processes = 12;
  const auto program =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename(SE_TIME_FIRST_LAUNCHES);
  std::vector<double> speeds;
  for (int i = 0; i < processes; ++i) {
    const std::string command = fmt::format("'{}' {}", program.string(), i % 2 ? "raw-first" : "");
    FILE *const output = popen(command.c_str(), "r");
    double ours = 0, raw = 0;
    const bool isRead = output && std::fscanf(output, "%lf %lf", &ours, &raw) == 2;
    if (!output || pclose(output) != 0 || !isRead)
      return c.fail(command + " failed, or gave a wrong result");
    speeds.push_back(raw / ours);
  }
  std::ranges::sort(speeds);
  c.report("our speed", (speeds[processes / 2 - 1] + speeds[processes / 2]) / 2,
           atLeast(neverSlower));
}

[[maybe_unused]] const bool added = [] {
  for (const unsigned length : {1, 2, 7, 33, 70, 100}) {
    add(fmt::format("loop-of-{}/same", length), Sequence::loop(length, longRun, false),
        speedAtLeast(3));
    add(fmt::format("loop-of-{}/new-values", length), Sequence::loop(length, longRun, true),
        speedAtLeast(2.8));
  }
  addOnGpu("array-statements", compareArrays);
  add("no-pattern/6-kernels", inRandomOrder(6), speedAtLeast(2));
  add("no-pattern/100-kernels", inRandomOrder(100), speedAtLeast(2));
  add("no-pattern/wait-every-20", waitingEvery(20, inRandomOrder(6)), speedAtLeast(neverSlower));

  for (const auto &[length, speed] :
       {std::pair{70U, 2.4}, {10U, 1.7}, {2U, neverSlower}, {1U, neverSlower}})
    for (const bool hasNewValues : {false, true})
      add(fmt::format("wait-every-{}/{}", length, hasNewValues ? "new-values" : "same"),
          waitingEvery(length, Sequence::loop(length, 700, hasNewValues)), speedAtLeast(speed));

  add("wait-every-1/100-kernels", waitingEvery(1, Sequence::loop(100, 700, false)),
      speedAtLeast(neverSlower));

  for (const auto &[name, transfer] : {std::pair{"copy", Transfer::DeviceCopy},
                                       {"fill", Transfer::Fill},
                                       {"upload", Transfer::Upload},
                                       {"download", Transfer::Download}})
    for (const unsigned launches : {1, 10})
      add(fmt::format("{}-every-{}", name, launches), withTransfer(transfer, launches),
          speedAtLeast(neverSlower));
  add("copy-and-wait-every-1", waitingEvery(1, withTransfer(Transfer::DeviceCopy, 1)),
      speedAtLeast(neverSlower));

  for (const int power : {20, 22, 24})
    add(fmt::format("large/2^{}", power), onElements(1U << power), speedAtLeast(neverSlower));
  addOnGpu("large/array-statements", compareLargeArrays);
  add("8-threads", Sequence::loop(4, 1000, false), speedAtLeast(neverSlower), 8);
  return addOnGpu("first-hundred", compareFirstLaunches);
}();

} // namespace
} // namespace streamexecutor::bench
