#include "memory/CopyShape.h"

#include <cstring>

namespace streamexecutor::detail {
namespace {

std::byte *advance(void *pointer, std::size_t bytes) noexcept {
  return static_cast<std::byte *>(pointer) + bytes;
}

SeCopy makePiece(const SeCopy &c, std::size_t from, std::size_t to, std::size_t bytes) noexcept {
  SeCopy piece = makeLinearCopy(c.direction, c.source, c.sourceOffset + from, c.destination,
                                c.destinationOffset + to, bytes);
  if (c.direction == SE_COPY_H2D)
    piece.source = advance(piece.source, std::exchange(piece.sourceOffset, 0));
  if (c.direction == SE_COPY_D2H)
    piece.destination = advance(piece.destination, std::exchange(piece.destinationOffset, 0));
  return piece;
}

SeStatus issueLinear(const DriverDevice &device, SeStream *stream, const SeCopy &c) noexcept {
  const SeDeviceTable &api = device.api.device;
  auto *const source = static_cast<SeMemory *>(c.source);
  auto *const destination = static_cast<SeMemory *>(c.destination);
  if (c.direction == SE_COPY_H2D)
    return api.copyH2D(device.handle, stream, c.source, destination, c.destinationOffset,
                       c.rowBytes);
  if (c.direction == SE_COPY_D2H)
    return api.copyD2H(device.handle, stream, source, c.sourceOffset, c.destination, c.rowBytes);
  return api.copyD2D(device.handle, stream, source, c.sourceOffset, destination,
                     c.destinationOffset, c.rowBytes);
}

} // namespace

SeCopy makeLinearCopy(std::uint32_t direction, void *source, std::size_t sourceOffset,
                      void *destination, std::size_t destinationOffset,
                      std::size_t bytes) noexcept {
  return {SE_COPY_SIZE,      direction, source, sourceOffset, bytes, bytes, destination,
          destinationOffset, bytes,     bytes,  bytes,        1,     1};
}

std::string_view getCopyName(const SeCopy &copy) noexcept {
  return copy.direction == SE_COPY_H2D   ? "copy H2D"
         : copy.direction == SE_COPY_D2H ? "copy D2H"
                                         : "copy D2D";
}

Rows getSourceRows(const SeCopy &c) noexcept {
  return {c.sourceOffset, c.rowBytes, c.rows, c.slices, c.sourceRowPitch, c.sourceSlicePitch};
}

Rows getDestinationRows(const SeCopy &c) noexcept {
  return {c.destinationOffset,    c.rowBytes, c.rows, c.slices, c.destinationRowPitch,
          c.destinationSlicePitch};
}

Rows getHostRows(const SeCopy &c) noexcept {
  const bool upload = c.direction == SE_COPY_H2D;
  Rows rows = upload ? getSourceRows(c) : getDestinationRows(c);
  rows.first = reinterpret_cast<std::size_t>(upload ? c.source : c.destination);
  return rows;
}

ByteRun getHostRange(const SeCopy &copy) noexcept {
  const Rows rows = getHostRows(copy);
  return {rows.first, rows.getEnd()};
}

bool overlapsItself(const SeCopy &copy) noexcept {
  return copy.source == copy.destination && getSourceRows(copy).overlaps(getDestinationRows(copy));
}

SeCopy getPart(const SeCopy &copy, std::size_t start, std::size_t bytes) noexcept {
  return makePiece(copy, start, start, bytes);
}

SeCopy getRow(const SeCopy &c, std::size_t row) noexcept {
  const std::size_t y = row % c.rows;
  const std::size_t z = row / c.rows;
  return makePiece(c, z * c.sourceSlicePitch + y * c.sourceRowPitch,
                   z * c.destinationSlicePitch + y * c.destinationRowPitch, c.rowBytes);
}

SeCopy withPackedSource(SeCopy copy, const void *packed) noexcept {
  copy.direction = SE_COPY_H2D;
  copy.source = const_cast<void *>(packed);
  copy.sourceOffset = 0;
  copy.sourceRowPitch = copy.rowBytes;
  copy.sourceSlicePitch = copy.rowBytes * copy.rows;
  return copy;
}

SeCopy withPackedDestination(SeCopy copy, void *packed) noexcept {
  copy.direction = SE_COPY_D2H;
  copy.destination = packed;
  copy.destinationOffset = 0;
  copy.destinationRowPitch = copy.rowBytes;
  copy.destinationSlicePitch = copy.rowBytes * copy.rows;
  return copy;
}

void copyOnHost(const SeCopy &copy) noexcept {
  for (std::size_t i = 0; i < copy.rows * copy.slices; ++i) {
    const SeCopy row = getRow(copy, i);
    std::memmove(advance(row.destination, row.destinationOffset),
                 advance(row.source, row.sourceOffset), row.rowBytes);
  }
}

bool isNative(const DriverDevice &device, const SeCopy &copy) noexcept {
  // Drivers refuse two different layouts within one buffer.
  const bool twoLayouts =
      copy.source == copy.destination && (copy.sourceRowPitch != copy.destinationRowPitch ||
                                          copy.sourceSlicePitch != copy.destinationSlicePitch);
  return isLinear(copy) || (device.info.has(Capability::NativePitchedCopy) && !twoLayouts);
}

Error issueCopy(const DriverDevice &device, SeStream *stream, const SeCopy &copy) noexcept {
  if (isLinear(copy))
    return device.check(issueLinear(device, stream, copy), getCopyName(copy));
  SeStatus status = isNative(device, copy)
                        ? device.api.memory.copyPitched(device.handle, stream, &copy)
                        : SE_UNSUPPORTED;
  if (status == SE_UNSUPPORTED) {
    status = SE_OK;
    for (std::size_t row = 0; status == SE_OK && row < copy.rows * copy.slices; ++row)
      status = issueLinear(device, stream, getRow(copy, row));
  }
  return device.check(status, getCopyName(copy));
}

} // namespace streamexecutor::detail
