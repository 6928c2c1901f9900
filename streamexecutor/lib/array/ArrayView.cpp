// Making, slicing, moving and reading arrays.
#include "array/ArrayStorage.h"
#include "support/Errors.h"

namespace streamexecutor::detail {
namespace {

ArrayRef makeArray(const Stream &stream, Bytes memory, std::size_t elementBytes) {
  auto view = std::make_shared<ArrayView>();
  view->stream = stream;
  view->extent.count = memory.getByteCount() / elementBytes;
  view->elementBytes = elementBytes;
  view->storage = std::make_shared<ArrayStorage>(stream, std::move(memory));
  return view;
}

GlobalDeviceMemorySlice<std::byte> toBytes(const ArrayView &view) noexcept {
  const ByteRun bytes = getBytes(view);
  return view.storage->memory.asSlice().slice(bytes.begin, bytes.end - bytes.begin);
}

/// On the destination's stream. The two must not overlap.
void queueCopy(const ArrayView &source, const ArrayView &destination) noexcept {
  Stream &stream = destination.stream;
  beginUse(source, stream, false);
  beginUse(destination, stream, true);
  stream.thenCopyD2D(toBytes(source), toBytes(destination));
  endUse(source, stream, false);
  endUse(destination, stream, true);
}

/// In the stream's own callback the wait is refused, and must leave no copy to `destination`
/// behind. A large read finds that out by waiting first. A small one goes through a buffer, to wait
/// once.
Error download(Stream &stream, const GlobalDeviceMemorySlice<std::byte> &source,
               void *destination) {
  const std::span target(static_cast<std::byte *>(destination), source.getByteCount());
  using Buffer = std::array<std::byte, 256>;
  if (target.size() > sizeof(Buffer)) {
    const Error error = stream.blockHostUntilDone();
    return error ? error : stream.thenCopyD2H(source, target).blockHostUntilDone();
  }
  auto buffer = std::make_unique<Buffer>();
  Error error = stream.thenCopyD2H(source, *buffer, target.size()).blockHostUntilDone();
  if (error)
    stream.thenCallback([kept = std::move(buffer)] {});
  else
    std::copy_n(buffer->begin(), target.size(), target.begin());
  return error;
}

} // namespace

Expected<ArrayRef> allocateArray(const Stream &stream, std::size_t count,
                                 std::size_t elementBytes) noexcept {
  return guard([&]() -> Expected<ArrayRef> {
    std::size_t bytes = 0;
    if (__builtin_mul_overflow(count, elementBytes, &bytes))
      return invalid("an array of {} elements of {} bytes overflows a size", count, elementBytes);
    Expected<Bytes> memory = stream.allocate<std::byte>(bytes);
    if (!memory)
      return memory.takeError();
    return makeArray(stream, std::move(*memory), elementBytes);
  });
}

Expected<ArrayRef> allocateZeros(const Stream &stream, std::size_t count,
                                 std::size_t elementBytes) noexcept {
  Expected<ArrayRef> array = allocateArray(stream, count, elementBytes);
  if (array)
    if (Error error = (*array)->stream.thenFill((*array)->storage->memory, {}).getStatus())
      return error;
  return array;
}

ArrayRef makeShape(const Stream &stream, std::size_t count, std::string_view operation) noexcept {
  if (!stream)
    return makeFailedArray(stream, emptyHandle(operation, "Stream"));
  try {
    return std::make_shared<ArrayView>(
        ArrayView{std::make_shared<ArrayStorage>(stream, Bytes()), stream, {0, count}, 0, {}});
  } catch (const std::bad_alloc &) {
    return makeFailedArray(stream, currentException());
  }
}

ArrayRef reinterpretArray(const ArrayRef &array, std::size_t elementBytes) noexcept {
  if (!isUsable(array))
    return array;
  const ByteRun bytes = getBytes(*array);
  const Extent extent{bytes.begin / elementBytes, (bytes.end - bytes.begin) / elementBytes};
  try {
    return std::make_shared<ArrayView>(
        ArrayView{array->storage, array->stream, extent, elementBytes, {}});
  } catch (const std::bad_alloc &) {
    return makeFailedArray(array->stream, currentException());
  }
}

Error checkArray(const ArrayRef &array, std::string_view operation) noexcept {
  return isUsable(array) ? checkRecording(array->stream, operation)
                         : explainUnusable(array, operation, "the array");
}

Expected<ArrayRef> adoptArray(const Stream &stream, const GlobalDeviceMemoryBase &memory,
                              std::size_t elementBytes, const void *address) noexcept {
  return guard([&]() -> Expected<ArrayRef> {
    if (stream == Stream())
      return emptyHandle("fromMemory", "Stream");
    if (!memory.getHandleAddress())
      return emptyHandle("fromMemory", "GlobalDeviceMemory");
    ArrayRef array = makeArray(
        stream, Access::make<Bytes>(Access::impl(memory), memory.getByteCount()), elementBytes);
    array->storage->address = reinterpret_cast<std::uintptr_t>(address);
    return array;
  });
}

Expected<void *> exposeArray(const ArrayRef &array) noexcept {
  if (Error error = checkArray(array, "exporting an array"))
    return error;
  const Expected<std::byte *> first = array->storage->memory.getDevicePointer();
  if (!first)
    return first.takeError();
  array->storage->address = reinterpret_cast<std::uintptr_t>(*first);
  beginUse(*array, array->stream, false);
  beginUse(*array, array->stream, true);
  endUse(*array, array->stream, true);
  return *first + getBytes(*array).begin;
}

ArrayRef makeFailedArray(const Stream &stream, const Error &error) noexcept {
  try {
    return std::make_shared<ArrayView>(ArrayView{nullptr, stream, {}, 0, error});
  } catch (const std::bad_alloc &) {
    return nullptr;
  }
}

ArrayRef sliceArray(const ArrayRef &array, const Extent &extent) noexcept {
  if (!isUsable(array))
    return array;
  try {
    auto slice = std::make_shared<ArrayView>(*array);
    slice->extent = extent;
    return slice;
  } catch (const std::bad_alloc &) {
    array->stream.setError(currentException());
    return nullptr;
  }
}

Expected<ArrayRef> bindArray(const ArrayRef &array, const Stream &stream) noexcept {
  return guard([&]() -> Expected<ArrayRef> {
    if (!isUsable(array))
      return explainUnusable(array, "to", "the array");
    if (stream == Stream())
      return emptyHandle("to", "Stream");
    if (stream == array->stream)
      return array;
    if (stream.getDevice() != array->storage->device) {
      if (Error error = checkRecording(stream, "to"))
        return error;
      return copyTo(*array, stream);
    }
    auto alias = std::make_shared<ArrayView>(*array);
    alias->stream = stream;
    return alias;
  });
}

Expected<ArrayRef> copyTo(const ArrayView &source, const Stream &stream) noexcept {
  Expected<ArrayRef> copy = allocateArray(stream, source.extent.count, source.elementBytes);
  if (!copy)
    return copy;
  queueCopy(source, **copy);
  if (Error error = stream.getStatus())
    return error;
  return copy;
}

Expected<ArrayRef> cloneArray(const ArrayRef &array) noexcept {
  if (Error error = checkArray(array, "clone"))
    return error;
  return copyTo(*array, array->stream);
}

void copyArray(const ArrayRef &source, const ArrayRef &destination) noexcept {
  const ArrayWork work{"assign", &destination, {&source, 1}};
  if (Error error = work.check())
    return work.report(error);
  const Overlap overlap = getOverlap(*source, *destination);
  if (overlap == Overlap::None) {
    queueCopy(*source, *destination);
  } else if (overlap == Overlap::Partial) {
    const Expected<ArrayRef> before = copyTo(*source, destination->stream);
    if (before)
      queueCopy(**before, *destination);
    else
      work.report(before.takeError());
  }
}

Error readArray(const ArrayRef &array, void *destination) noexcept {
  if (Error error = checkArray(array, "toHost"))
    return error;
  Stream &stream = array->stream;
  if (stream.isRecording()) {
    Error error = invalid("reading a value on {}: its stream records a graph, so there is nothing "
                          "to wait for; use sumAsync and its kin, and read the result after a "
                          "replay through to(stream)",
                          array->storage->device.getInfo().id);
    stream.setError(error);
    return error;
  }
  beginUse(*array, stream, false);
  return guard([&] { return download(stream, toBytes(*array), destination); });
}

Error readElement(const ArrayRef &array, std::size_t index, void *destination) noexcept {
  if (!isUsable(array) || (array->extent.count == 1 && index == 0))
    return readArray(array, destination);
  if (index >= array->extent.count)
    return invalid("at on {}: the index is {}, out of range of {} elements",
                   array->storage->device.getInfo().id, index, array->extent.count);
  return readArray(sliceArray(array, array->extent.slice(index, 1)), destination);
}

AllocationRef getAllocation(const ArrayRef &array) noexcept {
  return array && array->storage ? Access::impl(array->storage->memory) : AllocationRef();
}

Error beginArrayUse(const ArrayRef &array, const ArgumentUse &use, bool isInput) noexcept {
  if (!isUsable(array))
    return explainUnusable(array, use.kernel ? "thenLaunch" : "a copy or fill", "an array");
  if (isInput || use.readOnly)
    beginUse(*array, use.stream, false);
  if (!use.readOnly)
    beginUse(*array, use.stream, true);
  return Error::success();
}

void endArrayUse(const ArrayRef &array, const ArgumentUse &use, bool isInput) noexcept {
  endUse(*array, use.stream, !use.readOnly);
  if (!isInput && !use.readOnly)
    noteIfUnwritten(*array, use.stream);
}

Error beginArrayUse(const ArrayRef &array, const ArgumentUse &use) noexcept {
  return beginArrayUse(array, use, use.readOnly);
}

void endArrayUse(const ArrayRef &array, const ArgumentUse &use) noexcept {
  endArrayUse(array, use, use.readOnly);
}

} // namespace streamexecutor::detail
