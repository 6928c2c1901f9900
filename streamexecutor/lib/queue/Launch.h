/// \file
/// The launch path: checks, stamps, and one call into the plugin. It is inlined into
/// Stream::launch.
#pragma once

#include "queue/HiddenLaunch.h"
#include "queue/LaunchCheck.h"
#include "queue/StreamImpl.h"

namespace streamexecutor::detail {

/// Any launch that `tryLaunch` has passed up: a bad or empty one, one that must wait or be
/// recorded, and the first to use some memory on its stream.
Error queueLaunch(StreamImpl &stream, const std::shared_ptr<const KernelImpl> &kernel,
                  const LaunchShape &asked, const PackedKernelArgumentArrayBase &arguments,
                  const ArgumentPart *parts);
/// Fails the stream for a launch that cannot run.
void refuseLaunch(StreamImpl &stream, const Error &error, const KernelImpl &kernel,
                  const PackedKernelArgumentArrayBase &arguments, const ArgumentPart *parts);

/// For a launch that the plugin has just refused, that writes memory which failed work did not, or
/// that is behind a task which may yet fail.
[[gnu::cold]] void finishUnusualLaunch(StreamImpl &stream, const KernelImpl &kernel,
                                       SeStatus status,
                                       const PackedKernelArgumentArrayBase &arguments,
                                       const ArgumentPart *parts) noexcept;

/// The bytes of a memory argument that the kernel may write, counted from the user's first. Without
/// `parts`, a slice is taken to run to the end of its memory.
inline ByteRun getWrittenPart(const PackedKernelArgumentArrayBase &arguments,
                              const ArgumentPart *parts, std::uint32_t index) noexcept {
  return parts ? ByteRun{parts[index].written.begin, parts[index].written.end}
               : ByteRun{arguments.getOffset(index), SIZE_MAX};
}

static_assert(static_cast<int>(KernelArgumentType::GLOBAL_DEVICE_MEMORY) == SE_ARGUMENT_MEMORY &&
              static_cast<int>(KernelArgumentType::SHARED_DEVICE_MEMORY) == SE_ARGUMENT_SHARED);

[[gnu::always_inline]] inline SeLaunch makeLaunch(const KernelImpl &kernel,
                                                  const BlockAndGrid &shape,
                                                  const PackedKernelArgumentArrayBase &arguments,
                                                  std::uint64_t sharedBytes) noexcept {
  const auto narrow = [](std::uint64_t value) { return static_cast<std::uint32_t>(value); };
  return {SE_LAUNCH_SIZE,
          kernel.launchFlags,
          kernel.handle,
          {narrow(shape.block.X), narrow(shape.block.Y), narrow(shape.block.Z)},
          {narrow(shape.grid.X), narrow(shape.grid.Y), narrow(shape.grid.Z)},
          {kernel.cluster[0], kernel.cluster[1], kernel.cluster[2]},
          narrow(arguments.getArgumentCount()),
          arguments.getAddresses(),
          arguments.getSizes(),
          reinterpret_cast<const std::uint8_t *>(arguments.getTypes()),
          arguments.getOffsets(),
          sharedBytes,
          nullptr};
}

[[gnu::always_inline]] inline bool
Submitter::tryLaunch(StreamImpl &stream, const KernelImpl &kernel, const BlockAndGrid &shape,
                     const PackedKernelArgumentArrayBase &arguments,
                     const ArgumentPart *parts) noexcept {
  const MemoryDevice &owner = stream.device;
  if (kernel.device != &owner || !isGoodShape(kernel, shape)) [[unlikely]]
    return false;
  std::uint64_t sharedBytes = 0;
  if (arguments.getSharedCount() > 0) [[unlikely]] {
    sharedBytes = sumSharedBytes(arguments);
    if (sharedBytes > kernel.attributes.maxDynamicSharedBytes)
      return false;
  }
  const SeLaunch launch = makeLaunch(kernel, shape, arguments, sharedBytes);
  if (stream.recorder || stream.observer || currentTask.timeline) [[unlikely]]
    return false;
  kernel.module->users.add(stream);

  const Lock held(lock);
  const Ticket completed = stream.getCompleted();
  if (stream.errors.hasFailed() || stream.backlog.isDeferring()) [[unlikely]]
    return false;
  bool isUnusual = stream.getLastTask() > completed;
  const Ticket ticket = stream.getSubmitted() + 1;
  stream.markSubmitted(ticket);
  // Null if the argument needs the full path. Others may be stamped with this ticket by then.
  const auto findSlot = [&](std::uint32_t index) -> StampList::Slot * {
    Allocation *const memory = getAllocation(arguments, index);
    StampList::Slot *const slot = memory ? memory->stamps.find(&stream) : nullptr;
    if (slot && memory->device == &owner && isGoodSliceOffset(owner, arguments.getOffset(index)))
        [[likely]]
      return slot;
    stream.markIssued(ticket);
    return nullptr;
  };
  for (const std::uint32_t index : kernel.readParameters) {
    StampList::Slot *const slot = findSlot(index);
    if (!slot) [[unlikely]]
      return false;
    slot->ticket.store(ticket, std::memory_order_release);
  }
  for (const std::uint32_t index : kernel.writtenParameters) {
    const Allocation *const memory = getAllocation(arguments, index);
    StampList::Slot *const slot = findSlot(index);
    if (!slot) [[unlikely]]
      return false;
    isUnusual |= !memory->failedWrites.isEmpty();
    // There are no guard bytes here, since SE_DEBUG has an observer.
    if (!parts)
      stampWholeWrite(*slot, ticket);
    else if (const ByteRun part = getWrittenPart(arguments, parts, index); part.begin < part.end)
      stampWrite(*slot, part, ticket, completed);
    slot->ticket.store(ticket, std::memory_order_release);
  }
  SeStatus status = SE_OK;
  if (!kernel.hidden) [[likely]] {
    status = owner.api.device.launch(owner.handle, stream.getHandle(), &launch);
  } else if (const Error error = launchWithHiddenArguments(stream, kernel, launch)) {
    stream.failAfter(error, ticket - 1);
    isUnusual = true;
  }
  if (status != SE_OK || isUnusual) [[unlikely]]
    finishUnusualLaunch(stream, kernel, status, arguments, parts);
  countLaunches(1);
  stream.markIssued(ticket);
  return true;
}

} // namespace streamexecutor::detail
