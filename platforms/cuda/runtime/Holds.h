/// \file
/// Holds a device's streams until the host releases them.
///
/// A held stream waits for a counter in mapped host memory to reach its next value. A host function
/// could block as well, but the driver may serialise those of different streams.
#pragma once

#include "cuda/runtime/Driver.h"

#include <streamexecutor/plugin/PlatformDevice.h>

#include <mutex>
#include <shared_mutex>

namespace streamexecutor::cuda {

/// The device's context is current in every method.
class Holds {
public:
  Expected<std::unique_ptr<plugin::PlatformHold>> hold(CUstream stream);

  /// For a driver call that may wait for the whole device, and so must not overlap a hold. While
  /// the lock is kept no stream is held. If one is held already, the lock is empty.
  std::shared_lock<std::shared_mutex> tryExcludeHolds();

private:
  class Hold;
  Expected<std::uint32_t *> takeCounter();
  void release(std::uint32_t *counter);

  std::shared_mutex newHolds_; ///< A hold is counted under this, before `mutex_`.
  std::mutex mutex_;           ///< Never held across a driver call.
  /// A counter only rises, so it can be reused even before its last stream has seen the release.
  /// There is room here for all of them, so a release cannot fail.
  std::vector<std::uint32_t *> freeCounters_;
  std::size_t counterCount_ = 0;
};

} // namespace streamexecutor::cuda
