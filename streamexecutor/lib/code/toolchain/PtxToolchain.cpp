/// \file
/// CUDA source for a device whose own compiler reads only device code, as NVRTC does. What that
/// refuses goes to se-compile, which passes over host code and gives PTX.
#include "code/toolchain/PluginToolchain.h"
#include "code/toolchain/SeCompile.h"
#include "compiler/CpuAbi.h"

#include <streamexecutor/kit/detail/CudaToolkit.h>

namespace streamexecutor::detail {
namespace {

/// NVRTC does not define __NVCC__. A source that knows only of nvcc would take the branch that is
/// meant for a plain C++ compiler.
bool expectsNvcc(const TranslationUnit &unit) {
  return unit.text.find("__NVCC__") != std::string::npos &&
         unit.text.find("__CUDACC_RTC__") == std::string::npos;
}

class PtxToolchain final : public Toolchain {
public:
  explicit PtxToolchain(const DriverDevice &device)
      : device_(device), plugin_(device, cudaLanguage), second_(SeCompile::find()) {}

  Expected<std::string> getIdentity() const override {
    Expected<std::string> own = plugin_.getIdentity();
    return own && second_ ? *own + second_->getIdentity() : own;
  }

  Expected<CompiledCode> compile(const TranslationUnit &unit) const override {
    return choose<CompiledCode>(
        unit, [&] { return plugin_.compile(unit); },
        [&]() -> Expected<CompiledCode> {
          const auto made = second_->compile(unit, getArguments(unit), "ptx");
          if (!made.value)
            return made.value.takeError();
          return CompiledCode{std::string(ptxBundleFormat), made.value->pack()};
        });
  }

  Expected<Layouts> measure(const TranslationUnit &unit,
                            std::span<const plugin::FieldQuery> queries) const override {
    return choose<Layouts>(
        unit, [&] { return plugin_.measure(unit, queries); },
        [&] { return second_->measure(unit, getArguments(unit), queries).value; });
  }

  Expected<CompiledCode> link(Objects objects) const override { return plugin_.link(objects); }

  ModuleCode::Result load(const CompiledCode &code) const override {
    ModuleCode::Result loaded = plugin_.load(code);
    // The driver assembles PTX only now, so this is where a bad asm statement shows.
    if (const Error error = loaded.takeError();
        code.format == ptxBundleFormat && error.getCode() == ErrorCode::InvalidArgument)
      return make_error(ErrorCode::CompileFailed, error.getMessage());
    return loaded;
  }

private:
  SeCompile::Arguments getArguments(const TranslationUnit &unit) const {
    const DeviceInfo &gpu = device_.info;
    return kit::translateForPtx(parseOptions(unit),
                                gpu.architectureMajor * 10 + gpu.architectureMinor);
  }

  /// If both fail, the error is the plugin's, unless it can only be about host code.
  template <typename T, typename UsePlugin, typename UseSecond>
  Expected<T> choose(const TranslationUnit &unit, UsePlugin usePlugin, UseSecond useSecond) const {
    const bool hasSecond = second_ && !kit::findCudaHeaders().empty();
    if (hasSecond && expectsNvcc(unit))
      if (Expected<T> made = useSecond())
        return made;
    Expected<T> first = usePlugin();
    const Error refusal = first.takeError();
    if (refusal.getCode() != ErrorCode::CompileFailed)
      return first;
    if (!hasSecond)
      return fail(refusal.getCode(), "{}\nnote: host code cannot be passed over, since {}",
                  refusal.getMessage(),
                  second_ ? "the CUDA toolkit's headers were not found; set CUDA_HOME"
                          : second_.takeError().getMessage());
    Expected<T> second = useSecond();
    const bool isBetter =
        second || second.takeError().getMessage().find(compiler::hostCodeNote) != std::string::npos;
    return isBetter ? std::move(second) : std::move(first);
  }

  const DriverDevice &device_;
  const PluginToolchain plugin_;
  const Expected<SeCompile> second_;
};

} // namespace

Toolchain::Result findPtxToolchain(const DriverDevice &device) {
  return std::make_unique<PtxToolchain>(device);
}

} // namespace streamexecutor::detail
