#include "compile/Files.h"
#include "compile/Languages.h"
#include "support/Errors.h"
#include "support/Text.h"

#include <streamexecutor/Source.h>

#include <algorithm>
#include <cmath>

namespace streamexecutor {
namespace {

using namespace detail;

SourceData makeData(std::string_view language, std::string_view name, std::string text) {
  SourceData data;
  data.language = language;
  data.name = name.empty() ? "source" : name;
  data.text = std::make_shared<const std::string>(std::move(text));
  return data;
}

void addOnce(std::vector<std::string> &names, std::string_view name) {
  if (std::ranges::find(names, name) == names.end())
    names.emplace_back(name);
}

} // namespace

Source Source::cuda(Text text, Text name) {
  return Source(makeData(cudaLanguage, name, std::string(text)));
}

Source Source::openCL(Text text, Text name) {
  return Source(makeData(openCLLanguage, name, std::string(text)));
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
    SourceData data =
        makeData(isCuda ? cudaLanguage : openCLLanguage, path.native(), std::move(*bytes));
    data.path = std::filesystem::absolute(path);
    return Source(std::move(data));
  });
}

Source &Source::define(Text name, Text value) {
  impl_.definitions.push_back({std::string(name), std::string(value)});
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
  addOnce(impl_.includeDirectories, directory.empty() ? "." : directory.native());
  return *this;
}

Source &Source::addOption(Text platform, Text text) {
  impl_.options.push_back({toLower(platform), std::string(text)});
  return *this;
}

Source &Source::exportKernel(Text name) {
  addOnce(impl_.kernels, name);
  return *this;
}

Source &Source::exportGlobal(Text name) {
  addOnce(impl_.globals, name);
  return *this;
}

Source &Source::addFunction(std::string_view name, FunctionSignature signature) {
  std::erase_if(impl_.functions, [&](const auto &function) { return function.name == name; });
  impl_.functions.push_back({std::string(name), signature});
  return *this;
}

} // namespace streamexecutor
