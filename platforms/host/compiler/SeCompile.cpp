#include "host/compiler/SeCompile.h"

#include "common/FileStamp.h"
#include "compiler/CpuAbi.h"
#include "host/compiler/Options.h"
#include "host/compiler/Process.h"

#include <fmt/format.h>

#include <dlfcn.h>

#include <sstream>

namespace streamexecutor::host {
namespace {

namespace fs = std::filesystem;

/// Found when the plugin is loaded, since its path may be relative to a folder that is left later.
const fs::path &pluginPath = *[] {
  Dl_info plugin{};
  dladdr(reinterpret_cast<const void *>(&getPluginPath), &plugin);
  std::error_code ignored;
  return new fs::path(fs::weakly_canonical(plugin.dli_fname ? plugin.dli_fname : "", ignored));
}();

std::vector<std::string> describeSource(const SeSource &source) {
  std::vector<std::string> arguments = translateForSeCompile(source.options);
  arguments.push_back(
      fmt::format("--name={}", source.name && *source.name ? source.name : "<source>"));
  return arguments;
}

} // namespace

const fs::path &getPluginPath() { return pluginPath; }

SeCompile::SeCompile(fs::path path) : path_(std::move(path)), environment_(copyEnvironment()) {}

Expected<SeCompile> SeCompile::find() {
  if (const std::string_view chosen = getVariable("SE_COMPILER"); !chosen.empty()) {
    if (isProgram(chosen))
      return SeCompile(fs::absolute(chosen));
    return make_error(
        ErrorCode::InvalidArgument,
        fmt::format("SE_COMPILER is '{}', which is not a program; it takes the path of se-compile",
                    chosen));
  }
  const auto in = [](const char *folder) {
    return (pluginPath.parent_path() / folder / "se-compile").lexically_normal();
  };
  // The second is for a build folder.
  for (const char *folder : {SE_INSTALLED_PROGRAMS, "../../bin"})
    if (isProgram(in(folder)))
      return SeCompile(in(folder));
  return make_error(
      ErrorCode::Unavailable,
      fmt::format("there is no se-compile at '{}'; build the library with libclang-19-dev, "
                  "libclang-cpp19-dev, llvm-19-dev, liblld-19-dev and libsleef-dev installed, "
                  "or set SE_COMPILER",
                  in(SE_INSTALLED_PROGRAMS).native()));
}

std::string SeCompile::getIdentity() const { return common::describeFile(path_); }

SeCompile::Result<std::string> SeCompile::run(std::vector<std::string> arguments,
                                              std::string_view input) const {
  arguments.insert(arguments.begin(), {path_, "-o", "-", "-"});
  Expected<Outcome> outcome = runProgram(arguments, environment_, input);
  if (!outcome)
    return {outcome.takeError()};
  if (outcome->status == 0 && !outcome->output.empty())
    return {std::move(outcome->output)};
  if (outcome->log.empty())
    outcome->log = fmt::format("'{}' ended with status {} and made nothing; is it se-compile?",
                               path_.native(), outcome->status);
  return {make_error(ErrorCode::CompileFailed, outcome->log),
          outcome->status == compiler::overwhelmedStatus};
}

SeCompile::Result<common::CodeBundle> SeCompile::build(std::vector<std::string> arguments,
                                                       std::string_view input) const {
  const Result<std::string> product = run(std::move(arguments), input);
  if (!product.value)
    return {product.value.takeError(), product.wasOverwhelmed};
  Expected<common::CodeBundle> bundle = common::CodeBundle::unpack(*product.value);
  if (!bundle ||
      (bundle->format != compiler::cpuFormat && bundle->format != compiler::objectFormat))
    return {make_error(
        ErrorCode::CompileFailed,
        fmt::format("'{}' is not the se-compile of this version of the library", path_.native()))};
  return {std::move(bundle)};
}

SeCompile::Result<common::CodeBundle> SeCompile::compile(const SeSource &source) const {
  std::vector<std::string> arguments = describeSource(source);
  const std::pair<const char *, const char *const *> lists[] = {
      {"kernel", source.kernels}, {"function", source.functions}, {"global", source.globals}};
  for (const auto &[option, names] : lists)
    for (const char *const *name = names; name && *name; ++name)
      arguments.push_back(fmt::format("--{}={}", option, *name));
  if (source.flags & SE_COMPILE_OBJECT)
    arguments.emplace_back("--object");
  return build(std::move(arguments), {source.text, source.textBytes});
}

SeCompile::Result<std::vector<plugin::FieldLayout>>
SeCompile::measure(const SeSource &source, std::span<const plugin::FieldQuery> queries) const {
  std::vector<std::string> arguments = describeSource(source);
  for (const plugin::FieldQuery &query : queries)
    arguments.push_back(fmt::format("--measure={}.{}", query.type, query.field));
  const Result<std::string> answers = run(std::move(arguments), {source.text, source.textBytes});
  if (!answers.value)
    return {answers.value.takeError(), answers.wasOverwhelmed};
  std::vector<plugin::FieldLayout> layouts(queries.size());
  std::istringstream numbers(*answers.value);
  numbers.imbue(std::locale::classic());
  for (auto &[offset, bytes] : layouts)
    if (!(numbers >> offset >> bytes))
      return {make_error(fmt::format("'{}' measured too few fields", path_.native()))};
  return {std::move(layouts)};
}

SeCompile::Result<common::CodeBundle>
SeCompile::link(std::span<const common::CodeBundle> objects) const {
  std::string input;
  for (const common::CodeBundle &object : objects) {
    const std::string bytes = object.pack();
    input += fmt::format("{}\n{}", bytes.size(), bytes);
  }
  return build({"--link", "--name=<linked objects>"}, input);
}

Expected<std::string> SeCompile::specialize(std::string_view bitcode,
                                            std::vector<std::string> options) const {
  return run(std::move(options), bitcode).value;
}

} // namespace streamexecutor::host
