#include "code/toolchain/SeCompile.h"

#include "compiler/CpuAbi.h"
#include "compiler/OpenClAbi.h"
#include "support/FileSizeLimit.h"
#include "support/Settings.h"
#include "support/Text.h"

#include <streamexecutor/kit/Machine.h>
#include <streamexecutor/kit/Process.h>
#include <streamexecutor/kit/detail/CudaToolkit.h>
#include <streamexecutor/kit/detail/GpuConstructs.h>
#include <streamexecutor/kit/detail/Preprocessor.h>

#include <sstream>

namespace streamexecutor::detail {
namespace {

std::string nameUnit(const TranslationUnit &unit) {
  return "--name=" + (unit.name.empty() ? "<source>" : unit.name);
}

} // namespace

SeCompile::SeCompile(std::filesystem::path path)
    : path_(std::move(path)), environment_(kit::copyEnvironment()) {}

Expected<SeCompile> SeCompile::find() {
  if (const std::string chosen = getEnvironment("SE_COMPILER"); !chosen.empty()) {
    if (kit::isProgram(chosen))
      return SeCompile(std::filesystem::absolute(chosen));
    return fail(ErrorCode::Unavailable,
                "SE_COMPILER is '{}', which is not a program; it takes the path of se-compile",
                chosen);
  }
  const auto in = [](const char *folder) {
    return (getLibraryFolder() / folder / "se-compile").lexically_normal();
  };
  // The second is for a build folder.
  for (const char *folder : {SE_INSTALLED_PROGRAMS, "../bin"})
    if (in(folder).is_absolute() && kit::isProgram(in(folder)))
      return SeCompile(in(folder));
  return fail(ErrorCode::Unavailable,
              "there is no se-compile at '{}'; install streamexecutor-dev, build the library with "
              "libclang-19-dev, "
              "libclang-cpp19-dev, llvm-19-dev, liblld-19-dev and libsleef-dev installed, "
              "or set SE_COMPILER",
              in(SE_INSTALLED_PROGRAMS).native());
}

std::string SeCompile::getIdentity() const {
  return fmt::format("{}{}{}:{} {}\n", kit::describeFile(path_),
                     kit::describeFile(kit::findCudaHeaders()), getEnvironment("CPATH"),
                     getEnvironment("CPLUS_INCLUDE_PATH"), getSettings().debug);
}

SeCompile::Result<std::string> SeCompile::run(Arguments arguments, std::string_view input) const {
  arguments.insert(arguments.begin(), {path_, "-o", "-", "-"});
  if (getSettings().debug)
    arguments.emplace_back("--check-shared");
  const NonFatalFileSizeLimit nonFatal;
  Expected<kit::Outcome> outcome = kit::runProgram(arguments, environment_, input);
  if (!outcome)
    return {outcome.takeError()};
  if (outcome->status == 0 && !outcome->output.empty())
    return {std::move(outcome->output)};
  if (outcome->log.empty())
    outcome->log = fmt::format("'{}' ended with status {} and made nothing; is it se-compile?",
                               path_.native(), outcome->status);
  const bool isUnsupported = outcome->status == compiler::unsupportedStatus;
  return {
      make_error(isUnsupported ? ErrorCode::Unsupported : ErrorCode::CompileFailed, outcome->log),
      outcome->status == compiler::overwhelmedStatus};
}

SeCompile::Result<kit::CodeBundle> SeCompile::build(Arguments arguments, std::string_view input,
                                                    std::string_view format) const {
  const Result<std::string> product = run(std::move(arguments), input);
  if (!product.value)
    return {product.value.takeError(), product.wasOverwhelmed};
  Expected<kit::CodeBundle> bundle = kit::CodeBundle::unpack(*product.value);
  if (!bundle || bundle->format != format)
    return {fail(ErrorCode::CompileFailed,
                 "'{}' is not the se-compile of this version of the library", path_.native())};
  return {std::move(bundle)};
}

SeCompile::Result<kit::CodeBundle> SeCompile::compile(const TranslationUnit &unit,
                                                      Arguments arguments,
                                                      std::string_view format) const {
  arguments.push_back(nameUnit(unit));
  for (const std::string &name : unit.kernels)
    arguments.push_back("--kernel=" + name);
  for (const SourceData::Function &function : unit.functions)
    arguments.push_back("--function=" + function.name);
  for (const std::string &name : unit.globals)
    arguments.push_back("--global=" + name);
  if (unit.isObject())
    arguments.emplace_back("--object");
  if (unit.keepsOnlyExports)
    arguments.emplace_back("--only-exports");
  // An object is bitcode, unless the plugin is to link it.
  return build(std::move(arguments), unit.text,
               unit.isObject() && format != "ptx" ? compiler::objectFormat : format);
}

SeCompile::Result<Toolchain::Layouts>
SeCompile::measure(const TranslationUnit &unit, Arguments arguments,
                   std::span<const plugin::FieldQuery> queries) const {
  arguments.push_back(nameUnit(unit));
  // A kernel that does not compile has no bearing on this.
  arguments.emplace_back("--only-exports");
  for (const plugin::FieldQuery &query : queries)
    arguments.push_back(fmt::format("--measure={}.{}", query.type, query.field));
  const Result<std::string> answers = run(std::move(arguments), unit.text);
  if (!answers.value)
    return {answers.value.takeError(), answers.wasOverwhelmed};
  Toolchain::Layouts layouts(queries.size());
  std::istringstream numbers(*answers.value);
  numbers.imbue(std::locale::classic());
  for (auto &[offset, bytes] : layouts)
    if (!(numbers >> offset >> bytes))
      return {fail(ErrorCode::Internal, "'{}' measured too few fields", path_.native())};
  return {std::move(layouts)};
}

SeCompile::Result<kit::CodeBundle> SeCompile::link(Toolchain::Objects objects, Arguments arguments,
                                                   std::string_view format) const {
  std::string input;
  for (const ObjectImpl *object : objects)
    input += fmt::format("{}\n{}", object->code.bytes.size(), object->code.bytes);
  arguments.insert(arguments.end(), {"--link", "--name=<linked objects>"});
  return build(std::move(arguments), input, format);
}

std::vector<kit::NvccOption> parseOptions(const TranslationUnit &unit) {
  return kit::parseNvccOptions(CStringList(unit.options).get());
}

Error explainFailure(const SeCompile::Result<kit::CodeBundle> &failed, const TranslationUnit &unit,
                     std::string_view target, std::string_view macro) {
  Error error = failed.value.takeError();
  if (failed.wasOverwhelmed || error.getCode() != ErrorCode::CompileFailed)
    return error;
  const std::string predefined = fmt::format("#define __cplusplus 201703L\n#define __CUDACC__ 1\n"
                                             "#define __CUDA_ARCH__ 700\n#define {}\n",
                                             macro);
  const Error refusal =
      kit::checkForGpuConstructs(kit::preprocess(unit.text, unit.name, predefined).tokens, target);
  // Those on lines with no error are in host code, or in functions that no kernel reaches.
  const std::string log = error.getMessage();
  const std::vector<std::string> messages =
      splitAt(log.substr(0, log.find(compiler::otherErrorsNote)), "\n");
  std::string blamed;
  for (const std::string &line : splitAt(refusal.getMessage(), "\n")) {
    const std::string place = line.substr(0, line.rfind(": error:") + 1);
    if (std::ranges::any_of(messages, [&](const std::string &message) {
          return message.starts_with(place) && message.find(" warning: ") == std::string::npos;
        }))
      blamed += (blamed.empty() ? "" : "\n") + line;
  }
  return blamed.empty() ? error : make_error(ErrorCode::Unsupported, blamed);
}

} // namespace streamexecutor::detail
