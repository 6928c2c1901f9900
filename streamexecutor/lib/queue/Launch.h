/// \file
/// The launch path: checks, stamps, and one call into the plugin. It is inlined into
/// Stream::launch.
#pragma once

#include "queue/LaunchCheck.h"
#include "queue/StreamImpl.h"

namespace streamexecutor::detail {

/// Any launch that `tryLaunch` has passed up: a bad or empty one, one that must wait or be
/// recorded, and the first to use some memory on its stream. `lengths` is null, or has each
/// argument's getSliceLength.
Error queueLaunch(StreamImpl &stream, const std::shared_ptr<const KernelImpl> &kernel,
                  const LaunchShape &asked, const PackedKernelArgumentArrayBase &arguments,
                  const std::size_t *lengths);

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
                     const PackedKernelArgumentArrayBase &arguments) noexcept {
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
  if (stream.errors.hasFailed() || stream.backlog.isDeferring() || stream.recorder ||
      stream.observer || currentTask.timeline) [[unlikely]]
    return false;
  const Ticket ticket = stream.getSubmitted() + 1;
  stream.markSubmitted(ticket);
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
  }
  if (const SeStatus status = owner.api.device.launch(owner.handle, stream.getHandle(), &launch))
      [[unlikely]]
    stream.failAfter(launchFailure(kernel, status), ticket - 1);
  countLaunches(1);
  stream.markIssued(ticket);
  return true;
}

} // namespace streamexecutor::detail
