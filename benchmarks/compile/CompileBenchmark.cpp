// What the cache and the linker save on each device, and what a cold compile costs. The
// drivers' own caches are off.
#include "support/Comparison.h"
#include "support/FindDevice.h"
#include "support/ScopedHostCompiler.h"

#include <streamexecutor/StreamExecutor.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>

namespace streamexecutor::bench {
namespace {

namespace fs = std::filesystem;

/// Gives this process and its children an empty cache, and no other.
class ColdStart {
public:
  ColdStart() {
    if (!mkdtemp(folder_.data()))
      dieIfError(make_error("cannot create " + folder_));
    setenv("SE_CACHE_DIR", folder_.c_str(), 1);
    setenv("CUDA_CACHE_DISABLE", "1", 1);
    setenv("POCL_KERNEL_CACHE", "0", 1);
    // An OpenCL loader may split this list in place, so the children get it from a copy.
    if (const char *drivers = std::getenv("OCL_ICD_FILENAMES"))
      drivers_ = drivers;
  }
  ColdStart(const ColdStart &) = delete;
  ~ColdStart() { empty(); }
  void restoreDrivers() const {
    if (!drivers_.empty())
      setenv("OCL_ICD_FILENAMES", drivers_.c_str(), 1);
  }
  void empty() const { fs::remove_all(folder_); }

private:
  std::string drivers_;
  std::string folder_ = fs::temp_directory_path() / "se-bench-XXXXXX";
} const coldStart;

/// Runs se-time-compile on one device.
class TimedProcess {
public:
  explicit TimedProcess(const Device &device) {
    coldStart.restoreDrivers();
    setenv("SE_DEVICE", device.getInfo().id.c_str(), 1);
    const fs::path program = fs::read_symlink("/proc/self/exe").replace_filename("se-time-compile");
    setenv("SE_TIMED_PROGRAM", program.c_str(), 1);
  }

  /// The time that a new process takes from source to a ready kernel.
  Seconds run(const std::string &arguments = "") {
    double seconds = 0;
    FILE *output = popen(("\"$SE_TIMED_PROGRAM\" " + arguments).c_str(), "r");
    worked_ = output && std::fscanf(output, "%lf", &seconds) == 1;
    worked_ = output && pclose(output) == 0 && worked_;
    return Seconds(seconds);
  }
  Seconds runCold(const std::string &arguments = "") {
    coldStart.empty();
    return run(arguments);
  }
  /// Whether the last process's kernel gave the right result.
  bool hasWorked() const { return worked_; }

private:
  bool worked_ = false;
};

void compareWarmWithCold(Comparison &c, const Device &device, Target target) {
  TimedProcess process(device);
  process.runCold();
  c.ours([&] { return process.run(); });
  c.baseline(
      "cold", [&] { return process.runCold(); }, target);
  c.check([&] { return process.hasWorked(); });
  c.setMinimumRounds(3);
  c.run();
}

void compareWithSystemCompiler(Comparison &c, const Device &device, Target target) {
  TimedProcess process(device);
  const auto runWith = [&](HostCompiler compiler) {
    const ScopedHostCompiler chosen(compiler);
    return process.runCold();
  };
  c.ours([&] { return runWith(HostCompiler::Default); });
  c.baseline(
      "c++", [&] { return runWith(HostCompiler::System); }, target);
  c.check([&] { return process.hasWorked(); });
  c.run();
}

void compareWithOpenCLC(Comparison &c, const Device &device, Target target) {
  TimedProcess process(device);
  c.ours([&] { return process.runCold(); });
  c.baseline(
      "OpenCL C", [&] { return process.runCold("--opencl"); }, target);
  c.check([&] { return process.hasWorked(); });
  c.run();
}

using Step = float(float);

/// A kernel with 200 functions, and a new function for each sample.
class Project {
public:
  Project() {
    text_ = R"(
      SE_FUNCTION_TYPE(Step, float, float);
      __global__ void apply(const Step *steps, float *x) { *x = SE_CALL(Step, steps[0], *x); })";
    for (int i = 0; i < functionCount; ++i)
      text_ += writeFunction("f" + std::to_string(i), i);
  }

  Source getBase() const { return exportAll(Source::cuda(text_)); }
  Source getNewFunction() { return Source::cuda(writeNew()).exportFunction<Step>("added"); }
  Source getWholeWithNewFunction() {
    return exportAll(Source::cuda(text_ + writeNew())).exportFunction<Step>("added");
  }
  /// What the last new function gives.
  float evaluate(float x) const {
    const auto c = static_cast<float>(serial_ + 1);
    return std::exp(-x * x) * c + std::atan2(x, c);
  }

private:
  static constexpr int functionCount = 200;

  static std::string writeFunction(const std::string &name, int constant) {
    return "\n__device__ float " + name +
           "(float x) { const float c = " + std::to_string(constant + 1) +
           "; return expf(-x * x) * c + atan2f(x, c); }";
  }
  std::string writeNew() { return writeFunction("added", ++serial_); }
  static Source exportAll(Source source) {
    for (int i = 0; i < functionCount; ++i)
      source.exportFunction<Step>("f" + std::to_string(i));
    return source;
  }

  std::string text_;
  int serial_ = functionCount;
};

void compareLinkWithRecompile(Comparison &c, const Device &device, Target target) {
  Project project;
  const Expected<Object> base = device.compileObject(project.getBase());
  if (!base)
    return c.skip(base.takeError().getMessage());
  Stream stream = getOrDie(device.createStream());
  const auto memory = getOrDie(device.allocateDeviceMemory<float>(1));
  std::vector<float> result(1);
  // Up to the first result, since some drivers put off work until then.
  const auto call = [&](const Module &module) {
    using Apply = Kernel<FunctionTable<Step>, GlobalDeviceMemory<float>>;
    stream.thenFill(memory, 0.5f)
        .thenLaunch(1, 1, getOrDie(module.getKernel<Apply>("apply")),
                    getOrDie(module.createFunctionTable<Step>({"added"})), memory)
        .thenCopyD2H(memory, result);
    dieIfError(stream.blockHostUntilDone());
  };
  c.ours([&] {
    call(getOrDie(device.link({*base, getOrDie(device.compileObject(project.getNewFunction()))})));
  });
  c.baseline(
      "recompiling all", [&] { call(getOrDie(device.compile(project.getWholeWithNewFunction()))); },
      target);
  c.check([&] { return std::abs(result[0] - project.evaluate(0.5f)) < 1e-2; });
  c.setMinimumRounds(1);
  c.run();
}

bool add(const std::string &platform, const std::string &name,
         void (*compare)(Comparison &, const Device &, Target), Target target = {}) {
  return addComparison(platform + "/" + name, [=](Comparison &c) {
    if (const Expected<Device> device = findDevice(platform))
      compare(c, *device, target);
    else
      c.skip(device.takeError().getMessage());
  });
}

[[maybe_unused]] const bool added[] = {
    add("cuda", "cache/new-process", compareWarmWithCold, speedAtLeast(50)),
    add("opencl", "cache/new-process", compareWarmWithCold, speedAtLeast(10)),
    add("host", "cache/new-process", compareWarmWithCold),
    add("host", "cache/cold", compareWithSystemCompiler, speedAtLeast(3)),
    add("opencl", "cache/cold", compareWithOpenCLC, timeAtMost(1.3)),
    add("cuda", "link/one-more-function", compareLinkWithRecompile, speedAtLeast(20)),
    add("opencl", "link/one-more-function", compareLinkWithRecompile),
    add("host", "link/one-more-function", compareLinkWithRecompile)};

} // namespace
} // namespace streamexecutor::bench
