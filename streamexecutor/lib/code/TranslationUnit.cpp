#include "code/TranslationUnit.h"

#include "code/Declarations.h"
#include "code/KernelFactory.h"
#include "code/Options.h"
#include "code/text/Decode.h"
#include "code/text/Includes.h"
#include "code/text/OwnNames.h"
#include "code/toolchain/Toolchain.h"
#include "support/Text.h"

#include <streamexecutor/kit/detail/CudaToolkit.h>

namespace streamexecutor::detail {
namespace {

std::vector<std::string> getFunctionNames(const TranslationUnit &unit) {
  std::vector<std::string> names;
  names.reserve(unit.functions.size());
  for (const SourceData::Function &function : unit.functions)
    names.push_back(function.name);
  return names;
}

/// Whether an option hands a C++ compiler headers or directories, as -Xcompiler=-Wall,-Ia does.
bool passesHeaders(std::string_view option) {
  const std::size_t end = option.find_first_of("=, ");
  return option.starts_with("-I") || option.starts_with("-i") || option.starts_with("--include") ||
         option.starts_with("--imacros") ||
         (end != option.npos && passesHeaders(option.substr(end + 1)));
}

/// They are far too large to paste.
void leaveNvidiasHeadersToCompiler(BuildSettings &settings) {
  std::erase_if(settings.includeDirectories, [&](const std::string &directory) {
    if (!kit::hasCudaHeaders(directory) && !kit::hasCcclHeaders(directory))
      return false;
    // The compilers find these by themselves, and without the option the result can be cached.
    const std::filesystem::path usual = kit::findCudaHeaders();
    if (std::error_code ignored;
        !equivalent(directory, usual, ignored) && !equivalent(directory, usual / "cccl", ignored))
      settings.options.push_back("-I" + directory);
    return true;
  });
}

Error checkExports(const TranslationUnit &unit) {
  for (const auto &names : {unit.kernels, unit.globals, getFunctionNames(unit)}) {
    for (const std::string &name : names) {
      if (Error error = checkName(name))
        return addContext(fmt::format("cannot export '{}'", name), error);
    }
  }
  return Error::success();
}

} // namespace

Expected<Hash> hashCompiler(const DriverDevice &device, const Toolchain &toolchain,
                            const std::string &language) {
  const Expected<std::string> identity = toolchain.getIdentity();
  if (!identity)
    return identity.takeError();
  return Hash().with({SE_VERSION, device.info.platform, language, *identity});
}

Expected<std::shared_ptr<const TranslationUnit>> prepareUnit(const DriverDevice &device,
                                                             const Toolchain &toolchain,
                                                             const SourceData &source,
                                                             std::uint32_t flags) {
  Expected<BuildSettings> settings = getBuildSettings(source, device.info.platform);
  if (!settings)
    return settings.takeError();
  if (source.language == cudaLanguage)
    leaveNvidiasHeadersToCompiler(*settings);
  const Expected<std::string> declarations =
      writeDeclarations(source.declarations, source.language);
  if (!declarations)
    return declarations.takeError();
  // se-compile and the system's C++ compiler have ways of their own to find headers.
  const bool findsOwnHeaders = device.runsHostCode || Toolchain::isInCore(device, source.language);
  const auto compilerDirectories =
      findsOwnHeaders
          ? splitAt(getEnvironment("CPATH") + ":" + getEnvironment("CPLUS_INCLUDE_PATH"), ":")
          : std::vector<std::string>();
  const bool hasUnseenHeaders =
      findsOwnHeaders && std::ranges::any_of(settings->options, passesHeaders);
  // Declarations come first, so that no macro of the user's can rename a field.
  Expected<ExpandedSource> expanded =
      expandIncludes({*declarations + settings->directives, *source.text, source.path, source.name,
                      settings->includeDirectories, compilerDirectories});
  if (!expanded)
    return expanded.takeError();
  if (source.language == cudaLanguage)
    expanded->text = makeWayForOwnNames(std::move(expanded->text));

  TranslationUnit unit{flags,
                       source.language,
                       repairUtf8(source.name),
                       std::move(expanded->text),
                       std::move(settings->options),
                       source.kernels,
                       source.globals,
                       source.functions,
                       source.keepsOnlyExports,
                       std::nullopt};
  if (Error error = checkExports(unit))
    return error;
  if (!expanded->isExpanded) {
    const std::filesystem::path own = std::filesystem::path(source.path).parent_path();
    unit.options.push_back("-I" + (own.empty() ? "." : own.native()));
    for (const std::string &directory : settings->includeDirectories)
      unit.options.push_back("-I" + directory);
  }
  if (expanded->isComplete && !hasUnseenHeaders) {
    const Expected<Hash> compiler = hashCompiler(device, toolchain, unit.language);
    if (!compiler)
      return compiler.takeError();
    unit.key = compiler
                   ->with({"compile", std::to_string(flags), unit.keepsOnlyExports ? "only" : "all",
                           unit.name, unit.text})
                   .withList(unit.options)
                   .withList(unit.kernels)
                   .withList(unit.globals)
                   .withList(getFunctionNames(unit));
  }
  return std::make_shared<const TranslationUnit>(std::move(unit));
}

SourceView::SourceView(const TranslationUnit &unit)
    : options_(unit.options), kernels_(unit.kernels), globals_(unit.globals) {
  for (const SourceData::Function &function : unit.functions)
    functions_.add(function.name);
  source_ = {SE_SOURCE_SIZE,    unit.flags,       unit.language.c_str(), unit.name.c_str(),
             unit.text.c_str(), unit.text.size(), options_.get(),        kernels_.get(),
             globals_.get(),    functions_.get()};
}

} // namespace streamexecutor::detail
