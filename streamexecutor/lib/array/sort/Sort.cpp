// sort, sortByKey and argSort.
#include "array/sort/Algorithm.h"

namespace streamexecutor::detail {
namespace steps {
namespace {

/// Up to this many blocks, adding up the table in each is quicker than another launch.
constexpr u64 mostUnsummedRows = 64;

/// With values, a CPU writes to more places at once than it can follow. So it sorts tiles in its
/// cache first, once the arrays are larger than that.
constexpr u64 cpuTileKeys = 16384, leastCountForCpuTiles = 1 << 22;

/// The largest tile that fits shared memory and the registers.
GpuShape getMoveShape(const DeviceInfo &device, std::size_t keyBytes, std::size_t valueBytes) {
  const bool isWide = std::max(keyBytes, valueBytes) == 8;
  if (device.maxSharedBytes < 48 << 10)
    return {.items = isWide ? 4U : 8U};
  return {.blocksPerUnit = valueBytes == 0 ? 3U : 2U, .items = isWide ? 16U : 32U};
}

/// Keys, and the values that go with them if there are any.
struct Pairs {
  ArrayRef keys;
  ArrayRef values;
};

class RadixSort {
public:
  /// A value has 1, 2, 4 or 8 bytes, or there are none.
  RadixSort(Resources &resources, u64 count, NumberType key, std::size_t valueBytes)
      : key_(key), spare_{resources.allocate(count, key.bytes),
                          valueBytes ? resources.allocate(count, valueBytes) : nullptr} {
    const DeviceInfo &device = resources.getInfo();
    const GpuShape shape = getMoveShape(device, key.bytes, valueBytes);
    const u64 tile = isSerial(device) ? 4096 : shape.threads * shape.items;
    rows_ = splitEvenly(device, count, tile, 4);
    tiles_ = isSerial(device) ? rows_ : Split{count, tile};
    columns_ = {digits, isSerial(device) ? 8U : 1U};
    table_ = resources.allocate((rows_.getBlocks() + 1) * digits, sizeof(u64));
    if (!isSerial(device)) {
      tileKeys_ = tile;
      inRow_ = resources.allocate(tiles_.getBlocks() * digits, sizeof(u32));
    } else if (valueBytes != 0 && count >= leastCountForCpuTiles) {
      tileKeys_ = cpuTileKeys;
      room_ = resources.allocate(rows_.getBlocks() * tileKeys_, key.bytes + valueBytes);
    }
    count_ = resources.load(
        withKey(key, []<typename Key>(Key) { return SE_STEP_FOR(countDigits, Key); }));
    const auto chooseMove = [&]<typename Key>(Key) {
      const auto choose = []<typename Value>(Value) {
        return SE_STEP_FOR(moveByDigit, Key, Value);
      };
      return valueBytes ? withWord(valueBytes, choose) : choose(NoValue());
    };
    move_ = resources.load(withKey(key, chooseMove), shape);
    // A graph has the same steps at every size, so that an update may change the size.
    if (table_ && (rows_.getBlocks() > mostUnsummedRows || table_->stream.isRecording()))
      sum_ = resources.load(SE_STEP(sumColumns));
  }

