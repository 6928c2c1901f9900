// lowerBound.
#include "array/sort/Algorithm.h"

namespace streamexecutor::detail {
namespace steps {
namespace {

/// With more searches under way on a GPU, they push each other's keys out of its first cache.
constexpr u64 searchBlocksPerUnit = 3;

/// A sample pays for keys that overflow the caches, if there are enough searches to share its cost.
/// A graph takes none, so that an update may change the sizes.
u64 chooseStride(const ArrayView &sorted, u64 searches, const Stream &stream) {
  const u64 strideBytes = isSerial(sorted.storage->device.getInfo()) ? 256 : 128;
  const u64 stride = strideBytes / sorted.elementBytes, count = sorted.extent.count;
  const bool pays = count * sorted.elementBytes > 8 << 20 && searches > count / stride;
  return pays && !stream.isRecording() ? stride : 1;
}

Expected<ArrayRef> search(Stream &stream, const ArrayRef &sorted, const ArrayView &wanted,
                          NumberType key, Order order) {
  const u64 count = wanted.extent.count, stride = chooseStride(*sorted, count, stream);
  Resources resources("lowerBound", stream);
  const DeviceInfo &device = resources.getInfo();
  ArrayRef sample = sorted;
  if (stride > 1) {
    sample = resources.allocate(sorted->extent.count / stride, key.bytes);
    if (const StepKernel *const kernel = resources.load(
            withWord(key.bytes, []<typename Word>(Word) { return SE_STEP_FOR(takeSample, Word); })))
      kernel->launch(stream, splitEvenly(device, sample->extent.count, 256, 16), stride,
                     {sorted.get()}, {sample.get()});
  }
  const StepKernel *const kernel = resources.load(
      withKey(key, []<typename Key>(Key) { return SE_STEP_FOR(findLowerBounds, Key); }));
  ArrayRef positions = resources.allocate(count, sizeof(u64));
  if (Error error = resources.getError())
    return error;
  kernel->launch(stream, splitEvenly(device, count, 256, searchBlocksPerUnit),
                 Search{getKeyOrder(key, order), sorted->extent.count, stride},
                 {sorted.get(), sample.get(), &wanted}, {positions.get()});
  return positions;
}

} // namespace
} // namespace steps

Expected<ArrayRef> searchArray(const ArrayRef &sorted, const ArrayRef &wanted, NumberType key,
                               Order order) noexcept {
  const std::array arrays{sorted, wanted};
  // The second may have any size.
  return steps::runChecked({"lowerBound", nullptr, arrays, 0b10}, [&](Stream &stream) {
    return steps::search(stream, sorted, *wanted, key, order);
  });
}

} // namespace streamexecutor::detail
