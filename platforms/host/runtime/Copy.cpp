#include "host/runtime/Copy.h"

#include "host/runtime/Parallel.h"

#include <algorithm>
#include <cstring>

namespace streamexecutor::host {
namespace {

/// A multiple of every fill pattern, and enough to be worth another core's while.
constexpr std::uint64_t pieceBytes = std::uint64_t{256} << 10;
constexpr std::uint64_t leastSpreadBytes = 4 * pieceBytes;

/// Calls `body(begin, end)` for ranges that cover `bytes`. Each core gets one long range, because
/// memcpy bypasses the cache only for long ones.
template <typename Body> void spreadBytes(std::uint64_t bytes, const Body &body) {
  if (bytes < leastSpreadBytes)
    return body(0, bytes);
  runInParallel((bytes + pieceBytes - 1) / pieceBytes, Split::Even,
                [&](std::uint64_t begin, std::uint64_t end) {
                  body(begin * pieceBytes, std::min(end * pieceBytes, bytes));
                });
}

} // namespace

CopyCommand::CopyCommand(const void *source, void *destination, std::uint64_t bytes) noexcept
    : source_(static_cast<const std::byte *>(source)),
      destination_(static_cast<std::byte *>(destination)), rowBytes_(bytes) {}

CopyCommand::CopyCommand(const SeCopy &copy) noexcept
    : source_(static_cast<const std::byte *>(copy.source) + copy.sourceOffset),
      destination_(static_cast<std::byte *>(copy.destination) + copy.destinationOffset),
      rowBytes_(copy.rowBytes), rows_(copy.rows), slices_(copy.slices),
      sourceRowPitch_(copy.sourceRowPitch), sourceSlicePitch_(copy.sourceSlicePitch),
      destinationRowPitch_(copy.destinationRowPitch),
      destinationSlicePitch_(copy.destinationSlicePitch) {}

Error CopyCommand::run() const {
  spreadBytes(rowBytes_ * rows_ * slices_,
              [&](std::uint64_t begin, std::uint64_t end) { copyRange(begin, end); });
  return Error::success();
}

bool CopyCommand::suitsWaiter() const noexcept {
  return rowBytes_ * rows_ * slices_ < leastSpreadBytes;
}

void CopyCommand::copyRange(std::uint64_t begin, std::uint64_t end) const noexcept {
  std::uint64_t column = begin % rowBytes_;
  std::uint64_t row = begin / rowBytes_ % rows_;
  std::uint64_t slice = begin / rowBytes_ / rows_;
  while (begin < end) {
    const std::uint64_t bytes = std::min(rowBytes_ - column, end - begin);
    std::memcpy(destination_ + slice * destinationSlicePitch_ + row * destinationRowPitch_ + column,
                source_ + slice * sourceSlicePitch_ + row * sourceRowPitch_ + column, bytes);
    begin += bytes;
    column = 0;
    if (++row == rows_) {
      row = 0;
      ++slice;
    }
  }
}

FillCommand::FillCommand(const SeFill &fill) noexcept
    : destination_(reinterpret_cast<std::byte *>(fill.memory) + fill.offset), bytes_(fill.bytes) {
  std::memcpy(tile_.data(), fill.pattern, fill.patternBytes);
  for (std::size_t filled = fill.patternBytes; filled < tile_.size(); filled *= 2)
    std::memcpy(tile_.data() + filled, tile_.data(), filled);
}

Error FillCommand::run() const {
  spreadBytes(bytes_, [&](std::uint64_t begin, std::uint64_t end) { fillRange(begin, end); });
  return Error::success();
}

bool FillCommand::suitsWaiter() const noexcept { return bytes_ < leastSpreadBytes; }

void FillCommand::fillRange(std::uint64_t begin, std::uint64_t end) const noexcept {
  std::byte *const destination = destination_;
  const auto tile = tile_;
  if (std::equal(tile.begin() + 1, tile.end(), tile.begin())) {
    std::memset(destination + begin, static_cast<int>(tile[0]), end - begin);
    return;
  }
  for (; end - begin >= tile.size(); begin += tile.size())
    std::memcpy(destination + begin, tile.data(), tile.size());
  std::memcpy(destination + begin, tile.data(), end - begin);
}

} // namespace streamexecutor::host
