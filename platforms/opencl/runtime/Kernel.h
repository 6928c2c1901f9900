/// \file
/// A kernel that several threads can launch at once.
#pragma once

#include "opencl/runtime/Context.h"
#include "opencl/runtime/GridWidths.h"
#include "opencl/runtime/OffsetParameters.h"

#include <atomic>
#include <vector>

namespace streamexecutor::opencl {

/// Identifies what an argument was set to. Two that are equal and `isKnown` need only one call.
struct ArgumentKey {
  bool operator==(const ArgumentKey &) const = default;

  std::array<std::uint64_t, 2> bits{}; ///< A small value, or a memory's id and offset.
  std::uint32_t bytes = 0;
  std::uint8_t kind = 0;
  bool isKnown = false;
};

enum class Binding : std::uint8_t { None, Buffer, Svm };

/// A cl_kernel holds its arguments, so only one launch can use it at a time.
struct KernelInstance {
  std::atomic<bool> busy = false;
  Owned<cl_kernel> handle;
  std::uint64_t reachableVersion = 0;
  std::vector<ArgumentKey> arguments; ///< One for each parameter that is not an offset.
  std::vector<Binding> bindings;      ///< Likewise.
  /// The sub-buffers of the launch in progress. Setting an argument does not retain it.
  std::vector<Owned<cl_mem>> views;
  std::atomic<KernelInstance *> next = nullptr;
  std::unique_ptr<KernelInstance> nextOwner;
};

class Kernel final : public plugin::PlatformKernel {
public:
  struct GiveBack {
    void operator()(KernelInstance *instance) const {
      instance->views.clear();
      instance->busy.store(false, std::memory_order_release);
    }
  };
  using Lease = std::unique_ptr<KernelInstance, GiveBack>;

  /// `program` must outlive the kernel.
  Kernel(const Context &context, cl_program program, std::string name, Owned<cl_kernel> handle,
         OffsetPointers withOffsets);

  /// An instance for this thread alone. If all are busy it makes another, rather than wait for a
  /// launch that may itself be waiting for room in some other stream.
  Expected<Lease> acquire() {
    if (!first_.busy.exchange(true, std::memory_order_acquire)) [[likely]]
      return Lease(&first_);
    return acquireAnother();
  }

  /// Gives `instance` a new cl_kernel, with no arguments set.
  Error renew(KernelInstance &instance) const;

  /// This kernel, or `inWarps` if the block suits it.
  Kernel &selectFor(const std::array<std::size_t, 3> &block) {
    if (!inWarps || block[0] % warpSize != 0)
      return *this;
    const std::size_t limit = inWarps->info.maxThreadsPerBlock; // Zero if it is the device's.
    return limit == 0 || block[0] * block[1] * block[2] <= limit ? *inWarps : *this;
  }

  const OffsetPointers offsetPointers;
  /// The same kernel with sub-groups for its warps, if se-compile wrote one for this device.
  Kernel *inWarps = nullptr;
  /// From reqd_work_group_size, or zeros.
  std::array<std::size_t, 3> requiredBlock{};
  /// See Workarounds::breaksKernelsWithoutParameters.
  bool hasPlaceholder = false;
  std::shared_ptr<GridWidths> widths; ///< Null unless the driver needs it.
  GridWidths::Widest widest;          ///< Guarded by `widths`.

private:
  Expected<Lease> acquireAnother();
  void adopt(KernelInstance &instance, Owned<cl_kernel> handle) const;

  KernelInstance first_;
  cl_program program_;
  std::string name_;
  std::mutex growthMutex_;
};

} // namespace streamexecutor::opencl
