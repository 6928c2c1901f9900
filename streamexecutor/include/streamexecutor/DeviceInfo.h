/// \file
/// What a device is, what it can do, and what it has done.
#pragma once

#include <streamexecutor/LaunchDimensions.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace streamexecutor {

/// What sort of processor a device is.
enum class DeviceKind { Other, CPU, GPU };

/// Features that only some devices have. Using a missing one gives Unsupported, unless said here.
enum class Capability {
  DevicePointers = 0,               ///< getDevicePointer.
  PinnedAllocation = 1,             ///< Without it, allocateHostMemory gives ordinary memory.
  PinnedRegistration = 2,           ///< Without it, registered memory stays pageable.
  NativePitchedCopy = 3,            ///< Without it, regions are copied row by row.
  EventTiming = 4,                  ///< Event::elapsedSince.
  Compile = 5,                      ///< Device::compile.
  Link = 6,                         ///< Device::compileObject and Device::link.
  Globals = 7,                      ///< Module::getGlobal.
  DeviceFunctions = 8,              ///< Module::getFunction and Module::createFunctionTable.
  NativeGraphs = 9,                 ///< Without it, the core replays a graph step by step.
  CooperativeLaunch = 10,           ///< LaunchOptions::cooperative.
  Clusters = 11,                    ///< LaunchOptions::cluster.
  ProgrammaticDependentLaunch = 12, ///< LaunchOptions::programmaticDependent.
  StreamPriorities = 13,            ///< StreamOptions::priority.
  Occupancy = 14,                   ///< KernelBase::getOccupancy.
  DoublePrecision = 15,             ///< `double` in device code.
  Barriers = 16,                    ///< `__syncthreads` and HostThread::barrier.
  HostAddressable = 17,             ///< The CPU can use the device's addresses.
};

/// A device's names, limits and capabilities, from Device::getInfo.
struct DeviceInfo {
  std::string id;       ///< As PlatformManager::getDevice takes it: "cuda:0".
  std::string platform; ///< "cuda".
  std::string name;     ///< "NVIDIA H100".
  std::string driver;   ///< Its vendor and version, for people.
  DeviceKind kind = DeviceKind::Other;
  std::vector<std::string> formats; ///< The code that it takes, best first.
  std::size_t totalMemoryBytes = 0;
  std::size_t maxAllocationBytes = 0;
  std::size_t maxSharedBytes = 0;     ///< For one block.
  std::size_t maxParameterBytes = 0;  ///< For all of one kernel's parameters.
  std::size_t maxThreadsPerBlock = 0; ///< A kernel may allow fewer: see KernelAttributes.
  BlockDimensions maxBlock;
  GridDimensions maxGrid;
  std::size_t computeUnits = 0; ///< Multiprocessors or cores.
  std::size_t warpSize = 0;
  /// A slice passed to a kernel must start at a multiple of this many bytes.
  std::size_t sliceAlignment = 1;
  unsigned architectureMajor = 0; ///< On CUDA, the compute capability.
  unsigned architectureMinor = 0;
  unsigned maxStreamPriority = 0; ///< See StreamOptions.
  std::uint64_t capabilities = 0; ///< One bit for each Capability.

  /// Whether the device offers `capability`.
  bool has(Capability capability) const noexcept {
    return (capabilities >> static_cast<unsigned>(capability) & 1) != 0;
  }
};

/// Totals since the process opened the device. Work counts when it is queued.
struct DeviceStats {
  std::uint64_t launches = 0;
  std::uint64_t bytesH2D = 0;
  std::uint64_t bytesD2H = 0;
  std::uint64_t bytesInUse = 0;    ///< Device memory that live handles asked for.
  std::uint64_t bytesReserved = 0; ///< Device memory taken from the driver, the pool's included.
  std::uint64_t compilations = 0;  ///< Runs of a compiler or linker.
  std::uint64_t cacheHits = 0;     ///< Runs that the compile cache saved.
};

} // namespace streamexecutor
