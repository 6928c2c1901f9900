/// \file
/// Times the library against baselines, interleaved in one process, and prints one line.
///
///     SE_COMPARISON("cuda/launch", comparison) {
///       ...                                      // Set up. Not timed.
///       comparison.setOperations(1000);
///       comparison.ours([&] { ... });            // 1000 launches, and a wait.
///       comparison.baseline("cuLaunchKernel", [&] { ... }, timeAtMost(1.03));
///       comparison.check([&] { return ...; });
///       comparison.run();
///     }
///
/// The harness has the main function, which takes Google Benchmark's flags (--benchmark_filter,
/// --benchmark_out) and --seconds=N. A wrong result fails the program; a missed target is printed.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace streamexecutor::bench {

using Seconds = std::chrono::duration<double>;

/// A bound on a ratio or a figure.
struct Target {
  enum class Kind { None, AtMost, AtLeast };
  Kind kind = Kind::None;
  double bound = 0;
};
inline Target atMost(double bound) { return {Target::Kind::AtMost, bound}; }
inline Target atLeast(double bound) { return {Target::Kind::AtLeast, bound}; }
/// Our time over the baseline's.
inline Target timeAtMost(double ratio) { return atMost(ratio); }
/// The baseline's time over ours.
inline Target speedAtLeast(double ratio) { return atLeast(ratio); }
/// The same ratio, with no bound.
inline Target anySpeed() { return atLeast(0); }

/// How long `work` takes.
template <typename Work> Seconds measure(Work &&work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::steady_clock::now() - start;
}

class Comparison {
public:
  /// What a comparison found: the line to print, and its numbers by name.
  struct Result {
    std::string text;
    std::map<std::string, double> figures;
    bool failed = false;
  };

  explicit Comparison(Seconds budget) : budget_(budget) {}

  /// `work` is one sample, best between 0.1 and 20 ms. It is timed whole, unless it returns a
  /// duration: then that is its time.
  template <typename Work> void ours(Work work) { ours_ = {"ours", timed(std::move(work)), {}}; }
  template <typename Work> void baseline(std::string name, Work work, Target target = {}) {
    baselines_.push_back({std::move(name), timed(std::move(work)), target});
  }

  /// Runs before every sample of every side, untimed.
  void prepare(std::function<void()> action) { prepare_ = std::move(action); }
  /// Runs after the first and last sample of every side, untimed. False fails the comparison.
  void check(std::function<bool()> isRight) { check_ = std::move(isRight); }

  /// How many operations a sample does. Times are printed for one.
  void setOperations(double count) { operations_ = count; }
  /// How many bytes an operation moves, to print bandwidth too.
  void setBytes(double count) { bytes_ = count; }
  /// A target for our own time for one operation.
  void setTimeLimit(Seconds limit) { timeLimit_ = limit; }
  /// The least number of timed samples for each side, however long they take. The default is 5.
  void setMinimumRounds(unsigned count) { minimumRounds_ = count; }

  /// Warms up, then samples the sides in turn for about a second, and compares their medians.
  void run();

  /// Adds a figure that is no time, such as a memory ratio. It needs no run().
  void report(const std::string &name, double value, Target target = {});
  void skip(const std::string &reason);
  void fail(const std::string &reason);

  const Result &getResult() const { return result_; }

private:
  struct Side {
    std::string name;
    std::function<Seconds()> sample;
    Target target;
  };

  template <typename Work> static std::function<Seconds()> timed(Work work) {
    if constexpr (std::is_void_v<decltype(work())>)
      return [work]() mutable { return measure(work); };
    else
      return work;
  }

  Seconds takeSample(const Side &side) const;
  bool takeCheckedSamples(const std::vector<const Side *> &sides);
  std::string describe(const Side &side, double seconds);
  void append(const std::string &text);

  Seconds budget_;
  Side ours_;
  std::vector<Side> baselines_;
  std::function<void()> prepare_;
  std::function<bool()> check_;
  double operations_ = 1;
  double bytes_ = 0;
  Seconds timeLimit_{};
  unsigned minimumRounds_ = 5;
  Result result_;
};

/// Registers a comparison, for families made in a loop before main. Returns true.
bool addComparison(const std::string &name, std::function<void(Comparison &)> body);

} // namespace streamexecutor::bench

#define SE_BENCH_JOIN_TOKENS(a, b) a##b
#define SE_BENCH_JOIN(a, b) SE_BENCH_JOIN_TOKENS(a, b)
#define SE_BENCH_DEFINE(name, parameter, function)                                                 \
  static void function(::streamexecutor::bench::Comparison &);                                     \
  [[maybe_unused]] static const bool SE_BENCH_JOIN(function, Added) =                              \
      ::streamexecutor::bench::addComparison(name, function);                                      \
  static void function(::streamexecutor::bench::Comparison &parameter)

/// Defines and registers a comparison. Its body follows, and runs only if the filter selects it.
#define SE_COMPARISON(name, parameter)                                                             \
  SE_BENCH_DEFINE(name, parameter, SE_BENCH_JOIN(comparisonAtLine, __LINE__))
