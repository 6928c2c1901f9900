#include "memory/CopyShape.h"
#include "memory/MemoryDevice.h"

namespace streamexecutor::detail {
namespace {

/// Up to this, waking the staging threads costs more than they save.
constexpr std::size_t largestUnstagedBytes = std::size_t{1} << 20;
/// Up to this, a memcpy beats handing the copy to a device that shares the host's memory.
constexpr std::size_t largestMemcpyBytes = std::size_t{4} << 20;
constexpr std::size_t bounceBytes = std::size_t{64} << 20;

Error copyThroughHost(MemoryDevice &source, MemoryDevice &destination, const SeCopy &copy) {
  const std::size_t total = getBytes(copy);
  const std::size_t step = isLinear(copy) ? std::min(total, bounceBytes) : total;
  const auto buffer = std::make_unique_for_overwrite<std::byte[]>(step);
  for (std::size_t start = 0; start < total; start += step) {
    const SeCopy part = isLinear(copy) ? getPart(copy, start, std::min(step, total - start)) : copy;
    if (Error error = source.transfers.copy(withPackedDestination(part, buffer.get()));
        error || (error = destination.transfers.copy(withPackedSource(part, buffer.get()))))
      return error;
  }
  return Error::success();
}

} // namespace

Transfers::Transfers(MemoryDevice &device) noexcept : device_(device), staged_(device) {}

Error Transfers::copyDirectly(const SeCopy &copy) {
  const SeDeviceTable &api = device_.api.device;
  SeStream *stream = nullptr;
  if (const Lock lock(mutex_); !idleStreams_.empty()) {
    stream = idleStreams_.back();
    idleStreams_.pop_back();
  }
  if (!stream)
    if (Error error = device_.call(getCopyName(copy), api.createStream, 0, &stream))
      return error;

  Error error = issueCopy(device_, stream, copy);
  const Error waited = device_.call(getCopyName(copy), api.blockHostUntilDone, stream);
  error = error ? error : waited;
  const Error unkept = error ? error : guard([&] {
    const Lock lock(mutex_);
    idleStreams_.push_back(stream);
    return Error::success();
  });
  if (unkept)
    api.destroyStream(device_.handle, stream);
  return error;
}

Error Transfers::copyPageable(const SeCopy &copy) {
  const ByteRun range = getHostRange(copy);
  const std::optional<RegisteredRange> registered = device_.registeredRanges.find(range);
  // A driver refuses one copy that lies partly in pinned memory, so split it at the edge.
  if (registered && !registered->contains(range)) {
    if (!isLinear(copy)) {
      for (std::size_t row = 0; row < copy.rows * copy.slices; ++row)
        if (Error error = copyPageable(getRow(copy, row)))
          return error;
      return Error::success();
    }
    const std::size_t edge =
        (registered->begin > range.begin ? registered->begin : registered->end) - range.begin;
    const Error error = copyPageable(getPart(copy, 0, edge));
    return error ? error : copyPageable(getPart(copy, edge, copy.rowBytes - edge));
  }
  const bool pinned = registered && registered->pinned;
  if (!pinned && isLinear(copy) && copy.rowBytes > largestUnstagedBytes)
    if (std::optional<Error> outcome = staged_.copy(copy))
      return *outcome;
  return copyDirectly(copy);
}

Error Transfers::copy(const SeCopy &copy) {
  if (device_.info.has(Capability::HostAddressable) && getBytes(copy) <= largestMemcpyBytes) {
    copyOnHost(copy);
    return Error::success();
  }
  if (copy.direction != SE_COPY_D2D && device_.info.has(Capability::PinnedAllocation))
    return copyPageable(copy);
  return copyDirectly(copy);
}

Error Transfers::copyBetween(MemoryDevice *source, MemoryDevice *destination, const SeCopy &copy) {
  if (!source || !destination || source == destination)
    return (source ? source : destination)->transfers.copy(copy);
  SeCopy direct = copy;
  if (source->info.has(Capability::HostAddressable)) {
    direct.direction = SE_COPY_H2D;
    direct.source = static_cast<std::byte *>(copy.source) + std::exchange(direct.sourceOffset, 0);
    return destination->transfers.copy(direct);
  }
  if (destination->info.has(Capability::HostAddressable)) {
    direct.direction = SE_COPY_D2H;
    direct.destination =
        static_cast<std::byte *>(copy.destination) + std::exchange(direct.destinationOffset, 0);
    return source->transfers.copy(direct);
  }
  return copyThroughHost(*source, *destination, copy);
}

} // namespace streamexecutor::detail
