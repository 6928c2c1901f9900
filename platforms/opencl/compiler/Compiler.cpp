/// \file
/// The compiler table. A bundle is the driver's binary, packed with the signatures that a program
/// made from that binary can no longer report.
#include "opencl/compiler/RegisterLimits.h"
#include "opencl/compiler/Symbols.h"
#include "opencl/compiler/Unit.h"
#include "opencl/runtime/Device.h"

#include <fmt/format.h>

#include <cstdlib>

namespace streamexecutor::opencl {
namespace {

/// Raise this when the generated code or the meaning of a bundle's fields changes.
constexpr int bundleVersion = 7;

Expected<plugin::Code> pack(const Context &context, Program program, kit::CodeBundle bundle,
                            std::string_view format, LastBuild &lastBuild) {
  auto binary = program.getBinary();
  if (!binary)
    return binary.takeError();
  if (context.workarounds.reassemblesBinaries && format == moduleFormat)
    lastBuild.keep(*binary, std::move(program));
  bundle.format = format;
  bundle.code = context.workarounds.ignoresLaunchBounds && format == moduleFormat
                    ? limitRegisters(std::move(*binary))
                    : std::move(*binary);
  return plugin::Code{std::string(format), bundle.pack()};
}

} // namespace

Expected<std::string> Device::getCompilerIdentity(std::string_view /*language*/) {
  std::string identity =
      fmt::format("{} {:x} {}", bundleVersion, std::hash<std::string_view>()(getPrelude()),
                  queryText(clGetPlatformInfo, context_->get<cl_platform_id>(CL_DEVICE_PLATFORM),
                            CL_PLATFORM_VERSION));
  for (const cl_device_info name : {CL_DEVICE_NAME, CL_DEVICE_VERSION, CL_DRIVER_VERSION})
    identity += '\n' + context_->getText(name);
  // Drivers add these to every build.
  for (const char *variable : {"POCL_EXTRA_BUILD_FLAGS", "OCLGRIND_BUILD_OPTIONS",
                               "AMD_OCL_BUILD_OPTIONS", "AMD_OCL_BUILD_OPTIONS_APPEND"})
    if (const char *value = std::getenv(variable))
      identity += fmt::format("\n{}={}", variable, value);
  return identity;
}

Expected<plugin::Code> Device::compile(const SeSource &source) {
  const auto driverLock = context_->lockDriver();
  auto unit = Unit::read(*context_, source);
  if (!unit)
    return unit.takeError();
  const bool isObject = (source.flags & SE_COMPILE_OBJECT) != 0;
  auto compiled = isObject ? unit->compileObject() : unit->compileModule();
  if (!compiled)
    return compiled.takeError();
  return pack(*context_, std::move(compiled->program), std::move(compiled->bundle),
              isObject ? objectFormat : moduleFormat, lastBuild_);
}

Expected<std::vector<plugin::FieldLayout>>
Device::measure(const SeSource &source, std::span<const plugin::FieldQuery> queries) {
  const auto driverLock = context_->lockDriver();
  auto unit = Unit::read(*context_, source);
  if (!unit)
    return unit.takeError();
  return unit->measure(queries);
}

Expected<plugin::Code> Device::link(std::span<const std::string_view> objects) {
  const auto driverLock = context_->lockDriver();
  kit::CodeBundle linked;
  std::vector<Program> programs;
  for (const std::string_view bytes : objects) {
    auto object = kit::CodeBundle::unpack(bytes);
    if (!object)
      return object.takeError();
    auto program = Program::load(*context_, object->code, Program::Kind::Object);
    if (!program)
      return program.takeError();
    programs.push_back(std::move(*program));
    // Every object's symbols count, even under a name that an earlier one has.
    const std::vector<kit::Symbol> symbols = std::exchange(object->globals, {});
    linked.addSymbolsOf(*object);
    linked.globals.insert(linked.globals.end(), symbols.begin(), symbols.end());
  }
  if (Error error = checkSymbols(linked.globals))
    return error;
  if (const auto name = findRecursive(linked.globals))
    return make_error(ErrorCode::Unsupported,
                      fmt::format("OpenCL cannot run recursion ('{}')", *name));
  const auto dispatchers = bindFunctions(linked);
  if (!dispatchers)
    return dispatchers.takeError();
  const std::string added =
      *dispatchers + (linked.kernels.empty() ? writeSomeKernel(context_->workarounds) : "");
  if (!added.empty()) {
    auto program = Program::compile(*context_, added + writeSignedSum(context_->workarounds, "se_"),
                                    "-w", Program::Kind::Object);
    if (!program)
      return program.takeError();
    programs.push_back(std::move(*program));
  }
  auto program = Program::link(*context_, programs);
  if (!program)
    return program.takeError();
  linked.globals.clear();
  return pack(*context_, std::move(*program), std::move(linked), moduleFormat, lastBuild_);
}

} // namespace streamexecutor::opencl
