// copyIf, unique and sumByKey. Each marks some elements, and waits once, to learn how many.
#include "array/ProgramKernel.h"
#include "array/sort/Algorithm.h"

#include <algorithm>
#include <numeric>

namespace streamexecutor::detail {
namespace steps {
namespace {

/// Marks elements, and gives the marked ones.
class Compaction {
public:
  Compaction(std::string_view operation, Stream &stream, u64 count) noexcept
      : stream_(stream), resources_(operation, stream),
        split_(splitEvenly(resources_.getInfo(), count, markTile, 16, mostMarkingBlocks)),
        marks_(resources_.allocate(findMarkWord(count) + 1, sizeof(u32))) {
    if (stream.isRecording())
      resources_.check(invalid("its stream on {} records a graph, and the size of its result is "
                               "known only after a wait",
                               resources_.getInfo().id));
  }

  /// A GPU marks as it computes the condition. A CPU stores it first, with vector code.
  void markWhere(const ProgramCall &condition, const ArrayProgram &mark) noexcept {
    if (resources_.getError())
      return;
    if (!isSerial(resources_.getInfo()))
      return resources_.check(launchProgram({mark, condition.arrays, condition.constants}, *marks_,
                                            split_.count, split_.span));
    const ArrayRef flags = resources_.allocate(split_.count, sizeof(bool));
    if (flags)
      resources_.check(launchProgram(condition, *flags, split_.count, 0));
    if (const StepKernel *const kernel = resources_.load(SE_STEP(markFlags)))
      kernel->launch(stream_, split_, NoParameters(), {flags.get()}, {marks_.get()});
  }

  void markRunStarts(const ArrayView &keys, NumberType key) noexcept {
    if (const StepKernel *const kernel = resources_.load(
            withKey(key, []<typename Key>(Key) { return SE_STEP_FOR(markRuns, Key); })))
      kernel->launch(stream_, split_, getKeyOrder(key), {&keys}, {marks_.get()});
  }

  /// The result gets room for all the elements, so that the device does not idle while the host
  /// learns how many are marked. It moves to a smaller place if that wastes much.
  Expected<ArrayRef> keepMarked(const ArrayView &elements, std::size_t wordBytes) noexcept {
    const StepKernel *const kernel = resources_.load(
        withWord(wordBytes, []<typename Word>(Word) { return SE_STEP_FOR(compact, Word); }),
        {.blocksPerUnit = wordBytes == 8 ? 4U : 6U, .isReversed = true});
    const ArrayRef counter = resources_.allocate(1, sizeof(u64));
    ArrayRef room = resources_.allocate(split_.count, elements.elementBytes);
    if (Error error = resources_.getError())
      return error;
    if (split_.count == 0)
      return room;
    kernel->launch(stream_, split_, u64{elements.elementBytes / wordBytes},
                   {marks_.get(), &elements}, {room.get(), counter.get()});
    u64 count = 0;
    if (Error error = readArray(counter, &count))
      return error;
    ArrayRef kept = sliceArray(room, room->extent.slice(0, count));
    if (count < split_.count / 4)
      if (Expected<ArrayRef> smaller = cloneArray(kept))
        return smaller;
    return kept;
  }

  /// The key and the sum of each run, whose first elements are marked.
  Expected<ArrayPair> sumMarkedRuns(const ArrayView &keys, const ArrayView &values,
                                    NumberType value) {
    const StepKernel *const sum = resources_.load(withNumber(value, [&]<typename Value>(Value) {
      return withWord(keys.elementBytes,
                      []<typename Word>(Word) { return SE_STEP_FOR(sumRuns, Word, Value); });
    }));
    const StepKernel *const join = resources_.load(withNumber(
        value, []<typename Value>(Value) { return SE_STEP_FOR(addLeads, SumOf<Value>); }));
    const Expected<u64> runs = countMarks();
    if (!runs)
      return runs.takeError();
    const u64 blocks = split_.getBlocks();
    const ArrayRef ends = resources_.allocate(blocks, sizeof(BlockEnds<u64>));
    ArrayRef runKeys = resources_.allocate(*runs, keys.elementBytes);
    ArrayRef sums =
        resources_.allocate(*runs, value.kind == NumberType::Float ? value.bytes : sizeof(u64));
    if (Error error = resources_.getError())
      return error;
    sum->launch(stream_, split_, NoParameters(), {marks_.get(), &keys, &values},
                {runKeys.get(), sums.get(), ends.get()});
    if (blocks > 1)
      join->launch(stream_, {blocks, GpuShape().threads}, u32(blocks), {marks_.get(), ends.get()},
                   {sums.get()});
    return ArrayPair(std::move(runKeys), std::move(sums));
  }

private:
  Expected<u64> countMarks() const {
    if (Error error = resources_.getError())
      return error;
    std::vector<u32> counts(split_.getBlocks());
    if (!counts.empty())
      if (Error error = readArray(sliceArray(marks_, {0, counts.size()}), counts.data()))
        return error;
    return std::accumulate(counts.begin(), counts.end(), u64{0});
  }

  Stream &stream_;
  Resources resources_;
  Split split_;
  ArrayRef marks_;
};

} // namespace
} // namespace steps

Expected<ArrayRef> copyMarked(const ArrayRef &elements, std::size_t alignment,
                              const ProgramCall &condition, const ArrayProgram &mark) noexcept {
  std::array<ArrayRef, 1 + maxArrayOperands> arrays{elements};
  std::copy_n(condition.arrays, mark.arrayCount, arrays.begin() + 1);
  const ArrayWork work{
      "copyIf", nullptr, {arrays.data(), 1 + mark.arrayCount}, mark.broadcasts << 1};
  return steps::runChecked(work, [&](Stream &stream) {
    steps::Compaction compaction(work.operation, stream, elements->extent.count);
    compaction.markWhere(condition, mark);
    return compaction.keepMarked(*elements, steps::getWordBytes(alignment));
  });
}

Expected<ArrayRef> copyRunStarts(const ArrayRef &keys, NumberType key) noexcept {
  const ArrayWork work{"unique", nullptr, {&keys, 1}};
  return steps::runChecked(work, [&](Stream &stream) {
    steps::Compaction compaction(work.operation, stream, keys->extent.count);
    compaction.markRunStarts(*keys, key);
    return compaction.keepMarked(*keys, key.bytes);
  });
}

Expected<ArrayPair> sumOverRuns(const ArrayRef &keys, NumberType key, const ArrayRef &values,
                                NumberType value) noexcept {
  const std::array arrays{keys, values};
  const ArrayWork work{"sumByKey", nullptr, arrays};
  return steps::runChecked(work, [&](Stream &stream) -> Expected<ArrayPair> {
    if (Error error = steps::checkDoubles(work.operation, keys->storage->device.getInfo(), value))
      return error;
    steps::Compaction compaction(work.operation, stream, keys->extent.count);
    compaction.markRunStarts(*keys, key);
    return compaction.sumMarkedRuns(*keys, *values, value);
  });
}

} // namespace streamexecutor::detail
