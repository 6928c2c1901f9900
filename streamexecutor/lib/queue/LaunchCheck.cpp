#include "queue/LaunchCheck.h"

namespace streamexecutor::detail {
namespace {

/// Shows a negative dimension as the caller wrote it.
std::string toText(const Dimensions &d) {
  return fmt::format("{}x{}x{}", static_cast<std::int64_t>(d.X), static_cast<std::int64_t>(d.Y),
                     static_cast<std::int64_t>(d.Z));
}
std::string toText(const std::array<std::uint32_t, 3> &d) {
  return toText(Dimensions(d[0], d[1], d[2]));
}

Error checkBlock(const KernelImpl &kernel, const Dimensions &block) {
  if (isGoodBlock(kernel, block))
    return Error::success();
  if (!block.X || !block.Y || !block.Z)
    return invalid("a block of {} has no threads", toText(block));
  const std::size_t allowed = kernel.attributes.maxThreadsPerBlock;
  std::int64_t threads = 0;
  if (!__builtin_mul_overflow(block.X, block.Y, &threads) &&
      !__builtin_mul_overflow(threads, block.Z, &threads) &&
      static_cast<std::size_t>(threads) > allowed)
    return invalid("a block of {} is {} threads; this kernel allows {}{}", toText(block), threads,
                   allowed, kernel.blockLimitReason);
  return invalid("a block of {} is past the limit of {}", toText(block), toText(kernel.maxBlock));
}

Error checkGrid(const KernelImpl &kernel, const Dimensions &grid) {
  if (grid.X > kernel.maxGrid[0] || grid.Y > kernel.maxGrid[1] || grid.Z > kernel.maxGrid[2])
    return invalid("a grid of {} blocks is past the limit of {}", toText(grid),
                   toText(kernel.maxGrid));
  if (!dividesIntoClusters(kernel, grid))
    return invalid("a grid of {} blocks does not divide into clusters of {}", toText(grid),
                   toText(kernel.cluster));
  return Error::success();
}

Error checkShape(const KernelImpl &kernel, const LaunchShape &asked) {
  const auto [block, grid] = getShape(kernel, asked);
  if (!asked.block && grid.X > kernel.maxGrid[0])
    return invalid("{} threads are past the limit of {} in one dimension of the grid",
                   asked.threads, block.X * kernel.maxGrid[0]);
  const Error error = checkBlock(kernel, block);
  return error ? error : checkGrid(kernel, grid);
}

Error checkMemoryArgument(const MemoryDevice &device,
                          const PackedKernelArgumentArrayBase &arguments, std::uint32_t index) {
  const Allocation *const memory = getAllocation(arguments, index);
  if (!memory)
    return invalid("argument {} is an empty memory object (default-constructed or moved from)",
                   index + 1);
  if (memory->device != &device)
    return invalid("argument {} is memory of {}", index + 1, memory->device->id());
  if (!isGoodSliceOffset(device, arguments.getOffset(index)))
    return fail(ErrorCode::Unsupported,
                "argument {} is a slice at byte {}; this device needs slices aligned to {} bytes",
                index + 1, arguments.getOffset(index), device.info.sliceAlignment);
  return Error::success();
}

Error findLaunchFault(const MemoryDevice &device, const KernelImpl &kernel,
                      const LaunchShape &shape, const PackedKernelArgumentArrayBase &arguments) {
  if (kernel.device != &device)
    return invalid("the kernel belongs to {}", kernel.device->id());
  if (Error error = checkShape(kernel, shape))
    return error;
  if (const std::uint64_t bytes = sumSharedBytes(arguments);
      bytes > kernel.attributes.maxDynamicSharedBytes)
    return invalid("{} bytes of shared memory are past the limit; this kernel allows {}, of the "
                   "device's {}",
                   bytes, kernel.attributes.maxDynamicSharedBytes, device.info.maxSharedBytes);
  for (const std::uint32_t index : kernel.memoryParameters)
    if (Error error = checkMemoryArgument(device, arguments, index))
      return error;
  return Error::success();
}

Error nameLaunch(const MemoryDevice &device, const KernelImpl &kernel, const Error &fault) {
  return addContext(fmt::format("launch of '{}' on {}", kernel.name, device.id()), fault);
}

} // namespace

std::uint64_t sumSharedBytes(const PackedKernelArgumentArrayBase &arguments) noexcept {
  constexpr std::uint64_t padding = 64;
  std::uint64_t total = 0;
  for (std::size_t i = 0; i < arguments.getArgumentCount(); ++i) {
    if (arguments.getType(i) == KernelArgumentType::SHARED_DEVICE_MEMORY &&
        (total > sharedBytesOverflow - padding ||
         __builtin_add_overflow((total + padding - 1) / padding * padding, arguments.getSize(i),
                                &total)))
      return sharedBytesOverflow;
  }
  return total;
}

Error checkLaunch(const MemoryDevice &device, const KernelImpl &kernel, const LaunchShape &shape,
                  const PackedKernelArgumentArrayBase &arguments) {
  const Error fault = findLaunchFault(device, kernel, shape, arguments);
  return fault ? nameLaunch(device, kernel, fault) : fault;
}

Error refuseArgument(const MemoryDevice &device, const KernelImpl &kernel, std::size_t position,
                     const ArgumentFault &fault) {
  if (fault.slice)
    return nameLaunch(device, kernel,
                      invalid("argument {} is {}", position, describeOutOfRange(*fault.slice)));
  return nameLaunch(device, kernel,
                    invalid("argument {} is {:.0f}, which does not fit exactly in its parameter, "
                            "{} ({} bytes)",
                            position, fault.value, fault.parameter->name, fault.parameter->bytes));
}

} // namespace streamexecutor::detail
