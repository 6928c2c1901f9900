// A fill is the plugin's where it takes the pattern, and otherwise a series of copies.
#include "queue/Copy.h"

#include <cstring>

namespace streamexecutor::detail {
namespace {

/// How much of an emulated fill comes from the host. The rest doubles on the device.
constexpr std::size_t seedBytes = std::size_t{16} << 10;

struct Fill {
  Allocation *memory;
  std::size_t offset;
  std::size_t bytes;
  std::span<const std::byte> value;

  /// `count` of its bytes, from `start` on.
  Write getPart(std::size_t start, std::size_t count) const noexcept {
    return {memory, {offset + start, count}};
  }

  void repeatInto(std::span<std::byte> target) const noexcept {
    for (std::size_t i = 0; i < target.size(); i += value.size())
      std::memcpy(&target[i], value.data(), std::min(value.size(), target.size() - i));
  }

  /// The size of a pattern that gives the same bytes and that the plugin takes, or zero.
  std::size_t findPatternBytes() const noexcept {
    const std::size_t unit = value.size() & -value.size();
    std::size_t period = 1;
    while (period <= unit && !std::equal(value.begin() + period, value.end(), value.begin()))
      period *= 2;
    // Prefer whole words, but assume no more alignment than the element's own.
    std::size_t best = 0;
    for (std::size_t size = period; period <= unit && size <= FillOp::maxPatternBytes; size *= 2)
      if ((memory->device->fillPatternSizes & size) && (offset | bytes) % size == 0 &&
          (best == 0 || size <= std::min<std::size_t>(unit, 4)))
        best = size;
    return best;
  }
};

/// A graph cannot borrow host memory, so its seed lives on the device.
Error recordSeed(StreamImpl &stream, const Fill &fill, std::span<std::byte> seed) {
  const Expected<AllocationRef> owner = stream.device.pool.allocate(seed.size(), nullptr);
  if (!owner)
    return owner.takeError();
  Allocation *const scratch = Allocation::from(owner->get());
  if (Error error = stream.device.transfers.copy(makeLinearCopy(
          SE_COPY_H2D, seed.data(), 0, scratch->handle, scratch->guardBytes, seed.size())))
    return error;
  stream.submitter.submit(CopyOp{makeLinearCopy(SE_COPY_D2D, scratch->handle, scratch->guardBytes,
                                                fill.memory->handle, fill.offset, seed.size())},
                          {.memory = std::array{scratch, fill.memory},
                           .call = "fill",
                           .writes = std::array{fill.getPart(0, seed.size())}});
  return Error::success();
}

Error emulate(StreamImpl &stream, const Fill &fill) {
  const std::size_t element = fill.value.size();
  std::vector<std::byte> seed(
      std::min(fill.bytes, std::max(seedBytes / element * element, element)));
  fill.repeatInto(seed);
  void *const handle = fill.memory->handle;
  const SeCopy upload =
      makeLinearCopy(SE_COPY_H2D, seed.data(), 0, handle, fill.offset, seed.size());
  if (Error error =
          stream.recorder
              ? recordSeed(stream, fill, seed)
              : uploadNow(stream, {upload, {fill.memory}, nullptr, fill.getPart(0, seed.size())}))
    return error;
  for (std::size_t done = seed.size(); done < fill.bytes; done *= 2)
    stream.submitter.submit(
        CopyOp{makeLinearCopy(SE_COPY_D2D, handle, fill.offset, handle, fill.offset + done,
                              std::min(done, fill.bytes - done))},
        {.memory = {&fill.memory, 1},
         .call = "fill",
         .continuesCall = true,
         .writes = std::array{fill.getPart(done, std::min(done, fill.bytes - done))}});
  return Error::success();
}

} // namespace

Error queueFill(StreamImpl &stream, Allocation &memory, std::size_t offset, std::size_t bytes,
                std::span<const std::byte> value) {
  const Fill fill{&memory, offset, bytes, value};
  const std::size_t patternBytes = fill.findPatternBytes();
  if (patternBytes == 0)
    return emulate(stream, fill);
  FillOp op{memory.getMemory(), offset, bytes, static_cast<std::uint32_t>(patternBytes), {}};
  fill.repeatInto({op.pattern.data(), patternBytes});
  stream.submitter.submit(
      op, {.memory = {&fill.memory, 1}, .writes = std::array{fill.getPart(0, bytes)}});
  return Error::success();
}

} // namespace streamexecutor::detail
