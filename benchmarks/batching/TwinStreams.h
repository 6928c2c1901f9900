/// \file
/// Runs one sequence of launches through the library and through the driver, each on a stream and
/// memory of its own. The driver's context is current only while the driver is called, and no
/// address is taken from the library, so the library sees a program that uses nothing else.
#pragma once

#include "cuda/runtime/Driver.h"

#include <streamexecutor/StreamExecutor.h>

#include <optional>
#include <vector>

namespace streamexecutor::bench {

using Floats = GlobalDeviceMemory<float>;

/// The first CUDA device, with the kernels of Updates.cu loaded both ways.
struct Updates {
  using Update = Kernel<float, GlobalDeviceMemory<const float>, Floats, unsigned>;
  static const Expected<Updates> &get();

  Device device;
  CUcontext context = nullptr;
  std::vector<Update> ours;
  std::vector<CUfunction> raw;
};

struct Sequence {
  struct Launch {
    unsigned kernel;
    float value;
  };
  enum class Transfer { None, DeviceCopy, Fill, Upload, Download };

  /// `length` kernels, round and round, each with one value or with a new one every time.
  static Sequence loop(unsigned length, unsigned launches, bool hasNewValues);

  std::vector<Launch> launches;
  unsigned elements = 4096;
  std::size_t launchesPerWait = 0; ///< Zero for one wait, at the end.
  Transfer transfer = Transfer::None;
  std::size_t launchesPerTransfer = 1;
};

class TwinStreams {
public:
  TwinStreams(const Updates &updates, Sequence sequence);
  TwinStreams(const TwinStreams &) = delete;
  ~TwinStreams();

  /// Each runs the sequence to completion.
  void runOurs();
  void runRaw();
  /// Our side as one graph, which shows how fast the GPU can go. The sequence has only launches.
  void runGraph();
  /// Puts the data of both sides back as it started.
  void reset();
  /// All that a side has written: y, then what it has copied.
  std::vector<float> readOurs() const;
  std::vector<float> readRaw() const;
  const std::vector<float> &getInput() const { return input_; }

private:
  void launchOurs(Stream &stream, const Sequence::Launch &launch) const;
  void transferOurs(float value);
  void transferRaw(float value);

  const Updates &updates_;
  const Sequence sequence_;
  const unsigned blocks_;
  std::vector<float> input_;

  Stream stream_;
  std::optional<Graph> graph_;
  Floats x_, y_, copy_;
  RegisteredHostMemory<float> pinned_;

  CUstream rawStream_ = nullptr;
  CUdeviceptr rawX_ = 0, rawY_ = 0, rawCopy_ = 0;
  float *rawPinned_ = nullptr;
};

} // namespace streamexecutor::bench
