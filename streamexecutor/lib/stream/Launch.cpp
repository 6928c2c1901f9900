// The launch path: checks, stamps, and one call into the plugin.
#include "graph/GraphRecorder.h"
#include "memory/Allocation.h"
#include "stream/StreamAccess.h"

namespace streamexecutor {
namespace detail {
namespace {

static_assert(static_cast<int>(KernelArgumentType::GLOBAL_DEVICE_MEMORY) == SE_ARGUMENT_MEMORY &&
              static_cast<int>(KernelArgumentType::SHARED_DEVICE_MEMORY) == SE_ARGUMENT_SHARED);

using Limits = std::array<std::uint32_t, 3>;

Allocation *getAllocation(const SeLaunch &launch, std::uint32_t index) noexcept {
  return Allocation::fromHandleAddress(launch.addresses[index]);
}

/// Shows a negative dimension as the caller wrote it.
std::string toText(const Dimensions &d) {
  return fmt::format("{}x{}x{}", static_cast<std::int64_t>(d.X), static_cast<std::int64_t>(d.Y),
                     static_cast<std::int64_t>(d.Z));
}
std::string toText(const Limits &d) { return toText(Dimensions(d[0], d[1], d[2])); }

bool fits(const Dimensions &d, const Limits &limits) noexcept {
  return d.X <= limits[0] && d.Y <= limits[1] && d.Z <= limits[2];
}

void narrow(const Dimensions &d, std::uint32_t (&out)[3]) noexcept {
  out[0] = static_cast<std::uint32_t>(d.X);
  out[1] = static_cast<std::uint32_t>(d.Y);
  out[2] = static_cast<std::uint32_t>(d.Z);
}

/// Each check returns false after failing the stream. Messages are built out of line.
class LaunchCheck {
public:
  LaunchCheck(StreamImpl &stream, const KernelImpl &kernel) noexcept
      : stream_(stream), kernel_(kernel) {}

  template <typename Describe>
  [[gnu::cold, gnu::noinline]] bool refuse(Describe describe) const noexcept {
    stream_.fail(guard([&] {
      return invalid("launch of '{}' on {}: {}", kernel_.name, stream_.device.id(), describe());
    }));
    return false;
  }

  bool setShape(const Dimensions &block, const Dimensions &grid, SeLaunch &launch) const noexcept {
    const KernelImpl &k = kernel_;
    if (!block.X || !block.Y || !block.Z) [[unlikely]]
      return refuse([&] { return fmt::format("a block of {} has no threads", toText(block)); });
    if (!fits(block, k.maxBlock) || block.X * block.Y * block.Z > k.attributes.maxThreadsPerBlock)
        [[unlikely]]
      return refuse([&] { return describeLargeBlock(block); });
    if (!fits(grid, k.maxGrid)) [[unlikely]]
      return refuse([&] {
        return fmt::format("a grid of {} blocks is past the limit of {}", toText(grid),
                           toText(k.maxGrid));
      });
    if (k.cluster[0] && (grid.X % k.cluster[0] || grid.Y % k.cluster[1] || grid.Z % k.cluster[2]))
        [[unlikely]]
      return refuse([&] {
        return fmt::format("a grid of {} blocks does not divide into clusters of {}", toText(grid),
                           toText(k.cluster));
      });
    narrow(block, launch.block);
    narrow(grid, launch.grid);
    return true;
  }

  bool setShapeFor(std::uint64_t threads, SeLaunch &launch) const noexcept {
    const KernelImpl &k = kernel_;
    const auto divideUp = [](std::uint64_t a, std::uint64_t b) { return a / b + (a % b != 0); };
    std::uint64_t block = k.preferredThreadsPerBlock;
    std::uint64_t blocks = divideUp(threads, block);
    if (blocks > k.maxGrid[0]) [[unlikely]] {
      block = std::min<std::uint64_t>(k.attributes.maxThreadsPerBlock, k.maxBlock[0]);
      blocks = divideUp(threads, block);
      if (blocks > k.maxGrid[0])
        return refuse([=, &k] {
          return fmt::format("{} threads are past the limit of {} in one dimension of the grid",
                             threads, block * k.maxGrid[0]);
        });
    }
    if (k.cluster[0]) [[unlikely]]
      blocks = divideUp(blocks, k.cluster[0]) * k.cluster[0];
    return setShape(block, blocks, launch);
  }

  bool checkMemory(const SeLaunch &launch, std::uint32_t index) const noexcept {
    const Allocation *memory = getAllocation(launch, index);
    if (!memory) [[unlikely]]
      return refuse([=] {
        return fmt::format("argument {} is an empty memory object (default-constructed or moved "
                           "from)",
                           index + 1);
      });
    if (memory->device != &stream_.device) [[unlikely]]
      return refuse([=] {
        return fmt::format("argument {} is memory of {}", index + 1, memory->device->id());
      });
    const std::size_t offset = launch.offsets[index];
    const std::size_t alignment = stream_.device.info.sliceAlignment;
    if (offset && alignment > 1 && offset % alignment) [[unlikely]] {
      stream_.fail(
          fail(ErrorCode::Unsupported,
               "launch of '{}' on {}: argument {} is a slice at byte {}; this device needs "
               "slices aligned to {} bytes",
               kernel_.name, stream_.device.id(), index + 1, offset, alignment));
      return false;
    }
    return true;
  }

