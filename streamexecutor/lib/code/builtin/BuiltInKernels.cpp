#include "code/builtin/BuiltInKernels.h"

#include "code/PluginModule.h"
#include "code/builtin/BuiltInCpu.h"
#include "code/cache/CodeCache.h"
#include "code/toolchain/OpenClStage.h"
#include "compiler/BuiltInAbi.h"
#include "support/Text.h"

namespace streamexecutor::detail {
namespace {

namespace part = compiler::part;

std::string_view getOrEmpty(const BuiltInParts &parts, std::string_view name) {
  const auto found = parts.find(name);
  return found != parts.end() ? found->second : "";
}

Error describeMissingCode(std::string_view platform) {
  return fail(ErrorCode::Unsupported,
              "the program was built without code for this device; add {} to its PLATFORMS",
              platform);
}

/// The driver still compiles the text, so the result goes in the cache if there is one.
ModuleCode::Result loadBuiltInOpenCl(DriverDevice &device, const BuiltInParts &parts) {
  const bool hasDoubles = device.info.has(Capability::DoublePrecision);
  if (!hasDoubles && parts.contains(part::openClNeedsDoubles))
    return fail(ErrorCode::Unsupported, "{}", parts.at(part::openClNeedsDoubles));
  const std::string_view text =
      getOrEmpty(parts, hasDoubles ? part::openCl : part::openClWithoutDoubles);
  const std::string name(parts.at(part::source)), language(openCLLanguage);
  const kit::DeviceOptions options{{},
                                   splitAt(getOrEmpty(parts, part::openClOptions), "\n"),
                                   parts.contains(part::openClDividesExactly)};
  const Expected<Hash> compiler = hashCompiler(device, PluginToolchain(device, language), language);
  if (!compiler)
    return compiler.takeError();
  const Hash key = compiler->with({"built in", text, options.dividesExactly ? "exact" : ""})
                       .withList(options.driverOptions);
  const auto compile = [&]() -> Expected<CompiledCode> {
    Expected<kit::CodeBundle> bundle = kit::CodeBundle::unpack(text);
    if (!bundle)
      return bundle.takeError();
    return compileOpenClBundle(device, std::move(*bundle), name, options);
  };
  ModuleCode::Result module = std::unique_ptr<ModuleCode>();
  const auto load = [&](const CompiledCode &code) {
    module = loadOpenClBundle(device, code);
    return module.takeError();
  };
  if (Error error = useCompiledCode(device, {name, key, compile}, load))
    return error;
  return module;
}

ModuleCode::Result loadParts(DriverDevice &device, const BuiltInParts &parts) {
  // Not the device's route for source: a plugin may have a compiler of its own for that.
  for (const std::string &format : device.info.formats) {
    if (format == ptxBundleFormat) {
      if (!parts.contains(part::cuda))
        return describeMissingCode("cuda");
      return PluginModule::load(device, format.c_str(), std::string(parts.at(part::cuda)));
    }
    if (format == "host-function") {
      if (!parts.contains(fmt::format("{} {}", part::cpu, compiler::cpuLevels[0])))
        return describeMissingCode("host");
      return loadBuiltInCpuCode(device, parts);
    }
    if (format == openCLLanguage)
      return parts.contains(part::openCl) ? loadBuiltInOpenCl(device, parts)
                                          : describeMissingCode("opencl");
  }
  return fail(ErrorCode::Unsupported,
              "they serve devices that take host-function, {} or {}, and this one takes {}",
              openCLLanguage, ptxBundleFormat, joinWithCommas(device.info.formats));
}

} // namespace

LoadedModule::Result loadBuiltInKernels(TimelineDevice &device, std::string_view bytes) {
  const Expected<BuiltInParts> parts = readBuiltInParts(bytes);
  if (!parts)
    return addContext(fmt::format("load of built-in kernels on {}", device.id()),
                      parts.takeError());
  LoadedModule::Result module = LoadedModule::adopt(device, loadParts(device, *parts));
  if (module)
    return module;
  return addContext(
      fmt::format("load of the kernels of '{}' on {}", parts->at(part::source), device.id()),
      module.takeError());
}

} // namespace streamexecutor::detail
