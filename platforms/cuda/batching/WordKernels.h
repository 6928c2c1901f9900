/// \file
/// Small copies and fills as launches of the plugin's own kernels.
///
/// A chain has only kernel nodes, so that any node can be patched to any launch. As a kernel, a
/// copy or a fill in the middle of a burst is held with the launches around it.
#pragma once

#include "cuda/runtime/Kernel.h"

#include <array>
#include <memory>
#include <mutex>
#include <set>

namespace streamexecutor::cuda {

/// An SeLaunch, with the arguments that it points to.
class WordLaunch {
public:
  /// `source` is an address for the copy kernel, and a 32-bit word for the fill kernel.
  template <typename Source>
  WordLaunch(Kernel &kernel, CUdeviceptr destination, Source source, std::uint64_t bytes)
      : WordLaunch(kernel, destination, &source, sizeof source, bytes) {}
  WordLaunch(const WordLaunch &) = delete;
  WordLaunch &operator=(const WordLaunch &) = delete;

  const SeLaunch &get() const { return launch_; }

private:
  WordLaunch(Kernel &kernel, CUdeviceptr destination, const void *source, std::size_t sourceBytes,
             std::uint64_t bytes);

  CUdeviceptr destination_;
  std::uint64_t source_ = 0;
  std::uint32_t wordCount_;
  std::array<const void *, 3> addresses_{&destination_, &source_, &wordCount_};
  std::array<std::size_t, 3> sizes_;
  std::array<std::uint8_t, 3> kinds_;
  std::array<std::size_t, 3> offsets_{};
  SeLaunch launch_{};
};

class WordKernels {
public:
  /// Null if the driver refuses them. `context` is current.
  static std::unique_ptr<WordKernels> load(CUcontext context);

  /// Whether the range is whole words, and so small that the driver's call would cost more than
  /// the work does.
  static bool suits(CUdeviceptr address, std::uint64_t bytes) {
    constexpr std::uint64_t mostBytes = std::uint64_t{1} << 20;
    return (address | bytes) % sizeof(std::uint32_t) == 0 && bytes <= mostBytes;
  }

  /// A kernel must not write constant memory, since the next one could still find the old value in
  /// its cache. A module's variable may be constant, and so may any memory that is wrapped.
  void noteVariable(const SeMemory *memory);
  void noteWrappedMemory() { hasWrappedMemory_ = true; }
  bool mayWrite(const SeMemory *memory) const;

  /// Both ranges suit.
  WordLaunch makeCopy(CUdeviceptr destination, CUdeviceptr source, std::uint64_t bytes) {
    return {copy_, destination, source, bytes};
  }
  WordLaunch makeFill(CUdeviceptr destination, std::uint32_t word, std::uint64_t bytes) {
    return {fill_, destination, word, bytes};
  }

private:
  Owner<CUmodule, &Driver::ModuleUnload> module_;
  Kernel copy_;
  Kernel fill_;

  std::atomic<bool> hasWrappedMemory_ = false;
  std::atomic<bool> hasVariables_ = false;
  mutable std::mutex mutex_;
  std::set<const SeMemory *> variables_; ///< Those of unloaded modules too, which does no harm.
};

} // namespace streamexecutor::cuda