  bool setSharedBytes(SeLaunch &launch) const noexcept {
    constexpr std::uint64_t padding = 64;
    std::uint64_t total = 0;
    for (std::uint32_t i = 0; i < launch.argumentCount; ++i) {
      if (launch.kinds[i] == SE_ARGUMENT_SHARED &&
          (total > UINT64_MAX - padding ||
           __builtin_add_overflow((total + padding - 1) / padding * padding, launch.sizes[i],
                                  &total)))
        total = UINT64_MAX;
    }
    launch.sharedBytes = total;
    const KernelAttributes &limits = kernel_.attributes;
    if (total <= limits.maxDynamicSharedBytes) [[likely]]
      return true;
    return refuse([=, this] {
      return fmt::format("{} bytes of shared memory are past the limit; this kernel allows {}, of "
                         "the device's {}",
                         total, limits.maxDynamicSharedBytes, stream_.device.info.maxSharedBytes);
    });
  }

private:
  std::string describeLargeBlock(const Dimensions &block) const {
    const std::size_t allowed = kernel_.attributes.maxThreadsPerBlock;
    std::int64_t threads = 0;
    if (!__builtin_mul_overflow(block.X, block.Y, &threads) &&
        !__builtin_mul_overflow(threads, block.Z, &threads) &&
        static_cast<std::size_t>(threads) > allowed)
      return fmt::format("a block of {} is {} threads; this kernel allows {}", toText(block),
                         threads, allowed);
    return fmt::format("a block of {} is past the limit of {}", toText(block),
                       toText(kernel_.maxBlock));
  }

  StreamImpl &stream_;
  const KernelImpl &kernel_;
};

[[gnu::noinline]] void submitLaunch(Stream &handle, const KernelBase &kernel,
                                    const SeLaunch &launch) noexcept {
  queueOn(handle, [&](StreamImpl &stream) {
    std::vector<Allocation *> memory;
    for (const std::uint32_t index : Access::impl(kernel)->memoryParameters)
      memory.push_back(getAllocation(launch, index));
    stream.submit(LaunchOp(Access::impl(kernel), launch), {memory});
    return Error::success();
  });
}

[[gnu::noinline]] void recordEmptyLaunch(Stream &handle, const KernelImpl &kernel) noexcept {
  queueOn(handle,
          [&](StreamImpl &stream) { return recordEmptyCall(stream, describeLaunch(kernel)); });
}

[[gnu::noinline]] void prepareMemory(Stream &handle, Allocation &memory) noexcept {
  queueOn(handle, [&](StreamImpl &stream) {
    stream.prepare(memory);
    return Error::success();
  });
}

} // namespace

inline bool StreamImpl::tryLaunch(const KernelImpl &kernel, const SeLaunch &launch) noexcept {
  constexpr auto relaxed = std::memory_order_relaxed;
  const std::lock_guard turn(turn_);
  if (detours_.load(std::memory_order_acquire) || currentTask.stream) [[unlikely]]
    return false;
  const Ticket ticket = submitted_.load(relaxed) + 1;
  for (const std::uint32_t index : kernel.memoryParameters) {
    StampList::Slot *const slot = getAllocation(launch, index)->stamps.find(this);
    if (!slot) [[unlikely]]
      return false;
    slot->ticket.store(ticket, std::memory_order_release);
  }
  submitted_.store(ticket, relaxed);
  if (const SeStatus status = device.api.device.launch(device.handle, handle_, &launch))
      [[unlikely]]
    failAfter(launchFailure(kernel, status), ticket - 1);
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
  if (!stream || isForked()) [[unlikely]]
    return;
  if (!kernel) [[unlikely]]
    return stream->fail(emptyHandle("thenLaunch", "Kernel"));
  const LaunchCheck check(*stream, *kernel);
  if (kernel->device != &stream->device) [[unlikely]] {
    check.refuse([=] { return fmt::format("the kernel belongs to {}", kernel->device->id()); });
    return;
  }

  SeLaunch launch{SE_LAUNCH_SIZE,
                  kernel->launchFlags,
                  kernel->handle,
                  {},
                  {},
                  {kernel->cluster[0], kernel->cluster[1], kernel->cluster[2]},
                  static_cast<std::uint32_t>(arguments.getArgumentCount()),
                  arguments.getAddresses(),
                  arguments.getSizes(),
                  reinterpret_cast<const std::uint8_t *>(arguments.getTypes()),
                  arguments.getOffsets(),
                  0};
  if (!(shape.block ? check.setShape(*shape.block, *shape.grid, launch)
                    : check.setShapeFor(shape.threads, launch)))
    return;
  if (arguments.getSharedCount() > 0 && !check.setSharedBytes(launch))
    return;
  for (const std::uint32_t index : kernel->memoryParameters) {
    if (!check.checkMemory(launch, index))
      return;
    if (Allocation &memory = *getAllocation(launch, index); !memory.stamps.find(stream))
        [[unlikely]]
      prepareMemory(*this, memory);
  }
  if (!launch.grid[0] || !launch.grid[1] || !launch.grid[2]) [[unlikely]]
    return recordEmptyLaunch(*this, *kernel);
  if (!stream->tryLaunch(*kernel, launch))
    submitLaunch(*this, handle, launch);
}

void Stream::refuseLaunch(const KernelBase &handle, std::size_t position,
                          const ArgumentFault &fault) noexcept {
  queueOn(*this, [&](StreamImpl &stream) {
    if (!Access::impl(handle))
      return emptyHandle("thenLaunch", "Kernel");
    LaunchCheck(stream, *Access::impl(handle)).refuse([&] {
      if (fault.slice)
        return fmt::format("argument {} is {}", position, describeOutOfRange(*fault.slice));
      return fmt::format("argument {} is {:.0f}, which does not fit exactly in its parameter, {} "
                         "({} bytes)",
                         position, fault.value, fault.parameter->name, fault.parameter->bytes);
    });
    return Error::success();
  });
}

} // namespace streamexecutor
