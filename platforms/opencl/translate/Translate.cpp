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

} // namespace

Expected<std::string> translateCuda(const SeSource &source) {
  std::string name = source.name ? source.name : "<source>";
  std::ranges::replace_if(
      name, [](char c) { return c == '"' || c == '\\' || c == '\n'; }, '_');
  common::Preprocessed preprocessed =
      common::preprocess(std::string_view(source.text, source.textBytes), name,
                         std::string(macros) + common::getDefinitions(source.options));
  if (!preprocessed.error.empty())
    return make_error(ErrorCode::CompileFailed, preprocessed.error);

  std::string text(prologue);
  const std::set<std::string_view> options = toSet(source.options);
  if (options.contains("--fmad=false") || options.contains("-fmad=false"))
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
