#pragma once

#include "platform/DeviceImpl.h"

#include <condition_variable>
#include <mutex>
#include <optional>
#include <vector>

namespace streamexecutor::detail {

/// Moves large pageable memory at nearly the bus's speed. A driver stages it on one thread, and is
/// bound by that memcpy. Here up to 12 threads each take pieces through two pinned buffers.
class StagedCopier {
public:
  explicit StagedCopier(DeviceImpl &device) noexcept;
  ~StagedCopier();

  /// Does a linear upload or download. Gives nothing if there are no buffers to do it with.
  std::optional<Error> copy(const SeCopy &copy);

private:
  class Lane;
  struct Job;
  void startHelpers(std::size_t count) noexcept;
  void help() noexcept;

  DeviceImpl &device_;
  std::mutex jobMutex_; ///< One copy at a time: they would only share the bus.
  std::unique_ptr<Lane> ownLane_;
  std::size_t helpers_ = 0;

  std::mutex mutex_;
  std::condition_variable posted_;
  std::condition_variable left_;
  Job *job_ = nullptr;
  std::size_t openSeats_ = 0;
  std::size_t working_ = 0;
};

} // namespace streamexecutor::detail
