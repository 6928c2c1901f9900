#include "Launch.h"

#include <algorithm>
#include <cmath>

namespace streamexecutor::bench {

Launch::Launch(const Device &device, Module module, const char *kernel)
    : device_(device), stream_(getOrDie(device.createStream())), module_(std::move(module)),
      kernel_(kernel) {}

// A short kernel is repeated and its last time is taken. By then its data is in the caches, and the
// previous side's idle threads have stopped spinning.
Seconds Launch::sample() {
  constexpr std::chrono::milliseconds leastDuration(10);
  for (const auto &reset : beforeSample_)
    reset();
  // On a GPU, several launches in a row hide the time that the wait takes.
  const int launches = device_.getInfo().kind == DeviceKind::GPU && beforeLaunch_.empty() ? 20 : 1;
  Seconds last{};
  for (Seconds spent{}; spent < leastDuration; spent += last) {
    for (const auto &reset : beforeLaunch_)
      reset();
    last = measure([&] {
      for (int i = 0; i < launches; ++i)
        queue_();
      dieIfError(stream_.blockHostUntilDone());
    });
  }
  return last / launches;
}

bool Launch::isRight() const {
  return !checks_.empty() &&
         std::ranges::all_of(checks_, [](const auto &check) { return check(); });
}

std::size_t Launch::countDistant(std::span<const float> actual, std::span<const float> expected,
                                 float relative) {
  double mean = 0;
  for (const float value : expected)
    mean += std::abs(value);
  mean /= expected.size();

  std::size_t distant = 0;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    // False for a NaN, and for a reference that is all zeros.
    const bool isClose =
        std::abs(actual[i] - expected[i]) < relative * (std::abs(expected[i]) + mean);
    distant += !isClose;
  }
  return distant;
}

} // namespace streamexecutor::bench
