/// \file
/// The geometry of a checked copy. On the host side the offset is always zero.
#pragma once

#include "driver/DriverDevice.h"
#include "memory/HostRanges.h"
#include "memory/Rows.h"

namespace streamexecutor::detail {

SeCopy makeLinearCopy(std::uint32_t direction, void *source, std::size_t sourceOffset,
                      void *destination, std::size_t destinationOffset, std::size_t bytes) noexcept;

inline bool isLinear(const SeCopy &copy) noexcept { return copy.rows == 1 && copy.slices == 1; }
inline std::size_t getBytes(const SeCopy &copy) noexcept {
  return copy.rowBytes * copy.rows * copy.slices;
}
/// "copy H2D" and so on.
std::string_view getCopyName(const SeCopy &copy) noexcept;

/// A device side's bytes, by offset.
Rows getSourceRows(const SeCopy &copy) noexcept;
Rows getDestinationRows(const SeCopy &copy) noexcept;
/// The host side's bytes, by address.
Rows getHostRows(const SeCopy &copy) noexcept;
/// From the first byte to the last of the host side.
ByteRun getHostRange(const SeCopy &copy) noexcept;
/// Whether the two sides of a device-to-device copy share a byte.
bool overlapsItself(const SeCopy &copy) noexcept;

/// `bytes` bytes of a linear copy, from `start` on.
SeCopy getPart(const SeCopy &copy, std::size_t start, std::size_t bytes) noexcept;
/// One row of a copy, counting through all its planes.
SeCopy getRow(const SeCopy &copy, std::size_t row) noexcept;

/// The copy with one side replaced by tightly packed host memory.
SeCopy withPackedSource(SeCopy copy, const void *packed) noexcept;
SeCopy withPackedDestination(SeCopy copy, void *packed) noexcept;
/// Does a copy whose sides are both host addresses.
void copyOnHost(const SeCopy &copy) noexcept;

/// Whether the plugin can take the copy as one call or graph node.
bool isNative(const DriverDevice &device, const SeCopy &copy) noexcept;
/// Queues the copy in the plugin, row by row if need be.
Error issueCopy(const DriverDevice &device, SeStream *stream, const SeCopy &copy) noexcept;

} // namespace streamexecutor::detail
