// A platform whose compiler copies its input, so that tests of the core take no time. A kernel's
// register count is the sum of the numbers after each "VALUE " in its code, which tells a test what
// was loaded.
#include <streamexecutor/kit/CodeBundle.h>
#include <streamexecutor/plugin/Plugin.h>

#include <cstdlib>
#include <deque>

namespace {

using namespace streamexecutor;
using namespace streamexecutor::plugin;
using U64 = std::uint64_t;
template <typename T> using Made = Expected<std::unique_ptr<T>>;

struct FakeModule : PlatformModule {
  PlatformKernel kernel;
};

std::string getVariable(const char *name) {
  const char *value = std::getenv(name);
  return value ? value : "";
}

/// Device 0 has a compiler, and device 1 loads source as it is.
class FakeDevice : public PlatformDevice {
public:
  explicit FakeDevice(bool hasCompiler) : hasCompiler_(hasCompiler) {}

  DeviceDescription getInfo() override {
    DeviceDescription info;
    info.name = "Fake compiler";
    info.formats = {"cubin", "fatbin", "ptx", "cuda-c++"};
    info.capabilities = hasCompiler_ ? SE_CAN_COMPILE | SE_CAN_LINK | SE_CAN_LAUNCH_CLUSTERS : 0;
    info.totalMemoryBytes = 1;
    info.architectureMajor = 8;
    info.architectureMinor = 6;
    return info;
  }

  Made<PlatformModule> loadModule(std::string_view, std::span<const std::byte> code) override {
    const std::string text(reinterpret_cast<const char *>(code.data()), code.size());
    if (text == "too new")
      return make_error(ErrorCode::Unsupported, "the code is too new");
    if (text == "damaged" || !text.ends_with(getVariable("FAKE_DRIVER")))
      return make_error(ErrorCode::CompileFailed, "the code is damaged");
    auto module = std::make_unique<FakeModule>();
    SeKernelInfo &info = module->kernel.info;
    info.flags = SE_KERNEL_IMPLICIT_SHARED;
    for (std::size_t at = 0; (at = text.find("VALUE ", at)) != text.npos;)
      info.registersPerThread += std::atoi(text.c_str() + (at += 6));
    return module;
  }
  Expected<PlatformKernel *> getKernel(PlatformModule &module, std::string_view) override {
    return &static_cast<FakeModule &>(module).kernel;
  }

  Expected<std::string> getCompilerIdentity(std::string_view) override {
    return getVariable("FAKE_COMPILER");
  }
  Expected<Code> compile(const SeSource &source) override {
    std::string text = source.text;
    for (const char *const *option = source.options; *option; ++option)
      text.append(*option) += '\n';
    if (text.find("#error") != text.npos)
      return make_error(ErrorCode::CompileFailed, text);
    return Code{"cubin", text + getVariable("FAKE_DRIVER")};
  }
  Expected<Code> link(std::span<const std::string_view> objects) override {
    Code code{"cubin", ""};
    for (const std::string_view object : objects)
      code.bytes += object;
    return code;
  }

  Expected<SeMemory *> allocate(U64) override { return unsupported(); }
  void free(SeMemory *) override {}
  Made<PlatformStream> createStream(std::uint32_t) override { return unsupported(); }
  Error blockHostUntilDone(PlatformStream &) override { return unsupported(); }
  Error copyH2D(PlatformStream &, const void *, SeMemory *, U64, U64) override {
    return unsupported();
  }
  Error copyD2H(PlatformStream &, SeMemory *, U64, void *, U64) override { return unsupported(); }
  Error copyD2D(PlatformStream &, SeMemory *, U64, SeMemory *, U64, U64) override {
    return unsupported();
  }
  Made<PlatformEvent> createEvent(bool) override { return unsupported(); }
  Error recordEvent(PlatformStream &, PlatformEvent &) override { return unsupported(); }
  Error waitEvent(PlatformStream &, PlatformEvent &) override { return unsupported(); }
  Expected<bool> queryEvent(PlatformEvent &) override { return unsupported(); }
  Made<PlatformHold> holdStream(PlatformStream &) override { return unsupported(); }
  Error launch(PlatformStream &, const SeLaunch &) override { return unsupported(); }

private:
  bool hasCompiler_;
};

/// Devices 2 and 3 ask for bitcode, with and without a compiler. A kernel's register count is the
/// number of times that this compiler has seen its code.
class BitcodeDevice final : public FakeDevice {
public:
  using FakeDevice::FakeDevice;

