/// \file
/// CUDA source for a device that runs host functions.
///
/// If the plugin has a compiler of its own, that is used where SE_HOST_CXX names it, for gdb and
/// the sanitizers, where there is no se-compile, and for a source that se-compile refuses.
#include "code/cpu/CpuModule.h"
#include "code/cpu/Log.h"
#include "code/toolchain/PluginToolchain.h"
#include "code/toolchain/SeCompile.h"
#include "compiler/CpuAbi.h"
#include "support/Text.h"

#include <streamexecutor/kit/Machine.h>

namespace streamexecutor::detail {
namespace {

/// A packed bundle of the plugin's own module. Its `extra` is a line for the log.
constexpr std::string_view fallbackFormat = "fallback-module";

/// One that asks for gdb or a sanitizer, which se-compile does not serve. Else empty.
std::string findDebuggingOption(const TranslationUnit &unit) {
  for (const std::string &option : kit::toClangOptions(parseOptions(unit)))
    if (option.starts_with("-fsanitize=") ||
        (option.starts_with("-g") && option != "-g0" && option != "-g1"))
      return option;
  return {};
}

std::string findFirstError(const std::string &messages) {
  const std::vector<std::string> lines = splitAt(messages, "\n");
  const auto found = std::ranges::find_if(
      lines, [](const std::string &line) { return line.find("error") != line.npos; });
  return found != lines.end() ? *found : messages;
}

/// Which compiler made a module is kept with it, so it can be logged when it comes from the cache.
CompiledCode noteOwn(kit::CodeBundle bundle, std::string_view name) {
  if (bundle.format == compiler::cpuFormat)
    bundle.extra.insert(0, fmt::format("{} went to se-compile\n", name));
  return {bundle.format, bundle.pack()};
}

CompiledCode noteFallback(CompiledCode code, std::string_view name, std::string_view reason) {
  kit::CodeBundle bundle;
  bundle.format = std::move(code.format);
  bundle.code = std::move(code.bytes);
  bundle.extra = fmt::format("{} went to the system's compiler, since {}", name, reason);
  return {std::string(fallbackFormat), bundle.pack()};
}

class CpuToolchain final : public Toolchain {
public:
  CpuToolchain(const DriverDevice &device, Expected<SeCompile> own,
               Expected<std::string> fallbackIdentity)
      : device_(device), own_(std::move(own)), fallback_(device, cudaLanguage),
        fallbackIdentity_(std::move(fallbackIdentity)) {}

  Expected<std::string> getIdentity() const override {
    static const auto *const processor = new std::string(kit::describeProcessor());
    return fmt::format("{}{}{}", own_ ? own_->getIdentity() : own_.takeError().getMessage(),
                       fallbackIdentity_ ? *fallbackIdentity_ : "", *processor);
  }

  Expected<CompiledCode> compile(const TranslationUnit &unit) const override {
    const std::string name = fmt::format("'{}'", unit.name);
    return choose<CompiledCode>(
        findReasonForFallback(unit),
        [&](const SeCompile &own) -> SeCompile::Result<CompiledCode> {
          auto made =
              own.compile(unit, kit::translateForCpu(parseOptions(unit)), compiler::cpuFormat);
          if (!made.value)
            return {explainFailure(made, unit, "the host", "__SE_HOST__ 1"), made.wasOverwhelmed};
          return {noteOwn(std::move(*made.value), name)};
        },
        [&](const std::string &reason) -> Expected<CompiledCode> {
          Expected<CompiledCode> code = fallback_.compile(unit);
          if (!code || unit.isObject())
            return code;
          return noteFallback(std::move(*code), name, reason);
        });
  }

  Expected<Layouts> measure(const TranslationUnit &unit,
                            std::span<const plugin::FieldQuery> queries) const override {
    return choose<Layouts>(
        findReasonForFallback(unit),
        [&](const SeCompile &own) {
          return own.measure(unit, kit::translateForCpu(parseOptions(unit)), queries);
        },
        [&](const std::string &) { return fallback_.measure(unit, queries); });
  }

