/// \file
/// CUDA source for a device that takes OpenCL C. A compiled module is se-compile's bundle, with the
/// plugin's format and code in place of the text.
#include "code/opencl/OpenClModule.h"
#include "code/toolchain/TwoStageToolchain.h"
#include "compiler/OpenClAbi.h"

namespace streamexecutor::detail {
namespace {

class OpenClToolchain final : public TwoStageToolchain {
public:
  OpenClToolchain(const DriverDevice &device, SeCompile compiler)
      : TwoStageToolchain(device, std::move(compiler),
                          {"opencl", compiler::openClFormat, openCLLanguage}) {}

  ModuleCode::Result load(const CompiledCode &code) const override {
    Expected<kit::CodeBundle> bundle = kit::CodeBundle::unpack(code.bytes);
    if (!bundle)
      return bundle.takeError();
    ModuleCode::Result loaded = plugin_.load({bundle->format, std::exchange(bundle->code, {})});
    if (!loaded)
      return loaded;
    return loadOpenClModule(device_, std::move(*bundle), std::move(*loaded));
  }

private:
  Expected<CompiledCode> finish(kit::CodeBundle module, const std::string &name,
                                const DeviceOptions &options) const override {
    Expected<CompiledCode> code = compileText(name + ".cl", module.code, options);
    if (!code)
      return addContext("the driver refused the OpenCL C that se-compile wrote", code.takeError());
    module.format = std::move(code->format);
    module.code = std::move(code->bytes);
    return CompiledCode{std::string(compiler::openClFormat), module.pack()};
  }

  /// OpenCL lets quotients and roots be a few bits off, unless given an option that some devices
  /// refuse.
  Expected<CompiledCode> compileText(const std::string &name, const std::string &text,
                                     const DeviceOptions &options) const {
    if (options.dividesExactly) {
      std::vector<std::string> exact = options.driverOptions;
      exact.emplace_back("-cl-fp32-correctly-rounded-divide-sqrt");
      Expected<CompiledCode> code = plugin_.compileText(name, text, std::move(exact));
      if (code || code.takeError().getCode() == ErrorCode::OutOfMemory)
        return code;
    }
    return plugin_.compileText(name, text, options.driverOptions);
  }

  Error explain(const SeCompile::Result<kit::CodeBundle> &failed,
                const TranslationUnit &unit) const override {
    return explainFailure(failed, unit, "OpenCL", "__OPENCL_VERSION__ 120");
  }
};

} // namespace

Toolchain::Result findOpenClToolchain(const DriverDevice &device) {
  return TwoStageToolchain::make<OpenClToolchain>(device);
}

} // namespace streamexecutor::detail
