#include "code/toolchain/OpenClStage.h"

#include "code/opencl/OpenClModule.h"
#include "compiler/OpenClAbi.h"

namespace streamexecutor::detail {
namespace {

/// OpenCL lets quotients and roots be a few bits off, unless given an option that some devices
/// refuse.
Expected<CompiledCode> compileText(const PluginToolchain &plugin, const std::string &name,
                                   const std::string &text, const kit::DeviceOptions &options) {
  if (options.dividesExactly) {
    std::vector<std::string> exact = options.driverOptions;
    exact.emplace_back("-cl-fp32-correctly-rounded-divide-sqrt");
    Expected<CompiledCode> code = plugin.compileText(name, text, std::move(exact));
    if (code || code.takeError().getCode() == ErrorCode::OutOfMemory)
      return code;
  }
  return plugin.compileText(name, text, options.driverOptions);
}

} // namespace

Expected<CompiledCode> compileOpenClBundle(const DriverDevice &device, kit::CodeBundle module,
                                           const std::string &name,
                                           const kit::DeviceOptions &options) {
  Expected<CompiledCode> code =
      compileText({device, openCLLanguage}, name + ".cl", module.code, options);
  if (!code)
    return addContext("the driver refused the OpenCL C that se-compile wrote", code.takeError());
  module.format = std::move(code->format);
  module.code = std::move(code->bytes);
  return CompiledCode{std::string(compiler::openClFormat), module.pack()};
}

ModuleCode::Result loadOpenClBundle(const DriverDevice &device, const CompiledCode &code) {
  Expected<kit::CodeBundle> bundle = kit::CodeBundle::unpack(code.bytes);
  if (!bundle)
    return bundle.takeError();
  ModuleCode::Result loaded = PluginToolchain(device, openCLLanguage)
                                  .load({bundle->format, std::exchange(bundle->code, {})});
  if (!loaded)
    return loaded;
  return loadOpenClModule(device, std::move(*bundle), std::move(*loaded));
}

} // namespace streamexecutor::detail
