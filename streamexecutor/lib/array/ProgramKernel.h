/// \file
/// An ArrayProgram, loaded on one device.
#pragma once

#include "array/ArrayStorage.h"

#include <streamexecutor/array/detail/ArrayProgram.h>

namespace streamexecutor::detail {

/// The fewest elements that a block of a reduction or prefix sum takes. Spans are multiples of it.
inline constexpr std::uint64_t tileElements = 8192;

constexpr std::uint64_t divideUp(std::uint64_t a, std::uint64_t b) { return a / b + (a % b != 0); }

/// The threads in a block of generated code: a power of four. On a CPU it is 1, and that thread
/// walks its elements in order.
std::uint64_t getBlockThreads(const DeviceInfo &device) noexcept;

/// The span that shares a reduction's sequential work evenly between its two passes.
std::uint64_t getReductionSpan(std::uint64_t count) noexcept;

/// The span that gives each compute unit an equal share of a scatter, in few blocks, since each
/// block of a ScatterAdd adds its own totals to a small output.
std::uint64_t getScatterSpan(std::uint64_t count, const DeviceInfo &device) noexcept;

/// The output, the operands, a BadIndex, and a value for each block.
inline constexpr std::size_t maxSlots = maxArrayOperands + 3;

/// Allocations are passed whole, since some devices take only aligned slices.
struct Location {
  const Bytes *memory;
  std::uint64_t offset;
  std::uint64_t writtenBytes; ///< From that offset on.
};

struct KernelCall {
  std::uint64_t count;
  std::uint64_t span; ///< The elements for each block.
  /// The output, and then the others as HostChunk::arrays lists them.
  std::span<const Location> memory;
  std::span<const std::uint64_t> constants;
};

/// Launches a checked program once, on the output's stream. A Map takes a span of zero.
Error launchProgram(const ProgramCall &call, const ArrayView &output, std::uint64_t count,
                    std::uint64_t span) noexcept;

class ProgramKernel {
public:
  /// Loads the program on first use. The result lives until the process ends.
  static Expected<const ProgramKernel *> get(const ArrayProgram &program,
                                             const Device &device) noexcept;
  virtual ~ProgramKernel() = default;

  /// The span that a Map must be launched with.
  std::uint64_t getMapSpan() const noexcept { return mapSpan_; }
  /// If so, a launch has a Location for the BadIndex, which the stream replaces with its own.
  bool checksIndices() const noexcept { return checksIndices_; }
  virtual void launch(Stream &stream, const KernelCall &call) const noexcept = 0;

protected:
  ProgramKernel(const Device &device, std::uint64_t mapSpan, bool checksIndices) noexcept
      : device_(device), mapSpan_(mapSpan), checksIndices_(checksIndices) {}

private:
  static const ProgramKernel *find(const ProgramKernel *list, const Device &device) noexcept;

  Device device_;
  std::uint64_t mapSpan_;
  bool checksIndices_;
  const ProgramKernel *next_ = nullptr;
};

} // namespace streamexecutor::detail
