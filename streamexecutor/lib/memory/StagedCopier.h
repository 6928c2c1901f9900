#pragma once

#include "driver/DriverDevice.h"

#include <optional>

namespace streamexecutor::detail {

/// Moves large pageable memory at nearly the bus's speed. A driver stages it on one thread, and is
/// bound by that memcpy. Here up to 12 threads each take pieces through two pinned buffers.
class StagedCopier {
public:
  explicit StagedCopier(DriverDevice &device) noexcept;
  ~StagedCopier();

  /// Does a linear upload or download. Gives nothing if there are no buffers to do it with.
  std::optional<Error> copy(const SeCopy &copy);

private:
  class Lane;
  struct Job;
  void startHelpers(std::size_t count) noexcept SE_REQUIRES(jobMutex_);
  void help() noexcept;

  DriverDevice &device_;
  Mutex jobMutex_; ///< One copy at a time: they would only share the bus.
  std::unique_ptr<Lane> ownLane_ SE_GUARDED_BY(jobMutex_);
  std::size_t helpers_ SE_GUARDED_BY(jobMutex_) = 0;

  Mutex mutex_;
  Condition posted_;
  Condition left_;
  Job *job_ SE_GUARDED_BY(mutex_) = nullptr;
  std::size_t wantedHelpers_ SE_GUARDED_BY(mutex_) = 0;
  std::size_t working_ SE_GUARDED_BY(mutex_) = 0;
};

} // namespace streamexecutor::detail
