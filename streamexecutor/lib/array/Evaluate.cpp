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
      : call_(call), stream_(leader.stream), device_(leader.storage->device),
        count_(leader.extent.count) {}

  Expected<ArrayRef> run() const noexcept {
    switch (call_.program.kind) {
    case ProgramKind::Map:
      return launchIntoNew(call_.program, count_, mapSpan);
    case ProgramKind::InclusiveScan:
    case ProgramKind::ExclusiveScan:
      return scan();
    default:
      return reduce();
    }
  }

  Error mapInto(const ArrayView &destination) const noexcept {
    return launch(call_.program, destination, mapSpan);
  }

private:
  /// Stands for the span that the kernel itself asks for.
  static constexpr std::uint64_t mapSpan = 0;

  Error launch(const ArrayProgram &program, const ArrayView &output, std::uint64_t span,
               const ArrayView *totals = nullptr) const noexcept {
    const Expected<const ProgramKernel *> kernel = ProgramKernel::get(program, device_);
    if (!kernel)
      return kernel.takeError();
    const std::span operands(call_.arrays, program.arrayCount);
    std::array<Location, maxArrayOperands + 2> memory;
    std::size_t used = 0;
    memory[used++] = locate(output, /*isWritten=*/true);
    for (const ArrayRef &operand : operands) {
      memory[used++] = locate(*operand);
      beginUse(*operand, stream_, false);
    }
    if (totals)
      memory[used++] = locate(*totals);
    beginUse(output, stream_, true);
    (*kernel)->launch(stream_, {count_,
                                span == mapSpan ? (*kernel)->getMapSpan() : span,
                                {memory.data(), used},
                                {call_.constants, program.constantCount}});
    for (const ArrayRef &operand : operands)
      endUse(*operand, stream_, false);
    endUse(output, stream_, true);
    return Error::success();
  }

  Expected<ArrayRef> launchIntoNew(const ArrayProgram &program, std::uint64_t outputCount,
                                   std::uint64_t span,
                                   const ArrayView *totals = nullptr) const noexcept {
    Expected<ArrayRef> output = allocateArray(stream_, outputCount, program.root->type.bytes);
    if (output)
      if (Error error = launch(program, **output, span, totals))
        return error;
    return output;
  }

  Expected<ArrayRef> reduce() const noexcept {
    const ArrayProgram &program = call_.program;
    if (count_ == 0 && program.kind == ProgramKind::Sum)
      return allocateZeros(stream_, 1, program.root->type.bytes);
    if (count_ == 0)
      return invalid("{} on {}: the array has no elements", getOperationName(program.kind),
                     device_.getInfo().id);
    const std::uint64_t span = getReductionSpan(count_);
    Expected<ArrayRef> partials = launchIntoNew(program, divideUp(count_, span), span);
    // A graph has both passes at every size, so that an update may change the size.
    if (!partials || (count_ <= span && !stream_.isRecording()))
      return partials;
    return Evaluation({*program.combine, &*partials, nullptr}, **partials)
        .launchIntoNew(*program.combine, 1, span);
  }

  Expected<ArrayRef> scan() const noexcept {
    const ArrayProgram &program = call_.program;
    if (count_ <= tileElements)
      return launchIntoNew(program, count_, tileElements);
    Expected<ArrayRef> totals =
        launchIntoNew(*program.totals, divideUp(count_, tileElements), tileElements);
    if (totals)
      totals = Evaluation({*program.combine, &*totals, nullptr}, **totals).scan();
    return totals ? launchIntoNew(program, count_, tileElements, totals->get()) : totals;
  }

  const ProgramCall call_;
  Stream &stream_;
  const Device device_;
  const std::uint64_t count_;
};

/// Whether writing an element could change what another element reads.
bool needsTemporary(const ArrayWork &work, const ArrayView &destination) noexcept {
  for (const ArrayRef &operand : work.operands)
    if (getOverlap(*operand, destination) == Overlap::Partial)
      return true;
  return false;
}

Expected<ArrayRef> checkAndRun(const ProgramCall &call, const ArrayWork &work) noexcept {
  if (Error error = work.check())
    return error;
  return Evaluation(call, *work.findLeader()).run();
}

} // namespace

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

} // namespace streamexecutor::detail
