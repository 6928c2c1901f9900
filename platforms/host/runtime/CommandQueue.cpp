#include "host/runtime/CommandQueue.h"

namespace streamexecutor::host {
namespace {

constexpr std::size_t fewChunks = 4;

/// Ends a chunk. It is told from real commands by a size of zero.
struct Link final : Command {
  explicit Link(std::byte *chunk) noexcept : next(chunk) {}
  Error run() const override { return Error::success(); }

  std::byte *next;
};

} // namespace

CommandQueue::CommandQueue() {
  freeChunks_.reserve(chunkCount);
  for (std::size_t chunk = chunkCount - 1; chunk > 0; --chunk)
    freeChunks_.push_back(storage_.data() + chunk * chunkBytes);
}

void CommandQueue::startChunk() noexcept {
  std::unique_lock lock(mutex_);
  freed_.wait(lock, [&] { return !freeChunks_.empty(); });
  std::byte *chunk = freeChunks_.back();
  freeChunks_.pop_back();
  hasBeenDeep_ = hasBeenDeep_ || chunkCount - freeChunks_.size() > fewChunks;
  Command::build<Link>(write_, 0, chunk);
  write_ = chunk;
  writeEnd_ = chunk + maxCommandBytes;
}

void CommandQueue::followLink() noexcept {
  read_ = static_cast<Link &>(Command::at(read_)).next;
  const std::lock_guard lock(mutex_);
  freeChunks_.push_back(std::exchange(readChunk_, read_));
  freed_.notify_one();
}

} // namespace streamexecutor::host
