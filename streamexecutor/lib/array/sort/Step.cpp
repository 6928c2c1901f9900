#include "array/sort/Step.h"

#include "array/Generator.h"
#include "array/ProgramKernel.h"
#include "support/Errors.h"

#include <streamexecutor/MultiKernelLoaderSpec.h>
#include <streamexecutor/array/detail/Snippet.h>

#include <algorithm>

namespace streamexecutor::detail::steps {
namespace {

constexpr std::string_view stepsText =
#include "StepBlock.cuh.inc"
#include "StepKeys.cuh.inc"
// Each of these needs only some of those before it.
#include "StepCompact.cuh.inc"
#include "StepHistogram.cuh.inc"
#include "StepRadix.cuh.inc"
#include "StepRadixTiles.cuh.inc"
#include "StepRunSums.cuh.inc"
#include "StepSearch.cuh.inc"
// And this needs all.
#include "StepEntry.cu.inc"
    ;

bool takesHostFunctions(const DeviceInfo &device) noexcept {
  return std::ranges::find(device.formats, "host-function") != device.formats.end();
}

std::string getKernelName(const Step &step) { return fmt::format("array_{}", step.name); }

Source makeStepSource(const Step &step, const DeviceInfo &device, GpuShape shape) {
  std::string call = step.name;
  if (step.types[0])
    call += fmt::format("<{}{}{}>", step.types[0], step.types[1] ? ", " : "",
                        step.types[1] ? step.types[1] : "");
  call += "(block, parameters";
  for (std::size_t i = 0; i < step.inputs; ++i)
    call += fmt::format(", SE_INPUT({})", i);
  for (std::size_t i = 0; i < step.outputs; ++i)
    call += fmt::format(", SE_OUTPUT({})", i);

  const std::string name = getKernelName(step);
  Source source =
      Source::cuda(fmt::format("{}{}", getOrderingMacros(device), stepsText), name + ".cu");
  source.define("SE_NAME", name)
      .define("SE_STEP", call + ")")
      .define("SE_THREADS", shape.threads)
      .define("SE_ITEMS", shape.items)
      .define("SE_IS_REVERSED", int{shape.isReversed})
      .define("SE_BOUNDS",
              fmt::format("__launch_bounds__({}, {})", shape.threads, shape.blocksPerUnit))
      .define("SE_HAS_DOUBLE", int{device.has(Capability::DoublePrecision)});
  return source;
}

} // namespace

/// The twin of StepArguments in device/StepEntry.cu. Allocations are passed whole, with offsets in
/// bytes, since some devices take only aligned slices.
struct StepKernel::Arguments {
  u64 count;
  u64 span;
  std::array<u64, mostInputs + mostOutputs> offsets;
  ParameterWords parameters;
};

bool isSerial(const DeviceInfo &device) noexcept {
  return device.kind == DeviceKind::CPU || takesHostFunctions(device) ||
         !device.has(Capability::Barriers) || device.maxSharedBytes < 32 << 10 ||
         std::min(device.maxThreadsPerBlock, device.maxBlock.X) < GpuShape().threads;
}

Split splitEvenly(const DeviceInfo &device, u64 count, u64 tile, u64 blocksPerGpuUnit,
                  u64 mostBlocks) noexcept {
  const u64 units = std::max<u64>(device.computeUnits, 1);
  // Long work on a CPU is cut finer, so that one busy core does not hold up the rest.
  const u64 perUnit =
      isSerial(device) ? std::clamp<u64>(count / units >> 18, 1, 4) : blocksPerGpuUnit;
  // A block counts its elements in 32 bits.
  const u64 blocks = std::max(std::min(units * perUnit, mostBlocks), (count >> 31) + 1);
  return {count, std::max<u64>(divideUp(divideUp(count, blocks), tile), 1) * tile};
}

Expected<StepKernel::Typed> StepKernel::createOnHost(const Step &step, const Device &device) {
  const auto entry = [run = step.runOnHost](const HostThread &thread, const Arguments &arguments,
                                            const std::byte *in0, const std::byte *in1,
                                            const std::byte *in2, const std::byte *in3,
                                            std::byte *out0, std::byte *out1, std::byte *out2) {
    const std::array<const std::byte *, mostInputs + mostOutputs> whole{in0,  in1,  in2, in3,
                                                                        out0, out1, out2};
    std::array<void *, whole.size()> memory{};
    for (std::size_t i = 0; i < memory.size(); ++i)
      memory[i] = const_cast<std::byte *>(whole[i] + arguments.offsets[i]);
    const u64 begin = thread.blockIdx.x * arguments.span;
    run({begin, std::min(begin + arguments.span, arguments.count), u32(thread.blockIdx.x),
         u32(thread.gridDim.x), 0},
        arguments.parameters, memory.data());
  };
  Expected<Typed> kernel =
      device.createKernel<Typed>(MultiKernelLoaderSpec().addHostKernel(getKernelName(step), entry));
  if (kernel)
    markSelfContained(*kernel);
  return kernel;
}

Expected<const StepKernel *> StepKernel::get(const Step *step, const Device &device,
                                             GpuShape shape) noexcept {
  const auto find = [&](const StepKernel *list) {
    while (list && list->device_ != device)
      list = list->next_;
    return list;
  };
  const StepKernel *list = step->kernels.load(std::memory_order_acquire);
  if (const StepKernel *known = find(list)) [[likely]]
    return known;
  return guard([&]() -> Expected<const StepKernel *> {
    const DeviceInfo &info = device.getInfo();
    if (isSerial(info))
      shape = {.threads = 1};
    Expected<Typed> kernel =
        takesHostFunctions(info)
            ? createOnHost(*step, device)
            : asDependent(device, device.createKernel<Typed>(MultiKernelLoaderSpec().addSource(
                                      getKernelName(*step), makeStepSource(*step, info, shape))));
    if (!kernel)
      return kernel.takeError();
    auto loaded =
        std::make_unique<StepKernel>(StepKernel(device, std::move(*kernel), shape.threads));
    // If threads race, all use the winner's: updating a graph needs the very same kernel.
    for (loaded->next_ = list; !step->kernels.compare_exchange_weak(list, loaded.get());
         loaded->next_ = list)
      if (const StepKernel *known = find(list))
        return known;
    return loaded.release();
  });
}

void StepKernel::launchWords(Stream &stream, Split split, const ParameterWords &parameters,
                             Arrays inputs, Arrays outputs) const noexcept {
  std::array<const ArrayView *, mostInputs + mostOutputs> arrays{};
  std::ranges::copy(inputs, arrays.begin());
  std::ranges::copy(outputs, arrays.begin() + mostInputs);
  Arguments arguments{split.count, split.span, {}, parameters};
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    if (arrays[i]) {
      arguments.offsets[i] = getBytes(*arrays[i]).begin;
      beginUse(*arrays[i], stream, i >= mostInputs);
    }
  }
  // A spare slot repeats the first output, but writes none of it.
  const auto pass = [&]<typename Byte>(std::size_t i, Byte *) {
    const ArrayView &array = *arrays[arrays[i] ? i : mostInputs];
    const ByteRun bytes = getBytes(array);
    const bool isWritten = arrays[i] && i >= mostInputs;
    return WholeMemory<Byte>{Access::impl(array.storage->memory).get(),
                             {bytes.begin, isWritten ? bytes.end - bytes.begin : 0}};
  };
  constexpr const std::byte *in = nullptr;
  constexpr std::byte *out = nullptr;
  stream.thenLaunch(threads_, split.getBlocks(), kernel_, arguments, pass(0, in), pass(1, in),
                    pass(2, in), pass(3, in), pass(4, out), pass(5, out), pass(6, out));
  for (std::size_t i = 0; i < arrays.size(); ++i)
    if (arrays[i])
      endUse(*arrays[i], stream, i >= mostInputs);
}

} // namespace streamexecutor::detail::steps
