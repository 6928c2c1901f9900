/// \file
/// CUDA source for a device that takes LLVM bitcode. Its plugin gets se-compile's whole bundle.
#include "code/toolchain/TwoStageToolchain.h"

namespace streamexecutor::detail {
namespace {

constexpr std::string_view bitcodeLanguage = "llvm-bitcode";

class BitcodeToolchain final : public TwoStageToolchain {
public:
  BitcodeToolchain(const DriverDevice &device, SeCompile compiler)
      : TwoStageToolchain(device, std::move(compiler),
                          {"bitcode", bitcodeLanguage, bitcodeLanguage}) {}

  ModuleCode::Result load(const CompiledCode &code) const override { return plugin_.load(code); }

private:
  Expected<CompiledCode> finish(kit::CodeBundle module, const std::string &name,
                                const kit::DeviceOptions &) const override {
    return plugin_.compileText(name, module.pack(), {});
  }
};

} // namespace

Toolchain::Result findBitcodeToolchain(const DriverDevice &device) {
  return TwoStageToolchain::make<BitcodeToolchain>(device);
}

} // namespace streamexecutor::detail
