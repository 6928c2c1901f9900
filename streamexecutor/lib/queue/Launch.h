/// \file
/// The launch path: checks, stamps, and one call into the plugin. It is inlined into
/// Stream::launch.
#pragma once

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
  if (kernel.device != &owner || !isGoodBlock(kernel, shape.block) ||
      !isWithin(shape.grid, kernel.maxGrid) || !dividesIntoClusters(kernel, shape.grid))
      [[unlikely]]
    return false;
  std::uint64_t sharedBytes = 0;
  if (arguments.getSharedCount() > 0) [[unlikely]] {
    sharedBytes = sumSharedBytes(arguments);
    if (sharedBytes > kernel.attributes.maxDynamicSharedBytes)
      return false;
  }
  const SeLaunch launch = makeLaunch(kernel, shape, arguments, sharedBytes);

  const Lock held(lock);
  const Ticket completed = stream.getCompleted();
  if (stream.errors.hasFailed() || stream.backlog.isDeferring() || stream.recorder ||
      stream.observer || currentTask.timeline) [[unlikely]]
    return false;
  const Ticket ticket = stream.getSubmitted() + 1;
  stream.markSubmitted(ticket);
  kernel.module->users.add(stream);
  bool isUnusual = stream.getLastTask() > completed;
  auto written = kernel.writtenParameters.begin();
  for (const std::uint32_t index : kernel.memoryParameters) {
    Allocation *const memory = getAllocation(arguments, index);
    StampList::Slot *const slot = memory ? memory->stamps.find(&stream) : nullptr;
    if (!slot || memory->device != &owner || !isGoodSliceOffset(owner, arguments.getOffset(index)))
        [[unlikely]] {
      // Some arguments are already stamped with this ticket, so mark it issued.
      stream.markIssued(ticket);
      return false;
    }
    slot->ticket.store(ticket, std::memory_order_release);
    if (written == kernel.writtenParameters.end() || *written != index)
      continue;
    ++written;
    // There are no guard bytes here, since SE_DEBUG has an observer.
    if (const ByteRun part = getWrittenPart(arguments, parts, index); part.begin < part.end) {
      stampWrite(*slot, part, ticket, completed);
      isUnusual = isUnusual || !memory->failedWrites.isEmpty();
    }
  }
  const SeStatus status = owner.api.device.launch(owner.handle, stream.getHandle(), &launch);
  if (status != SE_OK || isUnusual) [[unlikely]]
    finishUnusualLaunch(stream, kernel, status, arguments, parts);
  countLaunches(1);
  stream.markIssued(ticket);
  return true;
}

} // namespace streamexecutor::detail
