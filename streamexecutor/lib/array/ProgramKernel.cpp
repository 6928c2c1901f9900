// A launch is typed, and a program's arguments are only counted. So each program takes the smallest
// of a few signatures that has room for it, and its spare memory parameters repeat the output.
#include "array/ProgramKernel.h"

#include "array/Generator.h"
#include "array/HostDraws.h"
#include "support/Errors.h"

#include <streamexecutor/MultiKernelLoaderSpec.h>
#include <streamexecutor/array/detail/Snippet.h>
#include <streamexecutor/detail/BadIndex.h>

#include <algorithm>

namespace streamexecutor::detail {
namespace {

constexpr std::uint64_t cpuMapSpan = 4096;

using Loaded = Expected<std::unique_ptr<ProgramKernel>>;

bool takes(const DeviceInfo &device, std::string_view format) {
  return std::ranges::find(device.formats, format) != device.formats.end();
}

/// The twin of ArrayArguments in device/ArrayCommon.cuh.
template <std::size_t slots> struct Arguments {
  std::uint64_t count;
  std::uint64_t span;
  std::array<std::uint64_t, slots> offsets;
  std::array<std::uint64_t, slots> constants;
};

template <typename T, std::size_t> using Repeated = T;

template <typename Slots> class SizedKernel;
template <std::size_t... I>
class SizedKernel<std::index_sequence<I...>> final : public ProgramKernel {
  static constexpr std::size_t slots = sizeof...(I);
  using Typed = Kernel<Arguments<slots>, Repeated<Bytes, I>...>;

public:
  static Loaded load(const ArrayProgram &program, const Generator &generator,
                     const Device &device) {
    const DeviceInfo &info = device.getInfo();
    const bool isHostCode = takes(info, "host-function");
    const std::uint64_t threads = isHostCode ? 1 : getBlockThreads(info);
    Expected<Typed> kernel = isHostCode ? createOnHost(program, generator, device)
                                        : asDependent(device, compile(generator, device, threads));
    if (!kernel)
      return kernel.takeError();
    // The arguments' struct and the output come before the operands.
    if (generator.checksIndices())
      markChecksIndices(*kernel, 2 + program.arrayCount);
    return std::make_unique<SizedKernel>(device, std::move(*kernel), threads,
                                         threads == 1 ? cpuMapSpan : threads * generator.getLanes(),
                                         generator.checksIndices());
  }

  SizedKernel(const Device &device, Typed kernel, std::uint64_t threads, std::uint64_t mapSpan,
              bool checksIndices)
      : ProgramKernel(device, mapSpan, checksIndices), kernel_(std::move(kernel)),
        threads_(threads) {}

  void launch(Stream &stream, const KernelCall &call) const noexcept override {
    const auto at = [&](std::size_t i) { return call.memory[i < call.memory.size() ? i : 0]; };
    Arguments<slots> arguments{call.count, call.span, {at(I).offset...}, {}};
    std::ranges::copy(call.constants, arguments.constants.begin());
    stream.thenLaunch(
        threads_, divideUp(call.count, call.span), kernel_, arguments,
        WholeMemory<std::byte>{Access::impl(*at(I).memory).get(),
                               {at(I).offset, I < call.memory.size() ? at(I).writtenBytes : 0}}...);
  }

private:
  /// An expression is made of the library's own operations, and so runs none of the user's code.
  static Expected<Typed> createOnHost(const ArrayProgram &program, const Generator &generator,
                                      const Device &device) {
    Expected<Typed> kernel = device.createKernel<Typed>(MultiKernelLoaderSpec().addHostKernel(
        generator.getName(), HostEntry{program.runOnHost, generator.getDraws()}));
    const bool usesHeap = !generator.getDraws().empty() || program.kind == ProgramKind::ScatterAdd;
    if (kernel && !usesHeap)
      markSelfContained(*kernel);
    return kernel;
  }

