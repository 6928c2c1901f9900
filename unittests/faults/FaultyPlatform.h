/// \file
/// The controls of the platform "faulty": the host platform, posing as a device that pins memory.
#pragma once

#include <atomic>

struct FaultControl {
  const char *const *functions; ///< Those that can fail, then a null.
  /// Makes the `call`th next call of one fail with the message "injected". Null turns that off.
  void (*arm)(const char *function, long call);
  std::atomic<bool> fired;
  /// Memory, registrations, events, holds, modules and graphs that have not been destroyed.
  std::atomic<long> liveObjects;
  std::atomic<long> liveStreams;
};

extern "C" __attribute__((visibility("default"))) FaultControl *getFaultControl();