  DeviceDescription getInfo() override {
    DeviceDescription info = FakeDevice::getInfo();
    info.formats = {"llvm-bitcode"};
    return info;
  }

  Expected<Code> compile(const SeSource &source) override {
    Expected<kit::CodeBundle> bundle = kit::CodeBundle::unpack({source.text, source.textBytes});
    if (!bundle)
      return bundle.takeError();
    return Code{"fake-isa", bundle->pack()};
  }

  Made<PlatformModule> loadModule(std::string_view format,
                                  std::span<const std::byte> code) override {
    Expected<kit::CodeBundle> bundle = kit::CodeBundle::unpack(code);
    if (!bundle)
      return bundle.takeError();
    if (!bundle->code.starts_with("BC\xc0\xde"))
      return make_error("this is not LLVM bitcode");
    auto module = std::make_unique<BitcodeModule>();
    module->bundle = std::move(*bundle);
    module->wasCompiled = format == "fake-isa";
    return module;
  }

  Expected<PlatformKernel *> getKernel(PlatformModule &base, std::string_view name) override {
    auto &module = static_cast<BitcodeModule &>(base);
    const auto symbol = kit::findSymbol(module.bundle.kernels, name, "kernel");
    if (!symbol)
      return symbol.takeError();
    // Bitcode ends with a table of its symbols' names.
    if (module.bundle.code.find((*symbol)->symbol) == std::string::npos)
      return make_error("the bitcode lacks the kernel's symbol");
    PlatformKernel &kernel = module.kernels.emplace_back();
    kernel.info.flags = SE_KERNEL_IMPLICIT_SHARED | SE_KERNEL_HAS_SIGNATURE;
    kernel.info.registersPerThread = module.wasCompiled ? 1 : 0;
    kernel.parameters = (*symbol)->parameters;
    return &kernel;
  }

private:
  struct BitcodeModule : PlatformModule {
    kit::CodeBundle bundle;
    bool wasCompiled = false;
    std::deque<PlatformKernel> kernels;
  };
};

/// Device 4 loads OpenCL C, and has no compiler of its own.
class TextDevice final : public FakeDevice {
public:
  TextDevice() : FakeDevice(false) {}

  DeviceDescription getInfo() override {
    DeviceDescription info = FakeDevice::getInfo();
    info.formats = {"opencl-c"};
    return info;
  }

  Made<PlatformModule> loadModule(std::string_view format,
                                  std::span<const std::byte> code) override {
    const std::string_view text(reinterpret_cast<const char *>(code.data()), code.size());
    if (format != "opencl-c" || text.find("kernel ") == text.npos ||
        text.find("threadIdx.x") != text.npos)
      return make_error("this is not OpenCL C");
    return FakeDevice::loadModule(format, code);
  }
};

class FakePlatform final : public Platform {
public:
  std::string getName() override { return "fake"; }
  Expected<std::uint32_t> initialize() override { return 5; }
  Made<PlatformDevice> openDevice(std::uint32_t index) override {
    if (index == 4)
      return std::make_unique<TextDevice>();
    if (index >= 2)
      return std::make_unique<BitcodeDevice>(index == 2);
    return std::make_unique<FakeDevice>(index == 0);
  }
};

} // namespace

SE_EXPORT_PLATFORM(FakePlatform)
