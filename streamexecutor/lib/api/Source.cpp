#include "code/SourceData.h"
#include "code/text/Files.h"
#include "support/Errors.h"
#include "support/Text.h"

#include <streamexecutor/Source.h>

#include <cmath>

namespace streamexecutor {
namespace {

using namespace detail;

SourceData &editSource(Source &source) {
  std::unique_ptr<SourceData> &data = Access::impl(source);
  if (!data)
    data = std::make_unique<SourceData>();
  return *data;
}

Source makeSource(std::string_view language, std::string_view name, std::string text) {
  Source source;
  SourceData &data = editSource(source);
  data.language = language;
  data.name = name.empty() ? "source" : name;
  data.text = std::make_shared<const std::string>(std::move(text));
  return source;
}

void addOnce(std::vector<std::string> &names, std::string_view name) {
  if (std::ranges::find(names, name) == names.end())
    names.emplace_back(name);
}

} // namespace

Source::Source() noexcept = default;
Source::Source(const Source &other)
    : impl_(other.impl_ ? std::make_unique<SourceData>(*other.impl_) : nullptr) {}
Source::Source(Source &&) noexcept = default;
Source &Source::operator=(const Source &other) { return *this = Source(other); }
Source &Source::operator=(Source &&) noexcept = default;
Source::~Source() = default;

Source Source::cuda(Text text, Text name) {
  return makeSource(cudaLanguage, name, std::string(text));
}

Source Source::openCL(Text text, Text name) {
  return makeSource(openCLLanguage, name, std::string(text));
}

Expected<Source> Source::fromFile(const std::filesystem::path &path) noexcept {
  return guard([&]() -> Expected<Source> {
    const std::string context = fmt::format("cannot read '{}'", path.native());
    Expected<std::string> bytes = readSourceFile(path);
    if (!bytes)
      return addContext(context, bytes.takeError());

    const std::string extension = toLower(path.extension().native());
    const bool isCuda = extension == ".cu" || extension == ".cuh";
    if (!isCuda && extension != ".cl" && extension != ".ocl")
      return invalid("cannot tell the language of '{}': its name must end with .cu or .cuh for "
                     "CUDA C++, or .cl or .ocl for OpenCL C",
                     path.native());
    Source source =
        makeSource(isCuda ? cudaLanguage : openCLLanguage, path.native(), std::move(*bytes));
    editSource(source).path = std::filesystem::absolute(path);
    return source;
  });
}

Source &Source::define(Text name, Text value) {
  editSource(*this).definitions.push_back({std::string(name), std::string(value)});
  return *this;
}

Source &Source::defineFloat(std::string_view name, double value, bool isSingle) {
  const std::string_view suffix = isSingle ? "f" : "";
  if (!std::isfinite(value)) {
    const std::string_view top = std::isnan(value) ? "0.0" : value < 0 ? "-1.0" : "1.0";
    return define(name, fmt::format("({0}{1} / 0.0{1})", top, suffix));
  }
  std::string digits =
      isSingle ? fmt::format("{}", static_cast<float>(value)) : fmt::format("{}", value);
  if (digits.find_first_of(".e") == digits.npos)
    digits += ".0";
  return define(name, digits.append(suffix));
}

Source &Source::addIncludeDirectory(const std::filesystem::path &directory) {
  addOnce(editSource(*this).includeDirectories, directory.empty() ? "." : directory.native());
  return *this;
}

Source &Source::addOption(Text platform, Text text) {
  editSource(*this).options.push_back({toLower(platform), std::string(text)});
  return *this;
}

Source &Source::exportKernel(Text name) {
  addOnce(editSource(*this).kernels, name);
  return *this;
}

Source &Source::keepOnlyExports() {
  editSource(*this).keepsOnlyExports = true;
  return *this;
}

Source &Source::exportGlobal(Text name) {
  addOnce(editSource(*this).globals, name);
  return *this;
}

Source &Source::addDeclaration(const TypeInfo &type) {
  editSource(*this).declarations.push_back(&type);
  return *this;
}

Source &Source::addFunction(std::string_view name, FunctionSignature signature) {
  std::vector<SourceData::Function> &functions = editSource(*this).functions;
  std::erase_if(functions, [&](const auto &function) { return function.name == name; });
  functions.push_back({std::string(name), signature});
  return *this;
}

} // namespace streamexecutor
