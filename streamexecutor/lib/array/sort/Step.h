/// \file
/// Loads and launches the steps in device/, which StepBlock.cuh describes.
///
///     const auto kernel = StepKernel::get(SE_STEP_FOR(countDigits, u32), device, {.threads =
///     256}); kernel->launch(stream, {count, span}, pass, {keys}, {table});
#pragma once

#include "array/ArrayStorage.h"

#include <streamexecutor/array/detail/ArrayProgram.h>

// Each group needs those above it.
#include "array/sort/device/StepBlock.cuh"
#include "array/sort/device/StepKeys.cuh"

#include "array/sort/device/StepCompact.cuh"
#include "array/sort/device/StepHistogram.cuh"
#include "array/sort/device/StepRadix.cuh"
#include "array/sort/device/StepRunSums.cuh"
#include "array/sort/device/StepSearch.cuh"

namespace streamexecutor::detail::steps {

inline constexpr std::size_t mostInputs = 4, mostOutputs = 3;
using ParameterWords = std::array<u64, 6>;

class StepKernel;

/// One instance of a step.
struct Step {
  const char *name;
  std::array<const char *, 2> types; ///< Its template arguments, as far as it has any.
  std::size_t inputs;
  std::size_t outputs;
  /// `memory` has mostInputs inputs, and then the outputs.
  void (*runOnHost)(const Block &, const ParameterWords &, void *const *memory);
  mutable std::atomic<const StepKernel *> kernels{nullptr}; ///< A list, one for each device.
};

/// How a step is built for a GPU. Every use of a step on one device must give the same.
struct GpuShape {
  unsigned threads = 256;
  unsigned blocksPerUnit = 1; ///< So many blocks must fit a compute unit, which limits registers.
  unsigned items = 1;         ///< SE_ITEMS.
  /// The last blocks run first, while the cache still has what the step before them read last.
  bool isReversed = false;
};

/// `count` elements, of which each block takes `span`.
struct Split {
  u64 count;
  u64 span;

  u64 getBlocks() const noexcept { return (count + span - 1) / span; }
};

/// Whether steps run there with one thread in a block.
bool isSerial(const DeviceInfo &device) noexcept;
/// Shares the elements among the device's compute units, in whole tiles.
Split splitEvenly(const DeviceInfo &device, u64 count, u64 tile, u64 blocksPerGpuUnit,
                  u64 mostBlocks = 1 << 16) noexcept;

class StepKernel {
public:
  using Arrays = std::initializer_list<const ArrayView *>;

  /// Loads the step on first use. The result lives until the process ends.
  static Expected<const StepKernel *> get(const Step *step, const Device &device,
                                          GpuShape shape = {}) noexcept;

  /// Orders the arrays against other streams. One that the step will not touch may be null, but not
  /// the first output. An error lands on the stream.
  template <typename Parameters>
  void launch(Stream &stream, Split split, const Parameters &parameters, Arrays inputs,
              Arrays outputs) const noexcept {
    static_assert(sizeof parameters <= sizeof(ParameterWords));
    ParameterWords words{};
    std::memcpy(words.data(), &parameters, sizeof parameters);
    launchWords(stream, split, words, inputs, outputs);
  }

private:
  struct Arguments;
  using Input = GlobalDeviceMemory<const std::byte>;
  using Typed = Kernel<Arguments, Input, Input, Input, Input, Bytes, Bytes, Bytes>;

  StepKernel(const Device &device, Typed kernel, unsigned blockThreads) noexcept
      : device_(device), kernel_(std::move(kernel)), threads_(blockThreads) {}
  static Expected<Typed> createOnHost(const Step &step, const Device &device);
  void launchWords(Stream &stream, Split split, const ParameterWords &parameters, Arrays inputs,
                   Arrays outputs) const noexcept;

  Device device_;
  Typed kernel_;
  unsigned threads_;
  const StepKernel *next_ = nullptr;
};

/// How device code spells a template argument.
template <typename T> extern const char *const spelling;
#define SE_SPELL(T) template <> inline constexpr const char *spelling<T> = #T;
// clang-format off
SE_SPELL(i8) SE_SPELL(i16) SE_SPELL(i32) SE_SPELL(i64) SE_SPELL(float) SE_SPELL(double)
SE_SPELL(u8) SE_SPELL(u16) SE_SPELL(u32) SE_SPELL(u64) SE_SPELL(NoValue)
SE_SPELL(FloatKey<u16>) SE_SPELL(FloatKey<u32>) SE_SPELL(FloatKey<u64>)
SE_SPELL(NarrowBins) SE_SPELL(WholeBins) SE_SPELL(RealBins)
// clang-format on
#undef SE_SPELL

                template <auto function>
                struct StepSignature;
template <typename Parameters, typename... Element,
          void (*function)(Block, Parameters, Element *...)>
struct StepSignature<function> {
  static constexpr std::size_t inputs = (std::size_t{std::is_const_v<Element>} + ...);
  static constexpr std::size_t outputs = sizeof...(Element) - inputs;
  static_assert(inputs <= mostInputs && outputs <= mostOutputs);

  static void run(const Block &block, const ParameterWords &parameters, void *const *memory) {
    [&]<std::size_t... I>(std::index_sequence<I...>) {
      function(block, fromBits<Parameters>(parameters),
               static_cast<Element *>(memory[I < inputs ? I : mostInputs + I - inputs])...);
    }
    (std::index_sequence_for<Element...>());
  }
};

template <auto function, typename... Types> const Step *describeStep(const char *name) {
  using Signature = StepSignature<function>;
  static const Step step{
      name, {spelling<Types>...}, Signature::inputs, Signature::outputs, &Signature::run};
  return &step;
}

} // namespace streamexecutor::detail::steps

/// A `const Step *`, for a plain step and for an instance of a template.
#define SE_STEP(name) describeStep<&name>(#name)
#define SE_STEP_FOR(name, ...) describeStep<&name<__VA_ARGS__>, __VA_ARGS__>(#name)
