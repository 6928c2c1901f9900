/// \file
/// An expression as data. Its shape is static, one ArrayProgram for each C++ type, so the library
/// finds its kernel again by following a pointer. Its arrays and numbers come with each run.
#pragma once

#include <streamexecutor/array/detail/ArrayView.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <span>

namespace streamexecutor::detail {

template <typename T>
concept Number = (std::is_integral_v<T> && sizeof(T) <= 8) || std::is_same_v<T, float> ||
                 std::is_same_v<T, double> || ShortFloat<T>;

/// The type in which a Number takes part in an operation.
template <typename T> using Computed = std::conditional_t<ShortFloat<T>, float, T>;

/// A Number, as generated code knows it.
struct NumberType {
  enum Kind : char {
    Bool = 'b',
    Signed = 'i',
    Unsigned = 'u',
    Float = 'f',
    Half = 'h',
    BFloat = 'g'
  };
  Kind kind;
  std::uint8_t bytes;
};

template <Number T>
inline constexpr NumberType numberType{std::is_same_v<T, bool>       ? NumberType::Bool
                                       : std::is_same_v<T, half>     ? NumberType::Half
                                       : std::is_same_v<T, bfloat16> ? NumberType::BFloat
                                       : std::is_floating_point_v<T> ? NumberType::Float
                                       : std::is_signed_v<T>         ? NumberType::Signed
                                                                     : NumberType::Unsigned,
                                       sizeof(T)};

/// Leaves take their arrays and numbers in order, from left to right.
struct NodeInfo {
  enum class Kind : std::uint8_t {
    Element,
    Broadcast,
    Constant,
    Conversion,
    Operation,
    Function,
    // AlgorithmNodes.h describes these.
    Position,
    Uniform,
    Normal,
    GatherIndex,
    ScatterIndex,
    Lookup,
    Placement
  };
  Kind kind;
  NumberType type;
  const char *name = nullptr;
  std::array<const NodeInfo *, 3> operands{};
};

/// With these, a kernel's parameters fit the 1,024 bytes that every OpenCL device allows.
inline constexpr std::size_t maxArrayOperands = 30;
inline constexpr std::size_t maxConstantOperands = 32;

/// One block's share of a run, on a device that takes C++ functions.
struct HostChunk {
  void *output;
  /// The operands; then the stream's BadIndex, if the program checks indices; then a prefix sum's
  /// running totals, or the positions of the chunks' extremes.
  void *const *arrays;
  const std::uint64_t *constants;
  std::size_t index;
  std::size_t begin;
  std::size_t end;
};

enum class ProgramKind : std::uint8_t {
  Map,
  Sum,
  Min,
  Max,
  InclusiveScan,
  ExclusiveScan,
  Any,
  All,
  CountNonzero,
  Mean, ///< Gives the sum.
  ArgMin,
  ArgMax,
  Scatter,
  ScatterAdd,
  Mark ///< The condition of copyIf, on a GPU.
};

class ProgramKernel;

struct ArrayProgram {
  ProgramKind kind;
  const NodeInfo *root;
  std::uint32_t arrayCount;
  std::uint32_t constantCount;
  std::uint32_t broadcasts; ///< A bit for each array operand that need not have the common size.
  void (*runOnHost)(const HostChunk &);
  const ArrayProgram *totals = nullptr;  ///< For a prefix sum: adds up each chunk.
  const ArrayProgram *combine = nullptr; ///< Runs over the chunks' results.
  mutable std::atomic<const ProgramKernel *> kernels{nullptr}; ///< A list, one for each device.
};

struct ProgramCall {
  const ArrayProgram &program;
  const ArrayRef *arrays;
  const std::uint64_t *constants;
};

/// Queues the program on its first array's stream, and gives its result.
SE_API Expected<ArrayRef> runProgram(const ProgramCall &call) noexcept;
/// The same, but an error lands on that stream and in the result.
SE_API ArrayRef queueProgram(const ProgramCall &call) noexcept;
/// Queues a Map on the destination's stream, where an error lands.
SE_API void assignProgram(const ProgramCall &call, const ArrayRef &destination) noexcept;
/// Queues a Scatter or ScatterAdd on the destination's stream.
SE_API Error scatterProgram(const ProgramCall &call, const ArrayRef &destination) noexcept;

} // namespace streamexecutor::detail
