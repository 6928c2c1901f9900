// A platform that does nothing, so that all the time measured on it is the core's and the C++
// plugin layer's.
#include <streamexecutor/plugin/Plugin.h>

#include <atomic>

namespace {

using namespace streamexecutor::plugin;
using streamexecutor::Error;
using streamexecutor::Expected;
using U64 = std::uint64_t;
template <typename T> using Made = Expected<std::unique_ptr<T>>;

class NullDevice final : public PlatformDevice {
public:
  DeviceDescription getInfo() override {
    DeviceDescription info;
    info.name = "Null device";
    info.formats = {"null"};
    info.totalMemoryBytes = U64{1} << 40;
    return info;
  }

  Expected<SeMemory *> allocate(U64) override { return reinterpret_cast<SeMemory *>(next_ += 256); }
  void free(SeMemory *) override {}
  Made<PlatformStream> createStream(std::uint32_t) override {
    return std::make_unique<PlatformStream>();
  }
  Error blockHostUntilDone(PlatformStream &) override { return {}; }
  Error copyH2D(PlatformStream &, const void *, SeMemory *, U64, U64) override { return {}; }
  Error copyD2H(PlatformStream &, SeMemory *, U64, void *, U64) override { return {}; }
  Error copyD2D(PlatformStream &, SeMemory *, U64, SeMemory *, U64, U64) override { return {}; }
  Made<PlatformEvent> createEvent(bool) override { return std::make_unique<PlatformEvent>(); }
  Error recordEvent(PlatformStream &, PlatformEvent &) override { return {}; }
  Error waitEvent(PlatformStream &, PlatformEvent &) override { return {}; }
  Expected<bool> queryEvent(PlatformEvent &) override { return true; }
  Made<PlatformHold> holdStream(PlatformStream &) override {
    return std::make_unique<PlatformHold>();
  }
  Made<PlatformModule> loadModule(std::string_view, std::span<const std::byte>) override {
    return std::make_unique<PlatformModule>();
  }
  Expected<PlatformKernel *> getKernel(PlatformModule &, std::string_view) override {
    return &kernel_;
  }
  Error launch(PlatformStream &, const SeLaunch &) override { return {}; }

private:
  std::atomic<std::uintptr_t> next_ = 0;
  PlatformKernel kernel_;
};

class NullPlatform final : public Platform {
public:
  using DeviceType = NullDevice;

  std::string getName() override { return "null"; }
  Expected<std::uint32_t> initialize() override { return 1; }
  Made<PlatformDevice> openDevice(std::uint32_t) override { return std::make_unique<NullDevice>(); }
};

} // namespace

SE_EXPORT_PLATFORM(NullPlatform)
