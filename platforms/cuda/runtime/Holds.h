/// \file
/// Holds a device's streams until the host releases them.
///
/// A held stream waits for a counter in mapped host memory to reach its next value. A host function
/// could block as well, but the driver may serialise those of different streams.
#pragma once

#include "cuda/runtime/Driver.h"

#include <streamexecutor/plugin/PlatformDevice.h>

#include <condition_variable>
#include <functional>
#include <mutex>

namespace streamexecutor::cuda {

/// The device's context is current in every method.
class Holds {
public:
  Expected<std::unique_ptr<plugin::PlatformHold>> hold(CUstream stream);

  /// Freeing memory or a module waits for the whole device, and can keep other threads out of the
  /// driver meanwhile, perhaps the very one that would end a hold. So `dispose` never overlaps a
  /// hold: if there is one, it is left for a later call of this or of `disposeOverdue`.
  void whenNoStreamIsHeld(std::function<void()> dispose);
  void disposeOverdue();

private:
  class Hold;
  Expected<std::uint32_t *> takeCounter();
  void release(std::uint32_t *counter);

  std::mutex mutex_; ///< Never held across a driver call.
  std::condition_variable disposed_;
  /// A counter only rises, so it can be reused even before its last stream has seen the release.
  /// There is room here for all of them, so a release cannot fail.
  std::vector<std::uint32_t *> freeCounters_;
  std::size_t counterCount_ = 0;
  std::size_t disposingThreads_ = 0;
  std::vector<std::function<void()>> overdue_;
};

} // namespace streamexecutor::cuda