  Expected<CompiledCode> link(Objects objects) const override {
    std::string reason = own_.takeError().getMessage();
    for (std::size_t i = 0; i < objects.size() && reason.empty(); ++i)
      if (objects[i]->code.format != compiler::objectFormat)
        reason = fmt::format("object {} did", i + 1);
    return choose<CompiledCode>(
        reason,
        [&](const SeCompile &own) -> SeCompile::Result<CompiledCode> {
          auto made = own.link(objects, {}, compiler::cpuFormat);
          if (!made.value)
            return {made.value.takeError(), made.wasOverwhelmed};
          return {noteOwn(std::move(*made.value), "linking")};
        },
        [&](const std::string &why) { return linkWithFallback(objects, why); });
  }

  ModuleCode::Result load(const CompiledCode &code) const override {
    Expected<kit::CodeBundle> bundle = kit::CodeBundle::unpack(code.bytes);
    if (!bundle)
      return bundle.takeError();
    if (code.format != fallbackFormat)
      return loadCpuModule(device_, std::move(*bundle));
    logCompilerNotes(device_, bundle->extra);
    return fallback_.load({std::move(bundle->format), std::move(bundle->code)});
  }

private:
  /// Why se-compile is not to be tried, or empty.
  std::string findReasonForFallback(const TranslationUnit &unit) const {
    if (!own_)
      return own_.takeError().getMessage();
    const std::string option = findDebuggingOption(unit);
    // Debug information alone is not worth a failure.
    if (option.empty() || (!fallbackIdentity_ && option.starts_with("-g")))
      return "";
    return "it has the option " + option;
  }

  /// If both compilers fail, the error is se-compile's.
  template <typename T, typename UseOwn, typename UseFallback>
  Expected<T> choose(const std::string &reason, UseOwn useOwn, UseFallback useFallback) const {
    if (!reason.empty()) {
      if (!fallbackIdentity_)
        return fail(ErrorCode::Unavailable, "{}, but {}", reason,
                    fallbackIdentity_.takeError().getMessage());
      Expected<T> made = useFallback(reason);
      if (const Error error = made.takeError();
          !own_ && error.getMessage().find("se-compile") != std::string::npos)
        return fail(error.getCode(), "{} ({})", error.getMessage(), reason);
      return made;
    }
    SeCompile::Result<T> first = useOwn(*own_);
    if (first.value || first.wasOverwhelmed || !fallbackIdentity_)
      return std::move(first.value);
    Expected<T> second =
        useFallback("se-compile gave: " + findFirstError(first.value.takeError().getMessage()));
    return second ? std::move(second) : std::move(first.value);
  }

  /// The two compilers' objects cannot be mixed, so se-compile's are built again from their source.
  Expected<CompiledCode> linkWithFallback(Objects objects, std::string_view reason) const {
    std::vector<ObjectImpl> copies;
    copies.reserve(objects.size());
    std::vector<const ObjectImpl *> rebuilt;
    for (const ObjectImpl *object : objects) {
      rebuilt.push_back(&copies.emplace_back(*object));
      if (object->code.format != compiler::objectFormat)
        continue;
      Expected<CompiledCode> again = fallback_.compile(*object->unit);
      if (!again)
        return again;
      copies.back().code = std::move(*again);
    }
    Expected<CompiledCode> code = fallback_.link(rebuilt);
    if (!code)
      return code;
    return noteFallback(std::move(*code), "linking", reason);
  }

  const DriverDevice &device_;
  Expected<SeCompile> own_;
  PluginToolchain fallback_;
  Expected<std::string> fallbackIdentity_; ///< Or why there is no fallback.
};

} // namespace

Toolchain::Result findCpuToolchain(const DriverDevice &device) {
  Expected<std::string> fallback = make_error("the platform has no compiler of its own");
  if (device.hasFallbackCompiler) {
    fallback = PluginToolchain(device, cudaLanguage).getIdentity();
    if (!getEnvironment("SE_HOST_CXX").empty()) {
      if (!fallback)
        return fallback.takeError();
      return std::make_unique<CpuToolchain>(device, make_error("SE_HOST_CXX is set"), fallback);
    }
  }
  Expected<SeCompile> own = SeCompile::find();
  if (!own && !getEnvironment("SE_COMPILER").empty())
    return own.takeError();
  if (!own && !fallback)
    return fail(ErrorCode::Unavailable,
                "CUDA source needs a compiler to run on the host, but {}; and {}",
                own.takeError().getMessage(), fallback.takeError().getMessage());
  return std::make_unique<CpuToolchain>(device, std::move(own), std::move(fallback));
}

} // namespace streamexecutor::detail
