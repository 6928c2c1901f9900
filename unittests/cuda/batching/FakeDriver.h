/// \file
/// A stand-in for a current CUDA driver, with graphs. It runs nothing, but logs the work that it is
/// given, and complains of calls that a real driver would not survive.
#pragma once

#include <cuda.h>

#include <cstdint>
#include <string>
#include <vector>

namespace streamexecutor::test::fake {

/// The kernels that it knows. Each starts with a 32-bit number.
inline constexpr const char *ptx = R"(
  .version 8.0
  .target sm_90
  .address_size 64
  .entry a(.param .u32 number) { ret; }
  .entry b(.param .u32 number) { ret; }
  .entry c(.param .u32 number) { ret; }
  .entry launchesOthers(.param .u32 number) { ret; }
  .entry hasClusters(.param .u32 number) { ret; }
  .entry needsBlocksOf32(.param .u32 number) { ret; }
  .entry mixed(.param .u32 number, .param .u8 small, .param .u64 memory, .param .b8 odd[13]) { ret; }
  .entry large(.param .u32 number, .param .b8 data[2000]) { ret; })";

/// A launch, or other work under the name of its driver function.
struct Work {
  CUstream stream = nullptr;
  std::string name;
  std::uint32_t number = 0;
  std::string arguments; ///< The bytes of all parameters, with no padding.
  unsigned module = 0;   ///< Counts the modules that were loaded.
  unsigned blocks = 0;
  bool isFromGraph = false;
  bool startsEarly = false;
};

struct Counts {
  std::size_t launches = 0; ///< Direct or from a graph.
  std::size_t replays = 0;
  std::size_t patches = 0;
  std::size_t builds = 0;
  std::size_t liveGraphs = 0;
  std::size_t liveNodes = 0;
};

/// What the driver does wrong, on request.
struct Behaviour {
  /// Launches with this number, which is not zero, fail however they are given.
  std::uint32_t refusedNumber = 0;
  CUresult refusal = CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES;
  /// The call that gives it this launch waits until the behaviour changes, as on a full queue.
  std::uint32_t blockedNumber = 0;
  bool refusesBuilds = false;
  bool refusesPatches = false;
  bool refusesReplays = false;
  bool isStalled = false; ///< No event completes.
  bool isBusy = false;    ///< What cuStreamQuery says of every stream.
};

/// Both in the order that they came, since they were last taken.
std::vector<Work> takeWork();
std::vector<std::string> takeComplaints();
Counts getCounts();
void setBehaviour(const Behaviour &behaviour);
bool isBlocked();

/// A real driver shuts down in an exit handler that cuInit registers. This one calls `check` then.
void callAtShutdown(void (*check)());

/// Makes the primary context current on this thread, as the CUDA runtime does, or takes it away.
void setContextCurrent(bool isCurrent);

} // namespace streamexecutor::test::fake
