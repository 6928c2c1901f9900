#include "opencl/translate/Translate.h"

#include "opencl/translate/Parser.h"
#include "opencl/translate/Words.h"

namespace streamexecutor::opencl {
namespace {

constexpr std::string_view macros =
#include "Macros.cuh.inc"
#include "MathMacros.cuh.inc"
    ;

constexpr std::string_view prologue =
#include "Prologue.cl.inc"
    ;

std::set<std::string_view> toSet(const char *const *list) {
  std::set<std::string_view> items;
  for (; list && *list; ++list)
    items.insert(*list);
  return items;
}

/// What nvcc's --use_fast_math does to the math library.
constexpr std::string_view fastMathMacros =
#include "FastMath.cuh.inc"
    ;

/// Whether nvcc's option `name` is given, with one dash or two. If there is a `value`, it must
/// follow an '=' or be the next option.
bool hasOption(const char *const *options, std::string_view name, std::string_view value = {}) {
  for (; options && *options; ++options) {
    std::string_view option = *options;
    option.remove_prefix(std::min(option.find_first_not_of('-'), option.size()));
    if (option == name ? value.empty() || (options[1] && options[1] == value)
                       : option == std::string(name).append("=").append(value))
      return true;
  }
  return false;
}

} // namespace

Expected<std::string> translateCuda(const SeSource &source) {
  std::string name = source.name ? source.name : "<source>";
  std::ranges::replace_if(
      name, [](char c) { return c == '"' || c == '\\' || c == '\n'; }, '_');
  std::string definitions(macros);
  if (hasOption(source.options, "use_fast_math"))
    definitions += fastMathMacros;
  common::Preprocessed preprocessed =
      common::preprocess(std::string_view(source.text, source.textBytes), name,
                         definitions + common::getDefinitions(source.options));
  if (!preprocessed.error.empty())
    return make_error(ErrorCode::CompileFailed, preprocessed.error);

  std::string text(prologue);
  if (hasOption(source.options, "fmad", "false"))
    text += "#pragma OPENCL FP_CONTRACT OFF\n";
  try {
    const std::vector<common::Token> tokens = translate::simplifyWords(preprocessed);
    const bool isObject = (source.flags & SE_COMPILE_OBJECT) != 0;
    return text + translate::Parser(tokens, toSet(source.functions), isObject).run();
  } catch (const translate::Refusal &refusal) {
    return refusal.error;
  }
}

std::string getTranslatorIdentity() { return SE_TRANSLATOR_IDENTITY; }

} // namespace streamexecutor::opencl
