/// \file
/// CUDA source for a device that takes OpenCL C.
#include "code/toolchain/OpenClStage.h"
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
    return loadOpenClBundle(device_, code);
  }

private:
  Expected<CompiledCode> finish(kit::CodeBundle module, const std::string &name,
                                const kit::DeviceOptions &options) const override {
    return compileOpenClBundle(device_, std::move(module), name, options);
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