  static Expected<Typed> compile(const Generator &generator, const Device &device,
                                 std::uint64_t threads) {
    const DeviceInfo &info = device.getInfo();
    const Dialect dialect = takes(info, "opencl-c") ? Dialect::OpenCL : Dialect::CUDA;
    const Expected<Source> source = generator.makeSource(info, dialect, slots, threads);
    if (!source)
      return source.takeError();
    const auto create = [&](const Source &code) {
      return device.createKernel<Typed>(
          MultiKernelLoaderSpec().addSource(generator.getName(), code));
    };
    // OpenCL lets these be a few bits off, unless given an option that some devices refuse.
    if (dialect == Dialect::OpenCL && generator.dividesOrTakesRoots())
      if (auto exact = create(Source(*source).addOption("-cl-fp32-correctly-rounded-divide-sqrt")))
        return exact;
    return create(*source);
  }

  struct HostEntry {
    void operator()(const HostThread &thread, const Arguments<slots> &arguments,
                    Repeated<std::byte *, I>... memory) const {
      std::array<void *, slots> addresses{(memory + arguments.offsets[I])...};
      const std::uint64_t begin = thread.blockIdx.x * arguments.span;
      const HostChunk chunk{addresses[0],
                            &addresses[1],
                            arguments.constants.data(),
                            thread.blockIdx.x,
                            begin,
                            begin + std::min(arguments.span, arguments.count - begin)};
      if (draws.empty())
        run(chunk);
      else
        runWithDraws(run, chunk, &addresses[1], draws);
    }
    void (*run)(const HostChunk &);
    std::vector<DrawOperand> draws;
  };

  Typed kernel_;
  std::uint64_t threads_;
};

template <std::size_t slots, std::size_t... larger>
Loaded loadSmallest(const ArrayProgram &program, const Generator &generator, const Device &device) {
  if constexpr (sizeof...(larger) > 0) {
    if (slots < generator.getSlotCount() || slots < program.constantCount)
      return loadSmallest<larger...>(program, generator, device);
  } else {
    static_assert(slots >= std::max(maxSlots, maxConstantOperands));
  }
  return SizedKernel<std::make_index_sequence<slots>>::load(program, generator, device);
}

} // namespace

std::uint64_t getBlockThreads(const DeviceInfo &device) noexcept {
  std::uint64_t threads = device.kind == DeviceKind::CPU ? 1 : 256;
  while (threads > 1 && threads > std::min(device.maxThreadsPerBlock, device.maxBlock.X))
    threads /= 4;
  return threads;
}

std::uint64_t getReductionSpan(std::uint64_t count) noexcept {
  std::uint64_t span = tileElements;
  while (divideUp(count, span) > span)
    span *= 2;
  return span;
}

std::uint64_t getScatterSpan(std::uint64_t count, const DeviceInfo &device) noexcept {
  constexpr std::uint64_t shortest = 4096, longest = 1 << 16; // A block's totals stay accurate.
  const bool isCpu = device.kind == DeviceKind::CPU;
  const std::uint64_t wholeRuns = isCpu ? 32 : shortest;
  const std::uint64_t blocks = (isCpu ? 1 : 8) * std::max<std::uint64_t>(device.computeUnits, 1);
  return std::clamp(divideUp(divideUp(count, blocks), wholeRuns) * wholeRuns, shortest, longest);
}

const ProgramKernel *ProgramKernel::find(const ProgramKernel *list, const Device &device) noexcept {
  while (list && list->device_ != device)
    list = list->next_;
  return list;
}

Expected<const ProgramKernel *> ProgramKernel::get(const ArrayProgram &program,
                                                   const Device &device) noexcept {
  const ProgramKernel *list = program.kernels.load(std::memory_order_acquire);
  if (const ProgramKernel *known = find(list, device)) [[likely]]
    return known;
  Loaded loaded = guard(
      [&] { return loadSmallest<2, 3, 4, 8, 16, maxSlots>(program, Generator(program), device); });
  if (!loaded)
    return loaded.takeError();
  // If threads race, all use the winner's: updating a graph needs the very same kernel.
  for ((*loaded)->next_ = list; !program.kernels.compare_exchange_weak(list, loaded->get());
       (*loaded)->next_ = list)
    if (const ProgramKernel *known = find(list, device))
      return known;
  return loaded->release();
}

} // namespace streamexecutor::detail
