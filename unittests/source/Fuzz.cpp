// The fuzz target. FuzzTest.cpp runs it on seeded inputs. For libFuzzer, configure with clang++:
//
//     cmake --build build --target se-fuzz-source
//     mkdir corpus && build/bin/se-fuzz-source -max_total_time=180 corpus
//     unittests/portable/kernels
#include "Sources.h"

#include "common/KernelFinder.h"
#include "common/Probes.h"
#include "common/Symbols.h"
#include "common/Tokenizer.h"
#include "opencl/translate/Translate.h"

namespace streamexecutor::test {

std::string findBrokenPromise(const std::string &text) {
  std::string joined;
  for (const common::Token &token : common::tokenize(text)) {
    joined += token.text;
    if (token.text.empty() || token.end != joined.size())
      return "a token is empty or misplaced";
  }
  if (joined != text)
    return "the tokens do not add up to the text";

  for (const common::KernelDefinition &kernel : common::findKernels(text))
    if (kernel.name.empty() || kernel.end == 0 || kernel.end > text.size())
      return "a kernel has no name, or ends outside the text";

  const SeSource source = makeSource(text);
  const common::ProbedSource probed(source);
  if (!common::Product::unpack(probed.decode(text).pack()))
    return "a product cannot be unpacked";
  if (const auto product = common::Product::unpack(text); product && product->pack() != text)
    return "two texts unpack to one product";
  if (common::getSourceName(text).empty() != text.empty())
    return "a symbol has lost its name";

  const Error error = opencl::translateCuda(source).takeError();
  if (error && error.getMessage().find(": error: ") == std::string::npos)
    return "a refusal has no line: " + error.getMessage();
  return {};
}

} // namespace streamexecutor::test

extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size) {
  if (const std::string broken = streamexecutor::test::findBrokenPromise({data, size});
      !broken.empty())
    streamexecutor::dieIfError(streamexecutor::make_error(broken));
  return 0;
}