  /// `from` may be `to`. If it has no values and `to` has, they are the keys' positions.
  void run(Stream &stream, Order order, const Pairs &from, const Pairs &to) const noexcept {
    // One pass cannot work in place. An even number ends where it began.
    const bool endsInSpare = key_.bytes == 1 && from.keys == to.keys;
    const Pairs *source = &from;
    for (u32 byte = 0; byte < key_.bytes; ++byte) {
      const Pairs &target = (key_.bytes - byte) % 2 == 0 || endsInSpare ? spare_ : to;
      const Pass pass{.order = getKeyOrder(key_, order),
                      .shift = 8 * byte,
                      .rows = u32(rows_.getBlocks()),
                      .tilesPerRow = u32(rows_.span / tiles_.span),
                      .tileKeys = tileKeys_,
                      .isTableSummed = sum_ != nullptr,
                      .takesPositions = !source->values};
      count_->launch(stream, rows_, pass, {source->keys.get()}, {table_.get(), inRow_.get()});
      if (sum_)
        sum_->launch(stream, columns_, pass.rows, {}, {table_.get()});
      move_->launch(stream, tiles_, pass,
                    {table_.get(), inRow_.get(), source->keys.get(), source->values.get()},
                    {target.keys.get(), target.values.get(), room_.get()});
      source = &target;
    }
    if (endsInSpare) {
      copyArray(spare_.keys, to.keys);
      if (to.values)
        copyArray(spare_.values, to.values);
    }
  }

private:
  NumberType key_;
  Pairs spare_;
  ArrayRef table_, inRow_, room_;
  u32 tileKeys_ = 0;
  Split rows_{}, tiles_{}, columns_{};
  const StepKernel *count_ = nullptr, *sum_ = nullptr, *move_ = nullptr;
};

/// Sorts the keys with their positions, and then moves each value once.
Error sortThroughPositions(Resources &resources, Stream &stream, const Pairs &pairs, NumberType key,
                           std::size_t wordBytes, Order order) {
  const u64 count = pairs.keys->extent.count;
  const std::size_t valueBytes = pairs.values->elementBytes;
  const std::size_t positionBytes = count >> 32 == 0 ? 4 : 8;
  const RadixSort radixSort(resources, count, key, positionBytes);
  const StepKernel *const kernel = resources.load(withWord(wordBytes, [&]<typename Word>(Word) {
    return positionBytes == 4 ? SE_STEP_FOR(permute, u32, Word) : SE_STEP_FOR(permute, u64, Word);
  }));
  const ArrayRef positions = resources.allocate(count, positionBytes);
  const ArrayRef before = resources.allocate(count, valueBytes);
  if (Error error = resources.getError())
    return error;
  copyArray(pairs.values, before);
  radixSort.run(stream, order, {pairs.keys, nullptr}, {pairs.keys, positions});
  kernel->launch(stream, splitEvenly(resources.getInfo(), count, 256, 64),
                 u64{valueBytes / wordBytes}, {positions.get(), before.get()},
                 {pairs.values.get()});
  return Error::success();
}

Error sortInPlace(std::string_view operation, Stream &stream, const Pairs &pairs, NumberType key,
                  std::size_t wordBytes, Order order) {
  const u64 count = pairs.keys->extent.count;
  if (count == 0)
    return Error::success();
  Resources resources(operation, stream);
  if (pairs.values && (pairs.values->elementBytes != wordBytes ||
                       getOverlap(*pairs.keys, *pairs.values) != Overlap::None))
    return sortThroughPositions(resources, stream, pairs, key, wordBytes, order);
  const RadixSort radixSort(resources, count, key, wordBytes);
  if (!resources.getError())
    radixSort.run(stream, order, pairs, pairs);
  return resources.getError();
}

} // namespace
} // namespace steps

Error sortArray(const ArrayRef &keys, NumberType key, Order order) noexcept {
  return steps::runChecked({"sort", nullptr, {&keys, 1}}, [&](Stream &stream) {
    return steps::sortInPlace("sort", stream, {keys, nullptr}, key, 0, order);
  });
}

Error sortArrays(const ArrayRef &keys, NumberType key, const ArrayRef &values,
                 std::size_t valueAlignment, Order order) noexcept {
  const std::array arrays{keys, values};
  return steps::runChecked({"sortByKey", nullptr, arrays}, [&](Stream &stream) -> Error {
    // A copy runs on its destination's stream.
    const Expected<ArrayRef> bound = bindArray(values, stream);
    if (!bound)
      return bound.takeError();
    return steps::sortInPlace("sortByKey", stream, {keys, *bound}, key,
                              steps::getWordBytes(valueAlignment), order);
  });
}

Expected<ArrayRef> sortPositions(const ArrayRef &keys, NumberType key, Order order) noexcept {
  using namespace steps;
  return runChecked({"argSort", nullptr, {&keys, 1}}, [&](Stream &stream) -> Expected<ArrayRef> {
    const u64 count = keys->extent.count;
    if (count == 0)
      return allocateArray(stream, 0, sizeof(u64));
    Resources resources("argSort", stream);
    const RadixSort radixSort(resources, count, key, sizeof(u64));
    const Pairs sorted{resources.allocate(count, key.bytes),
                       resources.allocate(count, sizeof(u64))};
    if (Error error = resources.getError())
      return error;
    radixSort.run(stream, order, {keys, nullptr}, sorted);
    return sorted.values;
  });
}

} // namespace streamexecutor::detail
