// From source to a ready kernel, with the driver's own cache off.
#include "RawDevice.h"

#include <cstdlib>
#include <filesystem>

namespace streamexecutor::bench {
namespace {

struct Spring {
  float stiffness;
  float damping;
};
using Step = Kernel<GlobalDeviceMemory<float>, Spring, int>;

/// No two are alike. The struct and the typedef are what only the compiler can resolve.
std::string makeText() {
  static long long serial = std::chrono::system_clock::now().time_since_epoch().count();
  return "constant long serial = " + std::to_string(++serial) + R"(;
typedef float real;
typedef struct { float stiffness, damping; } Spring;
kernel void relax(global real *x, Spring spring, int steps) {
  real position = x[get_global_id(0)], speed = 0;
  for (int i = 0; i < steps; ++i) {
    speed -= spring.stiffness * sin(position) + spring.damping * speed * exp(-fabs(speed));
    position += speed;
  }
  x[get_global_id(0)] = position + 1;
})";
}

/// Keeps these entries out of the user's cache.
class PrivateCache {
public:
  PrivateCache() { setenv("SE_CACHE_DIR", mkdtemp(folder_.data()), 1); }
  PrivateCache(const PrivateCache &) = delete;
  ~PrivateCache() { std::filesystem::remove_all(folder_); }

private:
  std::string folder_ = std::filesystem::temp_directory_path() / "se-bench-XXXXXX";
} const privateCache;

Step load(const Device &device, const std::string &text) {
  return getOrDie(getOrDie(device.compile(Source::openCL(text))).getKernel<Step>("relax"));
}

bool works(const Device &device, const Step &kernel) {
  std::vector<float> values{2};
  auto x = getOrDie(device.allocateDeviceMemory<float>(1));
  Stream stream = getOrDie(device.createStream());
  stream.thenCopyH2D(values, x).thenLaunch(1, 1, kernel, x, Spring{0, 0}, 3).thenCopyD2H(x, values);
  return !stream.blockHostUntilDone() && values[0] == 3;
}

void buildRaw(const RawDevice &raw, bool withBinary) {
  cl_program program = raw.build(makeText());
  cl_int status = CL_SUCCESS;
  cl_kernel kernel = clCreateKernel(program, "relax", &status);
  require(status);
  if (std::size_t size = 0; withBinary)
    require(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr));
  clReleaseKernel(kernel);
  clReleaseProgram(program);
}

// PoCL generates machine code only when it is asked for the binary, or at the first launch.
SE_COMPARISON("opencl/compile-cold", comparison) {
  const RawDevice *raw = RawDevice::get(comparison);
  if (!raw)
    return;
  Step kernel;
  comparison.ours([&] { kernel = load(raw->device, makeText()); });
  comparison.baseline(
      "clBuildProgram to a binary", [&] { buildRaw(*raw, true); }, timeAtMost(1.3));
  comparison.baseline("clBuildProgram alone", [&] { buildRaw(*raw, false); });
  comparison.check([&] { return works(raw->device, kernel); });
  comparison.run();
}

// No kernel outlives its sample, so each warm one comes from the disk.
SE_COMPARISON("opencl/compile-warm", comparison) {
  const RawDevice *raw = RawDevice::get(comparison);
  if (!raw)
    return;
  const std::string cached = makeText();
  load(raw->device, cached);
  comparison.ours([&] { load(raw->device, cached); });
  comparison.baseline(
      "cold", [&] { load(raw->device, makeText()); }, speedAtLeast(10));
  comparison.check([&] { return works(raw->device, load(raw->device, cached)); });
  comparison.run();
}

} // namespace
} // namespace streamexecutor::bench
