// The example plugin, with the fault that SE_TEST_DEFECT names, or with none. It also has a real
// limit on its memory, and can pretend to pin memory or take a code format of its own.
#include <streamexecutor/detail/HostInvoke.h>
#include <streamexecutor/plugin/Abi.h>

#include <cstdlib>
#include <map>
#include <mutex>
#include <string_view>
#include <vector>

/// The example's entry point, which the build renames.
extern "C" const SePlugin *getExamplePlugin();

namespace {
namespace se = streamexecutor;

bool has(std::string_view defect) {
  const char *chosen = std::getenv("SE_TEST_DEFECT");
  return chosen && chosen == defect;
}

const SeDeviceTable &example() { return *getExamplePlugin()->device; }

/// A launch that is passed on only at the stream's next call.
class LateLaunch {
public:
  LateLaunch(const SeLaunch &launch, bool keepAddresses)
      : launch_(launch), addresses_(launch.addresses, launch.addresses + launch.argumentCount),
        sizes_(launch.sizes, launch.sizes + launch.argumentCount),
        offsets_(launch.offsets, launch.offsets + launch.argumentCount),
        kinds_(launch.kinds, launch.kinds + launch.argumentCount) {
    for (std::size_t i = 0; i < addresses_.size(); ++i) {
      // Small values are always copied, so that the suite sees wrong results and not a crash.
      if (!addresses_[i] || (keepAddresses && sizes_[i] > sizeof(void *)))
        continue;
      const auto *bytes = static_cast<const char *>(addresses_[i]);
      addresses_[i] = copies_.emplace_back(bytes, bytes + sizes_[i]).data();
    }
  }

