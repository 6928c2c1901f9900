// Kernels that are built into the program, on the host.
//
//   kernels/built-in/      against the same source compiled at run time, for this CPU and shape
//   kernels/built-in/load  the first load in a process, of a file of 13 kernels that call math
#include "Case.h"
#include "Launch.h"

#include "Integers.kernels.h"
#include "Loops.kernels.h"
#include "Reductions.kernels.h"
#include "Tiles.kernels.h"

#include <streamexecutor/kit/Process.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <map>

namespace streamexecutor::bench {
namespace {

std::map<std::string, double> builtInSpeeds;

Device getHostDevice() { return getOrDie(PlatformManager::getDevice("host")); }

void compareWithRunTime(Comparison &c, const Family &family, std::string_view code,
                        const Case &kernel) {
  const Device device = getHostDevice();
  setenv("SE_HOST_SHAPES", "wait", 1);
  Launch compiled(device, getOrDie(device.compile(Source::cuda(family.cudaText))), kernel.kernel);
  // The cases find their kernels by name.
  Launch builtIn(device, getOrDie(detail::loadBuiltIn(device, code)), kernel.kernel);
  const Launch *latest = nullptr;
  const auto makeSide = [&](Launch &launch) {
    kernel.setUp(launch);
    return [&] {
      latest = &launch;
      return launch.sample();
    };
  };
  c.baseline("run time", makeSide(compiled), anySpeed());
  c.ours(makeSide(builtIn));
  c.check([&] { return latest->isRight(); });
  c.run();
  if (const Comparison::Result &result = c.getResult(); !result.failed)
    builtInSpeeds[kernel.kernel] = result.figures.at("run time") / result.figures.at("ours");
}

const bool hasBuiltInCases = [] {
  for (const auto &[family, code] : {std::pair(&tiles, kernels::Tiles::code),
                                     {&reductions, kernels::Reductions::code},
                                     {&integers, kernels::Integers::code},
                                     {&loops, kernels::Loops::code}})
    for (const Case &kernel : family->cases)
      addComparison(std::string("kernels/built-in/") + kernel.kernel,
                    [family = family, code = code, kernel](Comparison &c) {
                      compareWithRunTime(c, *family, code, kernel);
                    });
  return true;
}();

SE_COMPARISON("kernels/built-in/mean", c) {
  if (builtInSpeeds.empty())
    return c.skip("no kernel was timed");
  double sum = 0;
  for (const auto &[kernel, speed] : builtInSpeeds)
    sum += std::log(speed);
  c.report("kernels", builtInSpeeds.size());
  c.report("geometric mean of our speed:", std::exp(sum / builtInSpeeds.size()), atLeast(0.9));
}

constexpr const char *firstLoad = "kernels/built-in/first-load";

// The next comparison starts a process for each sample, which runs this one.
SE_COMPARISON(firstLoad, c) {
  const Device device = getHostDevice();
  const Seconds time = measure([&] { getOrDie(kernels::Loops::load(device)); });
  c.report("microseconds", time.count() * 1e6);
}

SE_COMPARISON("kernels/built-in/load", c) {
  bool worked = false;
  c.ours([&] {
    const kit::Outcome outcome =
        getOrDie(kit::runProgram({"/proc/self/exe", std::string("--benchmark_filter=") + firstLoad},
                                 kit::copyEnvironment(), ""));
    double microseconds = 0;
    worked = std::sscanf(outcome.output.c_str(), "%*s microseconds %lf", &microseconds) == 1;
    return Seconds(microseconds / 1e6);
  });
  c.check([&] { return worked; });
  c.setTimeLimit(std::chrono::milliseconds(2));
  c.run();
}

} // namespace
} // namespace streamexecutor::bench
