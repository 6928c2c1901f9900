// Google Benchmark selects, repeats and records the comparisons; each does its own sampling.
#include "support/Comparison.h"

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <string_view>

namespace streamexecutor::bench {
namespace {

double secondsEach = 1;
bool anyFailed = false;

class LineReporter final : public benchmark::BenchmarkReporter {
public:
  bool ReportContext(const Context &context) override {
    // Google Benchmark counts a suffix that is not printed here.
    constexpr std::string_view suffix = "/iterations:1";
    nameWidth_ = std::max(context.name_field_width, suffix.size() + 1) - suffix.size();
    return true;
  }

  void ReportRuns(const std::vector<Run> &runs) override {
    for (const Run &run : runs)
      if (run.run_type == Run::RT_Iteration)
        fmt::print("{:{}}  {}\n", run.run_name.function_name, nameWidth_, run.report_label);
    std::fflush(stdout);
  }

private:
  std::size_t nameWidth_ = 0;
};

void runComparison(benchmark::State &state, const std::function<void(Comparison &)> &body) {
  Comparison comparison{Seconds(secondsEach)};
  while (state.KeepRunning())
    body(comparison);
  const Comparison::Result &result = comparison.getResult();
  state.SetLabel(result.text);
  for (const auto &[name, value] : result.figures)
    state.counters[name] = value;
  anyFailed = anyFailed || result.failed;
}

} // namespace

bool addComparison(const std::string &name, std::function<void(Comparison &)> body) {
  benchmark::RegisterBenchmark(name.c_str(), [body = std::move(body)](benchmark::State &state) {
    runComparison(state, body);
  })->Iterations(1);
  return true;
}

} // namespace streamexecutor::bench

int main(int argc, char **argv) {
  namespace bench = streamexecutor::bench;
  benchmark::Initialize(&argc, argv);
  for (int index = 1; index < argc; ++index) {
    if (std::sscanf(argv[index], "--seconds=%lf", &bench::secondsEach) != 1) {
      fmt::print(stderr, "unknown argument '{}'; there are --seconds=N and those of --help\n",
                 argv[index]);
      return 2;
    }
  }
  bench::LineReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  benchmark::Shutdown();
  return bench::anyFailed ? 1 : 0;
}
