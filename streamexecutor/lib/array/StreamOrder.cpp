#include "array/StreamOrder.h"

#include "support/Errors.h"

#include <algorithm>

namespace streamexecutor::detail {
namespace {

bool contains(const std::vector<Stream> &streams, const Stream &stream) noexcept {
  return std::ranges::find(streams, stream) != streams.end();
}

Error follow(Stream &stream, Stream &earlier) noexcept {
  const Expected<Event> event = earlier.getDevice().createEvent();
  if (event) {
    earlier.thenRecordEvent(*event);
    stream.thenWaitEvent(*event);
  }
  return event.takeError();
}

} // namespace

bool StreamOrder::Use::precedes(const Stream &other) const noexcept {
  return stream == other || contains(followers, other);
}

std::vector<Stream> StreamOrder::findConflicts(const Stream &stream, ByteRun bytes, bool writes) {
  const bool homeRuns = !home_.isRecording();
  if (!shared_ && homeRuns)
    uses_.push_back({home_, {0, SIZE_MAX}, true, ++serial_});
  shared_ = true;

  std::vector<Stream> conflicts;
  if (recorded_ && homeRuns && stream != home_)
    conflicts.push_back(home_);
  for (const Use &use : uses_)
    if ((writes || use.writes) && use.bytes.overlaps(bytes) && !use.precedes(stream) &&
        !contains(conflicts, use.stream))
      conflicts.push_back(use.stream);
  return conflicts;
}

void StreamOrder::waitForOthers(Stream &stream, ByteRun bytes, bool writes) noexcept {
  if (stream.isRecording()) {
    recorded_ = true;
    return;
  }
  const Error failure = guard([&] {
    Lock lock(mutex_);
    std::vector<Stream> conflicts = findConflicts(stream, bytes, writes);
    const std::uint64_t seen = serial_;
    lock.unlock();
    if (conflicts.empty())
      return Error::success();
    for (Stream &earlier : conflicts)
      if (Error error = follow(stream, earlier))
        return error;
    // A failed stream has skipped the waits, and needs them again after its reset.
    if (!stream.isOK())
      return Error::success();
    lock.lock();
    for (Use &use : uses_)
      if (use.serial <= seen && contains(conflicts, use.stream) && !use.precedes(stream))
        use.followers.push_back(stream);
    return Error::success();
  });
  if (failure)
    stream.setError(failure);
}

void StreamOrder::note(Stream &stream, ByteRun bytes, bool writes) noexcept {
  if (stream.isRecording())
    return;
  const Error failure = guard([&] {
    const Lock lock(mutex_);
    // Whoever must wait for one of these will wait for this use, which comes after it.
    std::erase_if(uses_, [&](const Use &use) {
      return bytes.contains(use.bytes) &&
             (writes ? use.precedes(stream) : !use.writes && use.stream == stream);
    });
    uses_.push_back({stream, bytes, writes, ++serial_});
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
      return other.stream == use.stream && other.writes == use.writes;
    });
    if (same == kept.end())
      kept.push_back({use.stream, use.bytes, use.writes, ++serial_});
    else
      same->bytes = {std::min(same->bytes.begin, use.bytes.begin),
                     std::max(same->bytes.end, use.bytes.end)};
  }
  std::erase_if(kept, [](const Use &use) {
    const Expected<bool> idle = use.stream.query();
    return idle && *idle;
  });
  uses_ = std::move(kept);
  compactAt_ = std::max(usualUses, 2 * uses_.size());
}

} // namespace streamexecutor::detail
