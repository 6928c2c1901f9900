#include "Support.h"
#include "Targets.h"
#include <streamexecutor/kit/detail/KernelFinder.h>
#include <streamexecutor/kit/detail/Preprocessor.h>
#include <streamexecutor/kit/detail/Probes.h>
#include <streamexecutor/kit/detail/Tokenizer.h>

#ifdef SE_FUZZ_HOST
#include "host/compiler/Dialect.h"
#endif
#ifdef SE_FUZZ_OPENCL
#include "FakeDriver.h"
#include "opencl/compiler/Functions.h"
#include "opencl/compiler/Unit.h"
#endif

namespace streamexecutor::fuzz {
namespace {

[[maybe_unused]] void requireLine(const Error &error) {
  require(!error || error.getMessage().find(": error: ") != std::string::npos,
          "a refusal has a line: " + error.getMessage());
}

[[maybe_unused]] void requireSameLines(std::string_view text, std::string_view rewritten) {
  require(std::ranges::count(text, '\n') == std::ranges::count(rewritten, '\n'),
          "rewriting keeps the lines' numbers");
}

void checkTokens(std::string_view text) {
  std::string joined;
  for (const kit::Token &token : kit::tokenize(text)) {
    joined += token.text;
    require(!token.text.empty() && token.end == joined.size(), "a token knows its place");
  }
  require(joined == text, "the tokens add up to the text");
}

void checkProbes(const SeSource &source, std::string_view text) {
  for (const kit::KernelDefinition &kernel : kit::findKernels(text))
    require(!kernel.name.empty() && kernel.end != 0 && kernel.end <= text.size(),
            "a kernel has a name, and ends in the text");
  require(kit::ProbedSource(source).getText().size() > text.size(), "probes only add text");
}

#ifdef SE_FUZZ_OPENCL
void checkOpenCLUnit(SeSource source, std::string_view text) {
  requireSameLines(text, opencl::regroupFunctionMacros(text));
  setDriverReplies({"OpenCL 1.2 cl_khr_fp64", {}, "k", {"float*", "char[6][3]*"}});
  const opencl::Context context;
  source.language = opencl::openclLanguage.data();
  Expected<opencl::Unit> unit = opencl::Unit::read(context, source);
  if (!unit)
    return requireLine(unit.takeError());
  const Error error =
      text.size() % 2 == 0 ? unit->compileObject().takeError() : unit->compileModule().takeError();
  require(!error || !error.getMessage().empty(), "a refusal gives a reason");
}
#endif

} // namespace

void checkSource(std::string_view input) {
  const std::string_view text = takePart(input);
  const Lines options(takePart(input));
  const Lines functions(input);
  SeSource source = makeSource(text);
  source.options = options.get();
  source.functions = functions.get();

  checkTokens(text);
  checkProbes(source, text);
#ifdef SE_FUZZ_HOST
  requireLine(host::checkSupported(kit::preprocess(text).tokens));
  requireSameLines(text, host::rewriteForHost(text));
#endif
#ifdef SE_FUZZ_OPENCL
  checkOpenCLUnit(source, text);
#endif
}

} // namespace streamexecutor::fuzz
