#include "support/Comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace streamexecutor::bench {
namespace {

double getMedian(std::vector<double> &values) {
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

std::string formatTime(double seconds) {
  if (seconds < 1e-6)
    return fmt::format("{:.4g} ns", seconds * 1e9);
  if (seconds < 1e-3)
    return fmt::format("{:.4g} us", seconds * 1e6);
  return seconds < 1 ? fmt::format("{:.4g} ms", seconds * 1e3) : fmt::format("{:.4g} s", seconds);
}

std::string judge(double value, Target target, const char *unit = "") {
  if (target.kind == Target::Kind::None ||
      (target.kind == Target::Kind::AtLeast && target.bound == 0))
    return {};
  const bool upper = target.kind == Target::Kind::AtMost;
  const bool met = upper ? value <= target.bound : value >= target.bound;
  return fmt::format(" [{} {:g}{}: {}]", upper ? "<=" : ">=", target.bound, unit,
                     met ? "met" : "MISSED");
}

} // namespace

Seconds Comparison::takeSample(const Side &side) const {
  if (prepare_)
    prepare_();
  return side.sample();
}

bool Comparison::takeCheckedSamples(const std::vector<const Side *> &sides) {
  for (const Side *side : sides) {
    takeSample(*side);
    if (check_ && !check_())
      fail(fmt::format("'{}' gave a wrong result", side->name));
  }
  return !result_.failed;
}

void Comparison::run() {
  if (!ours_.sample)
    return fail("run() needs ours()");
  std::vector<const Side *> sides{&ours_};
  for (const Side &side : baselines_)
    sides.push_back(&side);

  Seconds spent = measure([&] { takeCheckedSamples(sides); });
  if (result_.failed)
    return;
  while (spent < budget_ / 10)
    spent += measure([&] {
      for (const Side *side : sides)
        takeSample(*side);
    });

  // Every order in turn, so that no side always inherits the same neighbour's caches and clocks.
  std::vector<std::size_t> order(sides.size());
  std::iota(order.begin(), order.end(), 0);
  std::vector<std::vector<double>> samples(sides.size());
  spent = {};
  for (unsigned round = 0; round < minimumRounds_ || spent < budget_; ++round) {
    spent += measure([&] {
      for (const std::size_t index : order)
        samples[index].push_back(takeSample(*sides[index]).count() / operations_);
    });
    std::next_permutation(order.begin(), order.end());
  }
  if (check_ ? !takeCheckedSamples(sides) : result_.failed)
    return;

  const double ours = getMedian(samples[0]);
  const Target limit = timeLimit_ > Seconds{} ? atMost(timeLimit_.count() * 1e9) : Target{};
  append(describe(ours_, ours) + judge(ours * 1e9, limit, " ns"));
  for (std::size_t index = 1; index < sides.size(); ++index) {
    const Side &side = *sides[index];
    const double theirs = getMedian(samples[index]);
    const bool asSpeed = side.target.kind == Target::Kind::AtLeast;
    const double ratio = asSpeed ? theirs / ours : ours / theirs;
    append(fmt::format("{}, our {} {:.3f}x{}", describe(side, theirs), asSpeed ? "speed" : "time",
                       ratio, judge(ratio, side.target)));
  }
}

std::string Comparison::describe(const Side &side, double seconds) {
  result_.figures[side.name] = seconds;
  const std::string rate = bytes_ > 0 ? fmt::format(" ({:.1f} GB/s)", bytes_ / seconds / 1e9) : "";
  return fmt::format("{} {}{}", side.name, formatTime(seconds), rate);
}

void Comparison::report(const std::string &name, double value, Target target) {
  result_.figures[name] = value;
  append(fmt::format("{} {:.4g}{}", name, value, judge(value, target)));
}

void Comparison::skip(const std::string &reason) { append("skipped: " + reason); }

void Comparison::fail(const std::string &reason) {
  result_.failed = true;
  append("FAILED: " + reason);
}

void Comparison::append(const std::string &text) {
  result_.text += result_.text.empty() ? text : " | " + text;
}

} // namespace streamexecutor::bench
