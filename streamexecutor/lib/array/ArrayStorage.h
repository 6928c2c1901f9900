/// \file
/// The allocation behind an array and its slices, and the checks that all array work starts with.
#pragma once

#include "array/StreamOrder.h"

#include <streamexecutor/array/detail/ArrayView.h>

#include <string>

namespace streamexecutor::detail {

using Bytes = GlobalDeviceMemory<std::byte>;

struct ArrayStorage {
  ArrayStorage(const Stream &home, Bytes allocation) noexcept
      : memory(std::move(allocation)), device(home.getDevice()), order(home, memory) {}

  const Bytes memory;
  const Device device;
  StreamOrder order;
  /// Where foreign code knows the memory to be, or 0. Two storages can then be the same memory.
  std::atomic<std::uintptr_t> address{0};
};

/// Whether it is from makeShape, and has no memory.
inline bool isShape(const ArrayView &view) noexcept { return view.elementBytes == 0; }

inline ByteRun getBytes(const ArrayView &view) noexcept {
  return {view.extent.offset * view.elementBytes,
          (view.extent.offset + view.extent.count) * view.elementBytes};
}

inline void beginUse(const ArrayView &view, Stream &stream, bool writes) noexcept {
  view.storage->order.beginUse(stream, getBytes(view), writes);
}
inline void endUse(const ArrayView &view, Stream &stream, bool writes) noexcept {
  view.storage->order.endUse(stream, getBytes(view), writes);
}
/// For work on `stream` that may have been refused before the stream heard which memory it writes.
inline void noteIfUnwritten(const ArrayView &view, const Stream &stream) noexcept {
  noteUnwritten(stream, view.storage->memory, {getBytes(view).begin, getBytes(view).end});
}

/// A new array on `stream`, with the same values.
Expected<ArrayRef> copyTo(const ArrayView &source, const Stream &stream) noexcept;

enum class Overlap { None, Partial, Exact };
Overlap getOverlap(const ArrayView &a, const ArrayView &b) noexcept;

inline bool isUsable(const ArrayRef &array) noexcept {
  return array && array->storage && !array->extent.isOutOfRange();
}
/// Why an array is not usable. `role` is its name in the message.
Error explainUnusable(const ArrayRef &array, std::string_view operation,
                      std::string_view role) noexcept;

/// Fails, and spoils the recording, if this thread is recording a graph and `stream` is not.
Error checkRecording(const Stream &stream, std::string_view operation) noexcept;

/// Work on a stream, with its arrays. Those that are not usable may be among them.
struct ArrayWork {
  std::string_view operation;
  const ArrayRef *destination; ///< Null if the work makes a new array.
  std::span<const ArrayRef> operands;
  std::uint32_t broadcasts = 0; ///< A bit for each operand that need not have the common size.
  bool scatters = false;        ///< The destination need not have the operands' size.

  bool isBroadcast(std::size_t operand) const noexcept { return (broadcasts >> operand & 1) != 0; }
  /// The array that gives the stream. Null if every handle is empty.
  const ArrayView *findLeader() const noexcept;
  /// The array that gives the size, which is the leader except in a scatter.
  const ArrayView *findSized() const noexcept;
  /// Whether the arrays can be used together, on the leader's stream.
  Error check() const noexcept;
  /// Puts `error` on the leader's stream, or on the recording that the work was meant for.
  void report(const Error &error) const noexcept;
};

} // namespace streamexecutor::detail
