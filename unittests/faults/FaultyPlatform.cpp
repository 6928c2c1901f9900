#include "FaultyPlatform.h"

#include <streamexecutor/plugin/Abi.h>

#include <dlfcn.h>

#include <cstdlib>
#include <string>
#include <tuple>
#include <vector>

namespace {

FaultControl control{};
std::atomic<long> callsToFault{0};
std::atomic<const char *> armed{nullptr};
thread_local bool injected = false;

const SePlugin &host() {
  static const SePlugin *const plugin = [] {
    Dl_info core{};
    dladdr(dlsym(RTLD_DEFAULT, "_ZN14streamexecutor15PlatformManager16getDefaultDeviceEv"), &core);
    std::string path = core.dli_fname;
    path.replace(path.rfind('/'), path.npos, "/streamexecutor/libse_platform_host.so");
    void *library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    return reinterpret_cast<decltype(&seGetPlugin)>(dlsym(library, "seGetPlugin"))();
  }();
  return *plugin;
}

std::vector<const char *> &names() {
  static auto *const list = new std::vector<const char *>;
  return *list;
}

bool isDue(const char *name) {
  injected = armed == name && --callsToFault == 0;
  if (injected)
    control.fired = true;
  return injected;
}

/// What a call does to the counts, or whether it reports on queued work.
enum class Role { Plain, Creates, Destroys, CreatesStream, DestroysStream, Waits, Queries };

/// `id` gives each wrapped function its own statics.
template <int id, Role role, typename Result, typename... Arguments>
void wrap(const char *name, Result (*&slot)(Arguments...)) {
  static Result (*const real)(Arguments...) = slot;
  static const char *const ownName = name;
  if (!real)
    return;
  if constexpr (std::is_void_v<Result>) {
    slot = [](Arguments... arguments) {
      real(arguments...);
      --(role == Role::DestroysStream ? control.liveStreams : control.liveObjects);
    };
  } else {
    names().push_back(name);
    slot = [](Arguments... arguments) -> SeStatus {
      // The ABI lets a wait or query fail only once the work is over.
      if constexpr (role == Role::Waits || role == Role::Queries) {
        injected = false;
        const SeStatus status = real(arguments...);
        if constexpr (role == Role::Queries)
          if (status == SE_OK && !*std::get<2>(std::tuple(arguments...)))
            return status;
        return status == SE_OK && isDue(ownName) ? SE_INTERNAL : status;
      }
      if (isDue(ownName))
        return SE_INTERNAL;
      const SeStatus status = real(arguments...);
      if (status == SE_OK && (role == Role::Creates || role == Role::CreatesStream))
        ++(role == Role::CreatesStream ? control.liveStreams : control.liveObjects);
      return status;
    };
  }
}

void poseAsPinning(SeDeviceTable &device, SeMemoryTable &memory) {
  device.getInfo = [](SeDevice *handle, SeDeviceInfo *info) {
    const SeStatus status = host().device->getInfo(handle, info);
    info->capabilities |= SE_CAN_ALLOCATE_PINNED | SE_CAN_REGISTER_PINNED;
    // All CUDA source is to reach the plugin's own compiler.
    info->capabilities &= ~std::uint64_t{SE_CAN_SHARE_HOST_MEMORY | SE_CAN_COMPILE_AS_FALLBACK};
    return status;
  };
  memory.allocatePinned = [](SeDevice *, std::uint64_t bytes, void **pointer) -> SeStatus {
    if (posix_memalign(pointer, 256, bytes) != 0)
      return SE_OUT_OF_MEMORY;
    ++control.livePinned;
    return SE_OK;
  };
  memory.freePinned = [](SeDevice *, void *pointer) {
    std::free(pointer);
    --control.livePinned;
  };
  memory.registerPinned = [](SeDevice *, void *, std::uint64_t) -> SeStatus { return SE_OK; };
  memory.unregisterPinned = [](SeDevice *, void *) {};
}

void arm(const char *function, long call) {
  armed = nullptr;
  control.fired = false;
  callsToFault = call;
  armed = function;
}

} // namespace

FaultControl *getFaultControl() { return &control; }

const SePlugin *seGetPlugin() {
  static SePlugin plugin = host();
  static SeDeviceTable device = *plugin.device;
  static SeMemoryTable memory = *plugin.memory;
  static SeStreamTable stream = *plugin.stream;
  static SeModuleTable module = *plugin.module;
  static SeCompilerTable compiler = *plugin.compiler;
  static SeGraphTable graph = *plugin.graph;
  if (control.arm)
    return &plugin;

  poseAsPinning(device, memory);
#define WRAP(table, function, role) wrap<__LINE__, Role::role>(#function, table.function)
  WRAP(device, allocate, Creates);
  WRAP(device, free, Destroys);
  WRAP(device, createStream, CreatesStream);
  WRAP(device, destroyStream, DestroysStream);
  WRAP(device, blockHostUntilDone, Waits);
  WRAP(device, copyH2D, Plain);
  WRAP(device, copyD2H, Plain);
  WRAP(device, copyD2D, Plain);
  WRAP(device, createEvent, Creates);
  WRAP(device, destroyEvent, Destroys);
  WRAP(device, recordEvent, Plain);
  WRAP(device, waitEvent, Plain);
  WRAP(device, queryEvent, Queries);
  WRAP(device, holdStream, Creates);
  WRAP(device, releaseHold, Destroys);
  WRAP(device, loadModule, Creates);
  WRAP(device, unloadModule, Destroys);
  WRAP(device, getKernel, Plain);
  WRAP(device, launch, Plain);
  WRAP(memory, getAddress, Plain);
  WRAP(memory, allocatePinned, Plain); // The core keeps its staging buffers.
  WRAP(memory, registerPinned, Creates);
  WRAP(memory, unregisterPinned, Destroys);
  WRAP(memory, fill, Plain);
  WRAP(memory, copyPitched, Plain);
  WRAP(stream, resetStream, Plain);
  WRAP(stream, blockOnEvent, Waits);
  WRAP(stream, getElapsed, Plain);
  WRAP(module, getParameter, Plain);
  WRAP(module, getGlobal, Plain);
  WRAP(module, getFunction, Plain);
  WRAP(module, getFunctionParameter, Plain);
  WRAP(compiler, getIdentity, Plain);
  WRAP(compiler, compile, Plain);
  WRAP(compiler, measure, Plain);
  WRAP(compiler, link, Plain);
  WRAP(graph, createGraph, Creates);
  WRAP(graph, destroyGraph, Destroys);
  WRAP(graph, updateGraph, Plain);
  WRAP(graph, launchGraph, Plain);
#undef WRAP
  names().push_back(nullptr);
  control.functions = names().data();
  control.arm = &arm;

  plugin.name = "faulty";
  plugin.getErrorMessage = [] { return injected ? "injected" : host().getErrorMessage(); };
  plugin.device = &device;
  plugin.memory = &memory;
  plugin.stream = &stream;
  plugin.module = &module;
  plugin.compiler = &compiler;
  plugin.graph = &graph;
  return &plugin;
}
