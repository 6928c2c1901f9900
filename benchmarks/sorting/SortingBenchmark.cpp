// Sorting and its kin against CUB, Thrust, oneTBB and Boost.Compute. A sample is one call and a
// wait. Our results and temporaries come from the pool, inside the timing. A rival's results, and
// CUB's temporaries, are allocated beforehand.
#include "Rival.h"
#include "support/Comparison.h"

#include <streamexecutor/Algorithms.h>

#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <thread>

namespace streamexecutor::bench {
namespace {

const Inputs &getInputs(std::size_t count) {
  static std::map<std::size_t, Inputs> made;
  Inputs &inputs = made[count];
  std::mt19937 random(22);
  for (std::uint32_t run = 0; inputs.keys.size() < count;) {
    inputs.keys.push_back(random());
    run += random() % 8 == 0 ? 7 * (UINT32_MAX / count) : 0;
    inputs.runs.push_back(run);
    inputs.reals.push_back(static_cast<float>(random() >> 8) * 0x1p-24F);
    inputs.weights.push_back(static_cast<float>(random() % 4096));
  }
  return inputs;
}

/// By the standard library, on one core.
Result computeExpected(Algorithm algorithm, const Inputs &in) {
  const std::size_t count = in.keys.size();
  Result result;
  static std::vector<std::uint64_t> pairs; // Sorted keys and their positions, kept between calls.
  switch (algorithm) {
  case Algorithm::Sort:
  case Algorithm::SortByKey:
  case Algorithm::ArgSort:
  case Algorithm::LowerBound:
    if (pairs.size() != count) {
      pairs.clear();
      for (std::size_t i = 0; i < count; ++i)
        pairs.push_back(std::uint64_t{in.keys[i]} << 32 | i);
      std::sort(pairs.begin(), pairs.end());
    }
    result.resize(count);
    for (std::size_t i = 0, below = 0; i < count; ++i) {
      const std::uint32_t key = pairs[i] >> 32, from = pairs[i];
      while (below < count && in.runs[below] < key)
        ++below;
      if (algorithm == Algorithm::LowerBound)
        result[from] = below;
      else if (algorithm == Algorithm::SortByKey)
        result[i] = in.weights[from];
      else
        result[i] = algorithm == Algorithm::Sort ? key : from;
    }
    break;
  case Algorithm::SortFloats:
    result.assign(in.reals.begin(), in.reals.end());
    std::sort(result.begin(), result.end());
    break;
  case Algorithm::CopyIf:
    std::ranges::copy_if(in.reals, std::back_inserter(result),
                         [](float x) { return x > threshold; });
    break;
  case Algorithm::Unique:
    std::unique_copy(in.runs.begin(), in.runs.end(), std::back_inserter(result));
    break;
  case Algorithm::Histogram:
    result.resize(bins);
    for (const float x : in.reals)
      ++result[static_cast<int>(x * bins)];
    break;
  case Algorithm::SumByKey:
    for (std::size_t i = 0; i < count; ++i) {
      if (i == 0 || in.runs[i] != in.runs[i - 1])
        result.push_back(0);
      result.back() += in.weights[i];
    }
  }
  return result;
}

class Ours final : public Contender {
public:
  Ours(const Device &device, const Inputs &in)
      : stream_(getOrDie(device.createStream())), keys_(upload(in.keys)), runs_(upload(in.runs)),
        sortedKeys_(upload(in.keys)), reals_(upload(in.reals)), weights_(upload(in.weights)),
        sortedReals_(upload(in.reals)), sortedWeights_(upload(in.weights)) {}

  void restore() override {
    sortedKeys_.assign(keys_);
    sortedReals_.assign(reals_);
    sortedWeights_.assign(weights_);
    dieIfError(stream_.blockHostUntilDone());
  }

  void run(Algorithm algorithm) override {
    queue(algorithm);
    dieIfError(stream_.blockHostUntilDone());
  }

