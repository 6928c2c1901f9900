#pragma once

#include <streamexecutor/Error.h>

#include <atomic>
#include <cstdint>

namespace streamexecutor::host {

/// The device's memory. Linux promises more than it has and later kills the process, so this keeps
/// its own account and refuses what could not all be used.
class Allocator {
public:
  Allocator();

  Expected<void *> allocate(std::uint64_t bytes);
  void free(void *memory) noexcept;

  std::uint64_t getTotalBytes() const noexcept { return total_; }
  std::uint64_t getFreeBytes() const;

private:
  std::uint64_t getUnpromisedBytes() const noexcept;

  const std::uint64_t total_;
  std::atomic<std::uint64_t> used_{0};
};

} // namespace streamexecutor::host
