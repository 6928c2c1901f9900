/// \file
/// An array without its element type, and what the library does with one.
#pragma once

#include <streamexecutor/Stream.h>

#include <array>
#include <bit>
#include <memory>

namespace streamexecutor::detail {

struct ArrayStorage;

/// Some elements of an allocation, and the stream that works on them. Immutable.
struct ArrayView {
  std::shared_ptr<ArrayStorage> storage; ///< Null if there is an error.
  mutable Stream stream;
  Extent extent;
  std::size_t elementBytes = 0;
  Error error; ///< Why the expression that was to make this array did not run.
};
using ArrayRef = std::shared_ptr<const ArrayView>;

SE_API Expected<ArrayRef> allocateArray(const Stream &stream, std::size_t count,
                                        std::size_t elementBytes) noexcept;
SE_API Expected<ArrayRef> allocateZeros(const Stream &stream, std::size_t count,
                                        std::size_t elementBytes) noexcept;
/// An array whose elements take no bytes, which gives an expression its stream and its size.
SE_API ArrayRef makeShape(const Stream &stream, std::size_t count,
                          std::string_view operation) noexcept;
/// The same bytes as elements of another size, which divides their offset and their length.
SE_API ArrayRef reinterpretArray(const ArrayRef &array, std::size_t elementBytes) noexcept;
/// Why `operation` cannot use the array, if it cannot.
SE_API Error checkArray(const ArrayRef &array, std::string_view operation) noexcept;
/// `address` is where foreign code knows the memory to be, or null.
SE_API Expected<ArrayRef> adoptArray(const Stream &stream, const GlobalDeviceMemoryBase &memory,
                                     std::size_t elementBytes, const void *address) noexcept;
/// The first element's address, for foreign code that is ordered by the array's stream.
SE_API Expected<void *> exposeArray(const ArrayRef &array) noexcept;

/// An array that gives `error` wherever it is used.
SE_API ArrayRef makeFailedArray(const Stream &stream, const Error &error) noexcept;
SE_API ArrayRef sliceArray(const ArrayRef &array, const Extent &extent) noexcept;
SE_API Expected<ArrayRef> bindArray(const ArrayRef &array, const Stream &stream) noexcept;
SE_API Expected<ArrayRef> cloneArray(const ArrayRef &array) noexcept;
/// An error lands on the destination's stream.
SE_API void copyArray(const ArrayRef &source, const ArrayRef &destination) noexcept;
/// Waits for the elements to reach `destination`.
SE_API Error readArray(const ArrayRef &array, void *destination) noexcept;
SE_API Error readElement(const ArrayRef &array, std::size_t index, void *destination) noexcept;
SE_API AllocationRef getAllocation(const ArrayRef &array) noexcept;

/// These two go around work that is queued on an array, to order it against other streams.
SE_API Error beginArrayUse(const ArrayRef &array, const ArgumentUse &use, bool isInput) noexcept;
SE_API void endArrayUse(const ArrayRef &array, const ArgumentUse &use, bool isInput) noexcept;
// Programs that were built with earlier headers call these, and leave `use.isInput` unset.
SE_API Error beginArrayUse(const ArrayRef &array, const ArgumentUse &use) noexcept;
SE_API void endArrayUse(const ArrayRef &array, const ArgumentUse &use) noexcept;

template <typename T> GlobalDeviceMemorySlice<T> toSlice(const ArrayRef &array) noexcept {
  return Access::make<GlobalDeviceMemorySlice<T>>(getAllocation(array),
                                                  array ? array->extent : Extent{});
}

/// Waits for one element, of a type that may have no default constructor.
template <typename T> Expected<T> readValue(const ArrayRef &array, std::size_t index) noexcept {
  std::array<std::byte, sizeof(T)> bytes{}; // NOLINT(bugprone-sizeof-expression)
  if (Error error = readElement(array, index, bytes.data()))
    return error;
  return std::bit_cast<T>(bytes);
}

template <typename Handle> Expected<Handle> wrapArray(Expected<ArrayRef> &&array) noexcept {
  if (!array)
    return array.takeError();
  return Access::make<Handle>(std::move(*array));
}

/// The KernelArgumentTraits of a handle that holds an ArrayRef.
template <typename Handle> struct ArrayArgument {
  using Slice = GlobalDeviceMemorySlice<typename Handle::ElementTy>;

  static Expected<Slice> beforeLaunch(const ArgumentUse &use, const Handle &handle) noexcept {
    if (Error error = beginArrayUse(Access::impl(handle), use, use.isInput))
      return error;
    return handle.asSlice();
  }
  static void afterLaunch(const ArgumentUse &use, const Handle &handle, const Slice &) noexcept {
    endArrayUse(Access::impl(handle), use, use.isInput);
  }
};

} // namespace streamexecutor::detail
