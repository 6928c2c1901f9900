#include "host/compiler/Compiler.h"

#include "common/FileStamp.h"
#include "common/Machine.h"
#include "common/Text.h"
#include "compiler/CpuAbi.h"
#include "host/compiler/Options.h"
#include "host/compiler/Process.h"
#include "host/compiler/StoredSource.h"

#include <fmt/format.h>

namespace streamexecutor::host {
namespace {

/// This plugin, which has a prelude and must understand the code, and the CPU that it is made for.
std::string describeTarget() {
  std::string text = common::describeFile(getPluginPath());
  text.erase(0, text.rfind('/') + 1);
  for (const char *field : {"model name", "flags", "Features", "CPU part"})
    text += common::getProcessorField(field) + '\n';
  return text;
}

std::string findFirstError(const std::string &messages) {
  const std::vector<std::string> lines = common::split(messages, "\n");
  const auto found = std::ranges::find_if(
      lines, [](const std::string &line) { return line.find("error") != line.npos; });
  return found != lines.end() ? *found : messages;
}

/// `reason` is empty if se-compile made it.
plugin::Code packModule(common::CodeBundle bundle, std::string_view name,
                        const std::string &reason) {
  if (reason.empty())
    bundle.extra.insert(0, fmt::format("{} went to se-compile\n", name));
  else
    bundle.extra.insert(0, fmt::format("{} went to the system's compiler, since {}", name, reason) +
                               '\0');
  return {std::string(moduleFormat), bundle.pack()};
}

} // namespace

Expected<Compiler> Compiler::find() {
  Expected<SystemCompiler> system = SystemCompiler::find();
  if (!getVariable("SE_HOST_CXX").empty()) {
    if (!system)
      return system.takeError();
    return Compiler(make_error("SE_HOST_CXX is set"), std::move(system));
  }
  Expected<SeCompile> own = SeCompile::find();
  if (!own && !getVariable("SE_COMPILER").empty())
    return make_error(ErrorCode::Unavailable, own.takeError().getMessage());
  if (!own && !system)
    return make_error(ErrorCode::Unavailable,
                      fmt::format("CUDA source needs a compiler to run on the host, but {}; and {}",
                                  own.takeError().getMessage(), system.takeError().getMessage()));
  return Compiler(std::move(own), std::move(system));
}

std::string Compiler::getIdentity() const {
  static const auto *const target = new std::string(describeTarget());
  return fmt::format("{}{}{}{}:{}", own_ ? own_->getIdentity() : own_.takeError().getMessage(),
                     system_ ? system_->getIdentity() : "", *target, getVariable("CPATH"),
                     getVariable("CPLUS_INCLUDE_PATH"));
}

std::string Compiler::findReasonForSystem(const SeSource &source) const {
  if (!own_)
    return std::string(own_.takeError().getMessage());
  const std::string option = findDebuggingOption(source.options);
  // Debug information alone is not worth a failure.
  return option.empty() || (!system_ && option.starts_with("-g")) ? ""
                                                                  : "it has the option " + option;
}

template <typename T, typename UseOwn, typename UseSystem>
Expected<T> Compiler::choose(std::string &reason, UseOwn useOwn, UseSystem useSystem) const {
  if (!reason.empty()) {
    if (!system_)
      return make_error(ErrorCode::Unavailable,
                        fmt::format("{}, but {}", reason, system_.takeError().getMessage()));
    Expected<T> made = useSystem(*system_);
    if (!made && !own_ && made.takeError().getMessage().find("se-compile") != std::string::npos)
      return make_error(made.takeError().getCode(),
                        fmt::format("{} ({})", made.takeError().getMessage(), reason));
    return made;
  }
  SeCompile::Result<T> first = useOwn(*own_);
  if (first.value || first.wasOverwhelmed || !system_)
    return std::move(first.value);
  reason = "se-compile gave: " + findFirstError(std::string(first.value.takeError().getMessage()));
  Expected<T> second = useSystem(*system_);
  return second ? std::move(second) : std::move(first.value);
}

Expected<plugin::Code> Compiler::compile(const SeSource &source) const {
  std::string reason = findReasonForSystem(source);
  bool wasOverwhelmed = false;
  Expected<common::CodeBundle> bundle = choose<common::CodeBundle>(
      reason,
      [&](const SeCompile &own) {
        auto result = own.compile(source);
        wasOverwhelmed = result.wasOverwhelmed;
        return result;
      },
      [&](const SystemCompiler &system) { return system.compile(source); });
  if (!bundle) {
    // Clang only knows that a texture or a toolkit's header is missing, not that it cannot run
    // here.
    const bool mayBeGpuOnly =
        !wasOverwhelmed && bundle.takeError().getCode() == ErrorCode::CompileFailed;
    const Error refusal = mayBeGpuOnly ? SystemCompiler::checkRunsOnCpu(source) : Error::success();
    return refusal ? refusal : bundle.takeError();
  }
  if (!(source.flags & SE_COMPILE_OBJECT))
    return packModule(std::move(*bundle), fmt::format("'{}'", source.name ? source.name : ""),
                      reason);
  if (bundle->format == compiler::objectFormat)
    bundle->extra = StoredSource::pack(source);
  return plugin::Code{bundle->format, bundle->pack()};
}

Expected<std::vector<plugin::FieldLayout>>
Compiler::measure(const SeSource &source, std::span<const plugin::FieldQuery> queries) const {
  std::string reason = findReasonForSystem(source);
  return choose<std::vector<plugin::FieldLayout>>(
      reason, [&](const SeCompile &own) { return own.measure(source, queries); },
      [&](const SystemCompiler &system) { return system.measure(source, queries); });
}

Expected<plugin::Code> Compiler::link(std::span<const std::string_view> packed) const {
  std::string reason = own_ ? "" : std::string(own_.takeError().getMessage());
  std::vector<common::CodeBundle> objects;
  for (const std::string_view bytes : packed) {
    Expected<common::CodeBundle> object = common::CodeBundle::unpack(bytes);
    if (!object)
      return object.takeError();
    if (object->format != compiler::objectFormat && reason.empty())
      reason = fmt::format("object {} did", objects.size() + 1);
    objects.push_back(std::move(*object));
  }
  // The two compilers' objects cannot be mixed, so se-compile's are built again from their source.
  const auto linkWithSystem = [&](const SystemCompiler &system) -> Expected<common::CodeBundle> {
    for (common::CodeBundle &object : objects) {
      if (object.format != compiler::objectFormat)
        continue;
      const Expected<common::CodeBundle> stored = common::CodeBundle::unpack(object.extra);
      Expected<common::CodeBundle> again =
          stored ? system.compile(StoredSource(*stored).get()) : stored;
      if (!again)
        return again;
      object = std::move(*again);
    }
    return system.link(objects);
  };
  Expected<common::CodeBundle> module = choose<common::CodeBundle>(
      reason, [&](const SeCompile &own) { return own.link(objects); }, linkWithSystem);
  if (!module)
    return module.takeError();
  return packModule(std::move(*module), "linking", reason);
}

} // namespace streamexecutor::host
