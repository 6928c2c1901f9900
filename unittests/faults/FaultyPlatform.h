/// \file
/// The controls of the platform "faulty": the host platform, posing as a device that pins memory.
#pragma once

#include <dlfcn.h>

#include <atomic>
#include <cstdlib>
#include <string>

struct FaultControl {
  const char *const *functions; ///< Those that can fail, then a null.
  /// Makes the `call`th next call of one fail with the message "injected". Null turns that off.
  void (*arm)(const char *function, long call);
  std::atomic<bool> fired;
  /// Memory, registrations, events, holds, modules and graphs that have not been destroyed.
  std::atomic<long> liveObjects;
  std::atomic<long> liveStreams;
  std::atomic<long> livePinned{0};
};

extern "C" __attribute__((visibility("default"))) FaultControl *getFaultControl();

/// For a test program, which has the plugin's folder in SE_PLUGIN_PATH.
inline FaultControl &findFaultControl() {
  const std::string file = std::string(std::getenv("SE_PLUGIN_PATH")) + "/libse_platform_faulty.so";
  void *const function = dlsym(dlopen(file.c_str(), RTLD_NOW), "getFaultControl");
  return *reinterpret_cast<decltype(&getFaultControl)>(function)();
}
