#include "array/StreamOrder.h"

#include "support/Errors.h"

#include <algorithm>

namespace streamexecutor::detail {

bool StreamOrder::Use::precedes(std::uint64_t stream) const noexcept {
  return mark.getSerial() == stream || std::ranges::find(followers, stream) != followers.end();
}

bool StreamOrder::Conflicts::has(const StreamMark &mark) const noexcept {
  return std::ranges::find(streams, mark.getSerial(), &StreamMark::getSerial) != streams.end();
}

StreamOrder::Conflicts StreamOrder::findConflicts(const Stream &stream, ByteRun bytes,
                                                  bool writes) {
  const bool homeRuns = !home_.isRecording();
  if (!shared_ && homeRuns)
    uses_.push_back({StreamMark(home_), {0, SIZE_MAX}, true, ++lastNumber_});
  shared_ = true;

  Conflicts conflicts;
  if (recorded_ && homeRuns && stream != home_)
    conflicts.writeMayYetFail = conflicts.streams.emplace_back(home_).mayYetFail();
  const std::uint64_t own = StreamMark(stream).getSerial();
  for (const Use &use : uses_) {
    if (!(writes || use.writes) || !use.bytes.overlaps(bytes) || use.mark.getSerial() == own)
      continue;
    conflicts.writeMayYetFail |= use.writes && use.mark.mayYetFail();
    if (!use.precedes(own) && !conflicts.has(use.mark))
      conflicts.streams.push_back(use.mark);
  }
  return conflicts;
}

void StreamOrder::waitForOthers(Stream &stream, ByteRun bytes, bool writes) noexcept {
  if (stream.isRecording()) {
    recorded_ = true;
    return;
  }
  const Error failure = guard([&] {
    Lock lock(mutex_);
    const Conflicts conflicts = findConflicts(stream, bytes, writes);
    const std::uint64_t seen = lastNumber_;
    lock.unlock();
    for (const StreamMark &earlier : conflicts.streams)
      earlier.makeWait(stream);
    if (!writes)
      thenRequireWritten(stream, memory_, {bytes.begin, bytes.end}, conflicts.writeMayYetFail);
    // A failed stream has skipped the waits, and needs them again after its reset.
    if (conflicts.streams.empty() || !stream.isOK())
      return Error::success();
    const std::uint64_t own = StreamMark(stream).getSerial();
    lock.lock();
    for (Use &use : uses_)
      if (use.number <= seen && conflicts.has(use.mark) && !use.precedes(own))
        use.followers.push_back(own);
    return Error::success();
  });
  if (failure)
    stream.setError(failure);
}

void StreamOrder::note(Stream &stream, ByteRun bytes, bool writes) noexcept {
  if (stream.isRecording())
    return;
  const Error failure = guard([&] {
    const StreamMark mark(stream);
    const std::uint64_t own = mark.getSerial();
    const Lock lock(mutex_);
    // Whoever must wait for one of these will wait for this use, which comes after it.
    std::erase_if(uses_, [&](const Use &use) {
      return bytes.contains(use.bytes) &&
             (writes ? use.precedes(own) : !use.writes && use.mark.getSerial() == own);
    });
    uses_.push_back({mark, bytes, writes, ++lastNumber_});
    if (uses_.size() >= compactAt_)
      compact();
    return Error::success();
  });
  if (failure)
    stream.setError(failure);
}

/// Forgets streams that have finished, and leaves each other one a single read and a single write.
void StreamOrder::compact() {
  std::vector<Use> kept;
  kept.reserve(uses_.size());
  for (const Use &use : uses_) {
    const auto same = std::ranges::find_if(kept, [&](const Use &other) {
      return other.mark.getSerial() == use.mark.getSerial() && other.writes == use.writes;
    });
    if (same == kept.end()) {
      kept.push_back({use.mark, use.bytes, use.writes, ++lastNumber_});
    } else {
      same->mark = use.mark;
      same->bytes = {std::min(same->bytes.begin, use.bytes.begin),
                     std::max(same->bytes.end, use.bytes.end)};
    }
  }
  std::erase_if(kept, [](const Use &use) { return use.mark.isStreamIdle(); });
  uses_ = std::move(kept);
  compactAt_ = std::max(usualUses, 2 * uses_.size());
}

} // namespace streamexecutor::detail
