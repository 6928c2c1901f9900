// Runs a program as one or more launches.
#include "array/Generator.h"
#include "array/ProgramKernel.h"
#include "support/Errors.h"

namespace streamexecutor::detail {
namespace {

Location locate(const ArrayView &view, bool isWritten = false) noexcept {
  const ByteRun bytes = getBytes(view);
  return {&view.storage->memory, bytes.begin, isWritten ? bytes.end - bytes.begin : 0};
}

ArrayWork describe(const ProgramCall &call, const ArrayRef *destination = nullptr) noexcept {
  const ArrayProgram &program = call.program;
  return {destination ? "assign" : getOperationName(program.kind),
          destination,
          {call.arrays, program.arrayCount},
          program.broadcasts};
}

/// Checked operands of `count` elements, and the stream that works on them.
class Evaluation {
public:
  Evaluation(const ProgramCall &call, const ArrayView &leader) noexcept
      : Evaluation(call, leader, leader.extent.count) {}
  Evaluation(const ProgramCall &call, const ArrayView &leader, std::uint64_t count) noexcept
      : call_(call), stream_(leader.stream), device_(leader.storage->device), count_(count) {}

  Expected<ArrayRef> run() const noexcept {
    switch (call_.program.kind) {
    case ProgramKind::Map:
      return launchIntoNew(call_.program, count_, mapSpan);
    case ProgramKind::InclusiveScan:
    case ProgramKind::ExclusiveScan:
      return scan();
    case ProgramKind::ArgMin:
    case ProgramKind::ArgMax:
      return find();
    default:
      return reduce();
    }
  }

  Error mapInto(const ArrayView &destination, std::uint64_t span = mapSpan) const noexcept {
    return launch(call_.program, destination, span);
  }

  Error scatterInto(const ArrayView &destination) const noexcept {
    beginUse(destination, stream_, false); // The elements that no index names keep their values.
    const DeviceInfo &info = device_.getInfo();
    std::uint64_t span = getScatterSpan(count_, info);
    // With no totals to add, short blocks cost nothing, and keep the cores evenly loaded.
    if (call_.program.kind == ProgramKind::Scatter)
      span = info.kind == DeviceKind::CPU ? std::min(span, tileElements) : mapSpan;
    return launch(call_.program, destination, span);
  }

private:
  /// Stands for the span that the kernel itself asks for.
  static constexpr std::uint64_t mapSpan = 0;

  Error launch(const ArrayProgram &program, const ArrayView &output, std::uint64_t span,
               const Location *blockValues = nullptr) const noexcept {
    const Expected<const ProgramKernel *> kernel = ProgramKernel::get(program, device_);
    if (!kernel)
      return kernel.takeError();
    const std::span operands(call_.arrays, program.arrayCount);
    std::array<Location, maxSlots> memory;
    std::size_t used = 0;
    memory[used++] = locate(output, /*isWritten=*/true);
    for (const ArrayRef &operand : operands) {
      memory[used++] = locate(isShape(*operand) ? output : *operand);
      if (!isShape(*operand))
        beginUse(*operand, stream_, false);
    }
    if ((*kernel)->checksIndices())
      memory[used++] = {&output.storage->memory, 0, 0};
    if (blockValues)
      memory[used++] = *blockValues;
    beginUse(output, stream_, true);
    (*kernel)->launch(stream_, {count_,
                                span == mapSpan ? (*kernel)->getMapSpan() : span,
                                {memory.data(), used},
                                {call_.constants, program.constantCount}});
    for (const ArrayRef &operand : operands)
      if (!isShape(*operand))
        endUse(*operand, stream_, false);
    endUse(output, stream_, true);
    return Error::success();
  }

  Expected<ArrayRef> launchIntoNew(const ArrayProgram &program, std::uint64_t outputCount,
                                   std::uint64_t span,
                                   const Location *blockValues = nullptr) const noexcept {
    Expected<ArrayRef> output = allocateArray(stream_, outputCount, program.root->type.bytes);
    if (output)
      if (Error error = launch(program, **output, span, blockValues))
        return error;
    return output;
  }

  Expected<ArrayRef> reduceNothing() const noexcept {
    const ArrayProgram &program = call_.program;
    switch (program.kind) {
    case ProgramKind::Sum:
    case ProgramKind::Any:
    case ProgramKind::CountNonzero:
      return allocateZeros(stream_, 1, program.root->type.bytes);
    case ProgramKind::All: {
      Expected<ArrayRef> result = allocateArray(stream_, 1, sizeof(bool));
      if (result)
        stream_.thenFill((*result)->storage->memory, std::byte{true});
      return result;
    }
    default:
      return invalid("{} on {}: the array has no elements", getOperationName(program.kind),
                     device_.getInfo().id);
    }
  }

  /// A graph has both passes at every size, so that an update may change the size.
  bool needsSecondPass(std::uint64_t span) const noexcept {
    return count_ > span || stream_.isRecording();
  }

  Expected<ArrayRef> reduce() const noexcept {
    const ArrayProgram &program = call_.program;
    if (count_ == 0)
      return reduceNothing();
    const std::uint64_t span = getReductionSpan(count_);
    Expected<ArrayRef> partials = launchIntoNew(program, divideUp(count_, span), span);
    if (!partials || !needsSecondPass(span))
      return partials;
    return Evaluation({*program.combine, &*partials, nullptr}, **partials)
        .launchIntoNew(*program.combine, 1, span);
  }

