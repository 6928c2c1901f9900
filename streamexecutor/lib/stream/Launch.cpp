// The launch path: checks, stamps, and one call into the plugin.
#include "graph/GraphRecorder.h"
#include "stream/LaunchCheck.h"
#include "stream/StreamAccess.h"

namespace streamexecutor {
namespace detail {
namespace {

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
          sharedBytes};
}

[[gnu::cold, gnu::noinline]] void failLaunch(StreamImpl &stream, const KernelImpl &kernel,
                                             SeStatus status, Ticket ticket) noexcept {
  stream.failAfter(launchFailure(kernel, status), ticket - 1);
}

/// Any launch that `tryLaunch` has passed up: a bad or empty one, one that must wait or be
/// recorded, and the first to use some memory on its stream.
[[gnu::noinline]] void launchInFull(Stream &handle, const LaunchShape &asked,
                                    const KernelBase &kernelHandle,
                                    const PackedKernelArgumentArrayBase &arguments) noexcept {
  queueOn(handle, [&](StreamImpl &stream) {
    const KernelImpl *const kernel = Access::impl(kernelHandle).get();
    if (!kernel)
      return emptyHandle("thenLaunch", "Kernel");
    if (Error error = checkLaunch(stream.device, *kernel, asked, arguments))
      return error;
    const BlockAndGrid shape = getShape(*kernel, asked);
    if (!shape.grid.X || !shape.grid.Y || !shape.grid.Z)
      return recordEmptyCall(stream, describeLaunch(*kernel));
    for (const std::uint32_t index : kernel->memoryParameters)
      stream.prepare(*getAllocation(arguments, index));
    if (stream.tryLaunch(*kernel, shape, arguments))
      return Error::success();
    std::vector<Allocation *> memory;
    for (const std::uint32_t index : kernel->memoryParameters)
      memory.push_back(getAllocation(arguments, index));
    const SeLaunch launch = makeLaunch(*kernel, shape, arguments, sumSharedBytes(arguments));
    stream.submit(LaunchOp(Access::impl(kernelHandle), launch), {memory});
    return Error::success();
  });
}

} // namespace

[[gnu::always_inline]] inline bool
StreamImpl::tryLaunch(const KernelImpl &kernel, const BlockAndGrid &shape,
                      const PackedKernelArgumentArrayBase &arguments) noexcept {
  constexpr auto relaxed = std::memory_order_relaxed;
  const DeviceImpl &owner = device;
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

  const std::lock_guard turn(turn_);
  if (detours_.load(std::memory_order_acquire) || currentTask.stream) [[unlikely]]
    return false;
  const Ticket ticket = submitted_.load(relaxed) + 1;
  submitted_.store(ticket, relaxed);
  for (const std::uint32_t index : kernel.memoryParameters) {
    Allocation *const memory = getAllocation(arguments, index);
    StampList::Slot *const slot = memory ? memory->stamps.find(this) : nullptr;
    if (!slot || memory->device != &owner || !isGoodSliceOffset(owner, arguments.getOffset(index)))
        [[unlikely]] {
      // Earlier arguments bear the ticket, so it is spent on nothing.
      issued_.store(ticket, std::memory_order_release);
      return false;
    }
    slot->ticket.store(ticket, std::memory_order_release);
  }
  if (const SeStatus status = owner.api.device.launch(owner.handle, handle_, &launch)) [[unlikely]]
    failLaunch(*this, kernel, status, ticket);
  launches_.store(launches_.load(relaxed) + 1, relaxed);
  issued_.store(ticket, std::memory_order_release);
  return true;
}

} // namespace detail

using namespace detail;

void Stream::launch(const LaunchShape &shape, const KernelBase &handle,
                    const PackedKernelArgumentArrayBase &arguments) noexcept {
  StreamImpl *const stream = impl_.get();
  const KernelImpl *const kernel = Access::impl(handle).get();
  if (!stream || !kernel || isForked() ||
      !stream->tryLaunch(*kernel, getShape(*kernel, shape), arguments)) [[unlikely]]
    launchInFull(*this, shape, handle, arguments);
}

void Stream::refuseLaunch(const KernelBase &handle, std::size_t position,
                          const ArgumentFault &fault) noexcept {
  queueOn(*this, [&](StreamImpl &stream) {
    const KernelImpl *const kernel = Access::impl(handle).get();
    return kernel ? refuseArgument(stream.device, *kernel, position, fault)
                  : emptyHandle("thenLaunch", "Kernel");
  });
}

} // namespace streamexecutor