  SeStatus submit(SeDevice *device, SeStream *stream) {
    launch_.addresses = addresses_.data();
    launch_.sizes = sizes_.data();
    launch_.offsets = offsets_.data();
    launch_.kinds = kinds_.data();
    return example().launch(device, stream, &launch_);
  }

private:
  SeLaunch launch_;
  std::vector<const void *> addresses_;
  std::vector<std::uint64_t> sizes_;
  std::vector<std::uint64_t> offsets_;
  std::vector<std::uint8_t> kinds_;
  std::vector<std::vector<char>> copies_;
};

struct State {
  std::mutex mutex;
  std::map<SeStream *, LateLaunch> late;
  std::map<SeMemory *, std::uint64_t> sizes;
  std::map<SeDevice *, std::uint64_t> used;
};

State &state() {
  static State &instance = *new State; // The core may call during exit.
  return instance;
}

SeStatus flush(SeDevice *device, SeStream *stream) {
  const std::lock_guard lock(state().mutex);
  auto late = state().late.extract(stream);
  return late ? late.mapped().submit(device, stream) : SE_OK;
}

template <auto function, typename... Arguments>
SeStatus afterFlush(SeDevice *device, SeStream *stream, Arguments... arguments) {
  const SeStatus status = flush(device, stream);
  return status != SE_OK ? status : (example().*function)(device, stream, arguments...);
}

SeStatus launchLate(SeDevice *device, SeStream *stream, const SeLaunch *launch) {
  const SeStatus status = flush(device, stream);
  const std::lock_guard lock(state().mutex);
  state().late.try_emplace(stream, *launch, has("keeps-addresses"));
  return status;
}

void delayLaunches(SeDeviceTable &table) {
  table.launch = launchLate;
  table.blockHostUntilDone = afterFlush<&SeDeviceTable::blockHostUntilDone>;
  table.copyH2D = afterFlush<&SeDeviceTable::copyH2D>;
  table.copyD2H = afterFlush<&SeDeviceTable::copyD2H>;
  table.recordEvent = afterFlush<&SeDeviceTable::recordEvent>;
  table.waitEvent = afterFlush<&SeDeviceTable::waitEvent>;
  table.holdStream = afterFlush<&SeDeviceTable::holdStream>;
  // Without its flush, a copy overtakes the launch before it.
  if (!has("reorders"))
    table.copyD2D = afterFlush<&SeDeviceTable::copyD2D>;
}

void ignoreOffset(SeDeviceTable &table) {
  if (has("ignores-h2d-offset"))
    table.copyH2D = [](auto device, auto stream, auto from, auto to, auto, auto bytes) {
      return example().copyH2D(device, stream, from, to, 0, bytes);
    };
  if (has("ignores-d2h-offset"))
    table.copyD2H = [](auto device, auto stream, auto from, auto, auto to, auto bytes) {
      return example().copyD2H(device, stream, from, 0, to, bytes);
    };
  if (has("ignores-d2d-offset"))
    table.copyD2D = [](auto device, auto stream, auto from, auto, auto to, auto at, auto bytes) {
      return example().copyD2D(device, stream, from, 0, to, at, bytes);
    };
}

void limitMemory(SeDeviceTable &table) {
  table.allocate = [](SeDevice *device, std::uint64_t bytes, SeMemory **memory) -> SeStatus {
    SeDeviceInfo info{};
    info.size = SE_DEVICE_INFO_SIZE;
    example().getInfo(device, &info);
    const std::lock_guard lock(state().mutex);
    if (bytes > info.totalMemoryBytes - state().used[device])
      return SE_OUT_OF_MEMORY;
    const SeStatus status = example().allocate(device, bytes, memory);
    if (status == SE_OK)
      state().used[device] += state().sizes[*memory] = bytes;
    return status;
  };
  table.free = [](SeDevice *device, SeMemory *memory) {
    const std::lock_guard lock(state().mutex);
    state().used[device] -= state().sizes.extract(memory).mapped();
    example().free(device, memory);
  };
}

/// Takes only the format "opcode", whose one valid program is a multiply and add.
void useOwnFormat(SeDeviceTable &table) {
  table.getInfo = [](SeDevice *device, SeDeviceInfo *info) {
    static constexpr const char *formats[] = {"opcode", nullptr};
    const SeStatus status = example().getInfo(device, info);
    info->formats = formats;
    return status;
  };
  table.loadModule = [](SeDevice *device, const char *, const void *code, std::uint64_t bytes,
                        SeModule **module) -> SeStatus {
    if (std::string_view(static_cast<const char *>(code), bytes) != "multiply-add\n")
      return SE_COMPILE_FAILED;
    static const auto &multiplyAdd = *new se::detail::HostCode(
        se::detail::makeHostKernel([](const se::HostThread &t, unsigned *y, unsigned *x, unsigned a,
                                      unsigned b, std::uint64_t n) {
          if (t.globalX() < n)
            y[t.globalX()] = a * x[t.globalX()] + b;
        }));
    const SeHostFunction function{SE_HOST_FUNCTION_SIZE, multiplyAdd.invoke,
                                  multiplyAdd.context.get(), [](void *) {}};
    return example().loadModule(device, "host-function", &function, sizeof function, module);
  };
}

/// Claims to pin memory, so that the core stages pageable copies as it does for a GPU.
const SeMemoryTable *pretendToPin(SeDeviceTable &table) {
  table.getInfo = [](SeDevice *device, SeDeviceInfo *info) {
    const SeStatus status = example().getInfo(device, info);
    info->capabilities |= SE_CAN_ALLOCATE_PINNED | SE_CAN_REGISTER_PINNED;
    return status;
  };
  static SeMemoryTable memory = *getExamplePlugin()->memory;
  memory.allocatePinned = [](SeDevice *device, std::uint64_t bytes, void **pointer) {
    SeMemory *block = nullptr;
    const SeStatus status = example().allocate(device, bytes, &block);
    *pointer = block;
    return status;
  };
  memory.freePinned = [](SeDevice *device, void *pointer) {
    example().free(device, static_cast<SeMemory *>(pointer));
  };
  memory.registerPinned = [](SeDevice *, void *, std::uint64_t) -> SeStatus { return SE_OK; };
  memory.unregisterPinned = [](SeDevice *, void *) {};
  return &memory;
}

SePlugin makePlugin() {
  static SeDeviceTable table = example();
  limitMemory(table);
  ignoreOffset(table);
  if (has("keeps-addresses") || has("reorders"))
    delayLaunches(table);
  if (has("own-format"))
    useOwnFormat(table);
  SePlugin plugin = *getExamplePlugin();
  if (has("pins"))
    plugin.memory = pretendToPin(table);
  plugin.name = "defective";
  plugin.device = &table;
  return plugin;
}

} // namespace

extern "C" const SePlugin *seGetPlugin() {
  static const SePlugin plugin = makePlugin();
  return &plugin;
}