  /// The result is the first of the blocks' positions.
  Expected<ArrayRef> find() const noexcept {
    const ArrayProgram &program = call_.program;
    if (count_ == 0)
      return reduceNothing();
    const std::uint64_t span = getReductionSpan(count_), blocks = divideUp(count_, span);
    Expected<ArrayRef> positions = allocateArray(stream_, blocks, sizeof(std::uint64_t));
    if (!positions)
      return positions;
    const Location written = locate(**positions, /*isWritten=*/true);
    Expected<ArrayRef> extremes = launchIntoNew(program, blocks, span, &written);
    if (extremes && needsSecondPass(span))
      extremes = Evaluation({*program.combine, &*extremes, nullptr}, **extremes)
                     .launchIntoNew(*program.combine, 1, span, &written);
    return extremes ? sliceArray(*positions, {0, 1}) : extremes;
  }

  Expected<ArrayRef> scan() const noexcept {
    const ArrayProgram &program = call_.program;
    if (count_ <= tileElements)
      return launchIntoNew(program, count_, tileElements);
    Expected<ArrayRef> totals =
        launchIntoNew(*program.totals, divideUp(count_, tileElements), tileElements);
    if (totals)
      totals = Evaluation({*program.combine, &*totals, nullptr}, **totals).scan();
    if (!totals)
      return totals;
    const Location read = locate(**totals);
    return launchIntoNew(program, count_, tileElements, &read);
  }

  const ProgramCall call_;
  Stream &stream_;
  const Device device_;
  const std::uint64_t count_;
};

/// Whether writing an element could change what another element reads.
bool needsTemporary(const ArrayWork &work, const ArrayView &destination) noexcept {
  for (std::size_t i = 0; i < work.operands.size(); ++i) {
    const Overlap overlap = getOverlap(*work.operands[i], destination);
    const bool isGathered = work.isBroadcast(i) && destination.extent.count > 1;
    if (overlap == Overlap::Partial || (overlap == Overlap::Exact && isGathered))
      return true;
  }
  return false;
}

/// Operands that overlap the destination are read from copies.
Error checkAndScatter(const ProgramCall &call, const ArrayWork &work) noexcept {
  if (Error error = work.check())
    return error;
  const ArrayView &destination = **work.destination;
  std::array<ArrayRef, maxArrayOperands> operands;
  for (std::size_t i = 0; i < work.operands.size(); ++i) {
    Expected<ArrayRef> operand = work.operands[i];
    if (getOverlap(**operand, destination) != Overlap::None)
      operand = copyTo(**operand, destination.stream);
    if (!operand)
      return operand.takeError();
    operands[i] = std::move(*operand);
  }
  return Evaluation({call.program, operands.data(), call.constants}, destination,
                    work.findSized()->extent.count)
      .scatterInto(destination);
}

Expected<ArrayRef> checkAndRun(const ProgramCall &call, const ArrayWork &work) noexcept {
  if (Error error = work.check())
    return error;
  return Evaluation(call, *work.findLeader()).run();
}

} // namespace

Error launchProgram(const ProgramCall &call, const ArrayView &output, std::uint64_t count,
                    std::uint64_t span) noexcept {
  return Evaluation(call, output, count).mapInto(output, span);
}

Expected<ArrayRef> runProgram(const ProgramCall &call) noexcept {
  const ArrayWork work = describe(call);
  Expected<ArrayRef> result = checkAndRun(call, work);
  const ArrayView *const leader = work.findLeader();
  // A graph that lacks one of its steps must not be made.
  if (!result && leader && leader->stream.isRecording())
    work.report(result.takeError());
  if (result)
    if (Error error = leader->stream.getStatus())
      return error;
  return result;
}

ArrayRef queueProgram(const ProgramCall &call) noexcept {
  const ArrayWork work = describe(call);
  Expected<ArrayRef> result = checkAndRun(call, work);
  if (result) [[likely]]
    return std::move(*result);
  work.report(result.takeError());
  const ArrayView *const leader = work.findLeader();
  return makeFailedArray(leader ? leader->stream : Stream(), result.takeError());
}

void assignProgram(const ProgramCall &call, const ArrayRef &destination) noexcept {
  const ArrayWork work = describe(call, &destination);
  Error error = work.check();
  if (!error) {
    const Evaluation evaluation(call, *destination);
    if (!needsTemporary(work, *destination))
      error = evaluation.mapInto(*destination);
    else if (const Expected<ArrayRef> temporary = evaluation.run())
      copyArray(*temporary, destination);
    else
      error = temporary.takeError();
  }
  if (error)
    work.report(error);
}

Error scatterProgram(const ProgramCall &call, const ArrayRef &destination) noexcept {
  ArrayWork work = describe(call, &destination);
  work.operation = getOperationName(call.program.kind);
  work.scatters = true;
  Error error = checkAndScatter(call, work);
  if (error && destination && destination->stream.isRecording())
    work.report(error);
  return error ? error : destination->stream.getStatus();
}

} // namespace streamexecutor::detail