  Result getResult(Algorithm) override { return read_(); }

private:
  template <typename T> DeviceArray<T> upload(const std::vector<T> &values) {
    return getOrDie(DeviceArray<T>::fromHost(stream_, values));
  }

  template <typename T> void give(DeviceArray<T> result) {
    read_ = [result = std::move(result)] {
      const std::vector<T> values = getOrDie(result.toHost());
      return Result(values.begin(), values.end());
    };
  }

  void queue(Algorithm algorithm) {
    read_ = nullptr;
    switch (algorithm) {
    case Algorithm::Sort:
      dieIfError(sort(sortedKeys_));
      return give(sortedKeys_);
    case Algorithm::SortFloats:
      dieIfError(sort(sortedReals_));
      return give(sortedReals_);
    case Algorithm::SortByKey:
      dieIfError(sortByKey(sortedKeys_, sortedWeights_));
      return give(sortedWeights_);
    case Algorithm::ArgSort:
      return give(getOrDie(argSort(keys_)));
    case Algorithm::CopyIf:
      return give(getOrDie(copyIf(reals_, reals_ > threshold)));
    case Algorithm::Unique:
      return give(getOrDie(unique(runs_)));
    case Algorithm::Histogram:
      return give(getOrDie(histogram(reals_, bins, 0, 1)));
    case Algorithm::LowerBound:
      return give(getOrDie(lowerBound(runs_, keys_)));
    case Algorithm::SumByKey:
      return give(getOrDie(sumByKey(runs_, weights_)).second);
    }
  }

  Stream stream_;
  DeviceArray<std::uint32_t> keys_, runs_, sortedKeys_;
  DeviceArray<float> reals_, weights_, sortedReals_, sortedWeights_;
  std::function<Result()> read_;
};

void compare(Comparison &comparison, Algorithm algorithm, const Inputs &inputs, Contender &ours,
             Contender &rival, const std::string &name, double goal, bool isOnCpu) {
  const Result expected = computeExpected(algorithm, inputs);
  Contender *last = nullptr;
  const auto time = [&](Contender &contender) {
    return [&] {
      last = &contender;
      const auto sample = [&] {
        if (algorithm <= Algorithm::SortByKey)
          contender.restore();
        return measure([&] { contender.run(algorithm); });
      };
      // The other side's idle threads spin for a while, and this side's have gone to sleep.
      if (isOnCpu && inputs.keys.size() < 1 << 20) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
        for (int warming = 0; warming < 3; ++warming)
          sample();
      }
      return sample();
    };
  };
  comparison.ours(time(ours));
  comparison.baseline(name, time(rival), speedAtLeast(goal));
  comparison.check([&] { return last->getResult(algorithm) == expected; });
  comparison.setMinimumRounds(3);
  comparison.run();
}

} // namespace

bool addRival(const std::string &id, const std::string &name, double goal,
              const std::vector<Algorithm> &algorithms,
              std::unique_ptr<Contender> (*make)(const Device &, const Inputs &)) {
  constexpr const char *names[] = {"sort",   "sort-floats", "sortByKey",  "argSort", "copyIf",
                                   "unique", "histogram",   "lowerBound", "sumByKey"};
  for (const std::size_t count : {100'000, 1 << 24}) {
    for (const Algorithm algorithm : algorithms) {
      const std::string path =
          fmt::format("{}/{}/{}/{}", id, names[static_cast<int>(algorithm)], count, name);
      addComparison(path, [=](Comparison &comparison) {
        const Expected<Device> device = PlatformManager::getDevice(id);
        if (!device)
          return comparison.skip(device.takeError().getMessage());
        const Inputs &inputs = getInputs(count);
        Ours ours(*device, inputs);
        compare(comparison, algorithm, inputs, ours, *make(*device, inputs), name, goal,
                device->getInfo().kind == DeviceKind::CPU);
      });
    }
  }
  return true;
}

} // namespace streamexecutor::bench
