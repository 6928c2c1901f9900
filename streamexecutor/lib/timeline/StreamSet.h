#pragma once

#include "timeline/TimelineDevice.h"

#include <array>

namespace streamexecutor::detail {

/// The streams that have used some code. Stamps would cost every launch a store to memory that
/// other threads store to as well. This costs a load, and only says to wait for all that those
/// streams have queued when the code is dropped.
class StreamSet {
public:
  explicit StreamSet(const TimelineDevice &device) noexcept : device_(device) {}

  /// True if the stream is new to the set.
  bool add(const Timeline &stream) noexcept {
    if (contains(stream)) [[likely]]
      return false;
    words_[getWord(stream)] |= getBit(stream);
    return true;
  }

  /// Calls `visit` with a stamp for the end of each one.
  template <typename Visit> void forEach(Visit &&visit) const {
    device_.forEachTimeline([&](Timeline &stream) {
      if (contains(stream))
        visit(Stamp{&stream, stream.getEnd()});
    });
  }

private:
  /// Past 1,024 streams at once, some share a bit, which can only delay a release.
  static constexpr std::size_t wordCount = 16;
  static std::size_t getWord(const Timeline &t) noexcept { return t.getIndex() / 64 % wordCount; }
  static std::uint64_t getBit(const Timeline &t) noexcept { return 1ULL << t.getIndex() % 64; }
  bool contains(const Timeline &stream) const noexcept {
    return (words_[getWord(stream)].load(std::memory_order_relaxed) & getBit(stream)) != 0;
  }

  const TimelineDevice &device_;
  std::array<std::atomic<std::uint64_t>, wordCount> words_{};
};

} // namespace streamexecutor::detail
