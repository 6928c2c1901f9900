#include "array/ArrayStorage.h"

#include "support/Errors.h"

#include <streamexecutor/detail/CurrentRecording.h>

namespace streamexecutor::detail {
namespace {

bool escapesRecording(const Stream &stream) noexcept {
  return getCurrentRecording() && !stream.isRecording();
}

std::string getRole(const ArrayWork &work, const ArrayView *view) {
  if (work.destination && work.destination->get() == view)
    return "the destination";
  std::size_t index = 0;
  while (work.operands[index].get() != view)
    ++index;
  return fmt::format("array {}", index + 1);
}

Error checkOperand(const ArrayWork &work, const ArrayView &leader, std::size_t index) {
  const ArrayView &operand = *work.operands[index];
  const Device &device = leader.storage->device;
  if (operand.storage->device != device)
    return invalid("{}: {} is on {}, and array {} is on {}; move one with to(stream)",
                   work.operation, getRole(work, &leader), device.getInfo().id, index + 1,
                   operand.storage->device.getInfo().id);
  const ArrayView &sized = *work.findSized();
  if (!work.isBroadcast(index) && operand.extent.count != sized.extent.count)
    return invalid("{} on {}: {} has {} elements, and array {} has {}", work.operation,
                   device.getInfo().id, getRole(work, &sized), sized.extent.count, index + 1,
                   operand.extent.count);
  if (operand.stream != leader.stream && leader.stream.isRecording() &&
      !operand.stream.isRecording())
    return invalid("{} on {}: a graph is being recorded, and array {} is bound to another stream; "
                   "bind it to the recording's with to(stream)",
                   work.operation, device.getInfo().id, index + 1);
  return Error::success();
}

} // namespace

Overlap getOverlap(const ArrayView &a, const ArrayView &b) noexcept {
  ByteRun first = getBytes(a);
  ByteRun second = getBytes(b);
  if (a.storage != b.storage) {
    const std::uintptr_t firstAddress = a.storage->address;
    const std::uintptr_t secondAddress = b.storage->address;
    if (!firstAddress || !secondAddress)
      return Overlap::None;
    first = {firstAddress + first.begin, firstAddress + first.end};
    second = {secondAddress + second.begin, secondAddress + second.end};
  }
  if (!first.overlaps(second))
    return Overlap::None;
  return first == second ? Overlap::Exact : Overlap::Partial;
}

Error explainUnusable(const ArrayRef &array, std::string_view operation,
                      std::string_view role) noexcept {
  if (!array)
    return invalid("{}: {} is an empty handle (default-constructed or moved from)", operation,
                   role);
  if (array->error)
    return array->error;
  const Extent &extent = array->extent;
  return invalid("{}: {} is a slice of {} elements at offset {}, out of range of its parent's {}",
                 operation, role, extent.count, extent.offset, extent.exceededCount);
}

Error checkRecording(const Stream &stream, std::string_view operation) noexcept {
  if (!escapesRecording(stream))
    return Error::success();
  Error error = invalid("{} on {}: a graph is being recorded, and the array is bound to another "
                        "stream; bind it to the recording's with to(stream)",
                        operation, stream.getDevice().getInfo().id);
  getCurrentRecording()->setError(error);
  return error;
}

const ArrayView *ArrayWork::findLeader() const noexcept {
  if (destination && *destination)
    return destination->get();
  const ArrayView *scalar = nullptr;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (operands[i] && !isBroadcast(i))
      return operands[i].get();
    if (!scalar)
      scalar = operands[i].get();
  }
  return scalar;
}

const ArrayView *ArrayWork::findSized() const noexcept {
  return scatters ? ArrayWork{operation, nullptr, operands, broadcasts}.findLeader() : findLeader();
}

Error ArrayWork::check() const noexcept {
  return guard([&] {
    if (destination && !isUsable(*destination))
      return explainUnusable(*destination, operation, "the destination");
    for (std::size_t i = 0; i < operands.size(); ++i)
      if (!isUsable(operands[i]))
        return explainUnusable(operands[i], operation, fmt::format("array {}", i + 1));
    const ArrayView &leader = *findLeader();
    for (std::size_t i = 0; i < operands.size(); ++i)
      if (Error error = checkOperand(*this, leader, i))
        return error;
    return checkRecording(leader.stream, operation);
  });
}

void ArrayWork::report(const Error &error) const noexcept {
  const ArrayView *const leader = findLeader();
  if (leader && !escapesRecording(leader->stream))
    leader->stream.setError(error);
  else if (Stream *const recording = getCurrentRecording())
    recording->setError(error);
  if (destination && isUsable(*destination) && !leader->stream.isOK()) {
    beginUse(**destination, leader->stream, true); // So that the array's own stream checks too.
    noteIfUnwritten(**destination, leader->stream);
  }
}

} // namespace streamexecutor::detail
