#pragma once

#include "host/runtime/Command.h"
#include "host/runtime/Timeline.h"
#include <streamexecutor/kit/detail/Mapping.h>

#include <condition_variable>
#include <mutex>
#include <vector>

namespace streamexecutor::host {

/// Carries commands from one producer at a time to one consumer at a time, in bounded memory.
///
/// The storage is reserved once and cut into chunks. The chunk freed last is reused first, so only
/// as many are ever touched as the queue gets deep.
class CommandQueue {
public:
  static constexpr std::size_t chunkBytes = std::size_t{128} << 10;
  static constexpr std::size_t chunkCount = 128;
  /// The last cache line of a chunk is kept for the link to the next.
  static constexpr std::size_t maxCommandBytes = chunkBytes - cacheLineBytes;

  CommandQueue();

  /// Waits if the queue is full. `bytes` is from Command::measure, and at most maxCommandBytes.
  template <typename T, typename... Arguments>
  void push(std::size_t bytes, Arguments &&...arguments) noexcept {
    if (bytes > static_cast<std::size_t>(writeEnd_ - write_)) [[unlikely]]
      startChunk();
    Command::build<T>(write_, bytes, std::forward<Arguments>(arguments)...);
    write_ += bytes;
    pushed_.advanceTo(++pushCount_);
  }

  std::uint64_t getPushCount() noexcept { return pushed_.get(); }
  /// Whether more than a few chunks have been touched. Only the producer may ask.
  bool hasBeenDeep() const noexcept { return hasBeenDeep_; }

  /// Gives the number of commands ever pushed, once that is at least `count`.
  std::uint64_t waitForPushes(std::uint64_t count) noexcept { return pushed_.waitFor(count); }

  /// The next command, which must have been pushed. The consumer calls `pop` when it has done.
  const Command &front() noexcept {
    if (Command::at(read_).getBytes() == 0) [[unlikely]]
      followLink();
    return Command::at(read_);
  }

  void pop() noexcept {
    Command &command = Command::at(read_);
    read_ += command.getBytes();
    command.~Command();
  }

private:
  void startChunk() noexcept;
  void followLink() noexcept;

  kit::Mapping storage_{chunkBytes * chunkCount};
  std::mutex mutex_;
  std::condition_variable freed_;
  std::vector<std::byte *> freeChunks_;
  Timeline pushed_;

  alignas(cacheLineBytes) std::byte *write_ = storage_.data();
  std::byte *writeEnd_ = write_ + maxCommandBytes;
  std::uint64_t pushCount_ = 0;
  bool hasBeenDeep_ = false;

  alignas(cacheLineBytes) std::byte *read_ = storage_.data();
  std::byte *readChunk_ = read_;
};

} // namespace streamexecutor::host
