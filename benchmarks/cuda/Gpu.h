/// \file
/// The first CUDA device, through the library and through the driver.
#pragma once

#include "cuda/runtime/Driver.h"
#include "support/Comparison.h"

#include <streamexecutor/StreamExecutor.h>

namespace streamexecutor::bench {

using cuda::cu;
using Floats = GlobalDeviceMemory<float>;
using Step = Kernel<float, GlobalDeviceMemory<const float>, Floats, unsigned>;

/// A kernel of Steps.cu, loaded both ways.
struct StepKernel {
  Step ours;
  CUfunction raw = nullptr;
};

struct Gpu {
  Device device;
  CUcontext context = nullptr;
  StepKernel step, dependentStep;
};

/// Adds a comparison that is skipped without a GPU. The primary context is current in `body`.
bool addOnGpu(const std::string &name, std::function<void(Comparison &, const Gpu &)> body);

/// A stream for each side, and memory that steps add to.
class Lane {
public:
  static constexpr unsigned width = 32;

  explicit Lane(const Gpu &gpu);
  Lane(const Lane &) = delete;
  ~Lane();

  void launch(Stream &target, const Step &kernel, int times) const {
    for (int i = 0; i < times; ++i)
      target.thenLaunch(width, 1, kernel, 1.0f, x, y, width);
  }
  void launchRaw(CUfunction kernel, int times) {
    for (int i = 0; i < times; ++i)
      cu.LaunchKernel.raw(kernel, 1, 1, 1, width, 1, 1, 0, rawStream, rawArguments.data(), nullptr);
  }
  void wait() const { dieIfError(stream.blockHostUntilDone()); }
  void waitRaw() const { dieIfError(cu.StreamSynchronize(rawStream)); }

  /// Makes `comparison` clear y before each sample, and check that it holds `steps` after.
  void expect(Comparison &comparison, int steps);
  void clear();
  bool holds(int steps) const;

  Stream stream;
  Floats x, y;
  CUstream rawStream = nullptr;
  float rawFactor = 1;
  float *rawX = nullptr, *rawY = nullptr;
  unsigned rawCount = width;
  std::array<void *, 4> rawArguments{&rawFactor, &rawX, &rawY, &rawCount};
};

} // namespace streamexecutor::bench
