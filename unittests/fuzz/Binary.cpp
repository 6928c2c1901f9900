#include "Support.h"
#include "Targets.h"
#include <streamexecutor/kit/detail/Probes.h>
#include <streamexecutor/kit/detail/Symbols.h>

#ifdef SE_FUZZ_CUDA
#include "cuda/compiler/Binary.h"
#include "cuda/compiler/Ptx.h"
#endif
#ifdef SE_FUZZ_OPENCL
#include "FakeDriver.h"
#include "opencl/compiler/Probes.h"
#include "opencl/compiler/Types.h"
#endif

namespace streamexecutor::fuzz {
namespace {

void checkProbeAnswers(std::string_view code) {
  static const kit::ProbedSource probed(
      makeSource("__global__ void a(int *) {}\n__global__ void b(float, char) {}\n"));
  const kit::CodeBundle product = probed.decode(code);
  require(product.kernels.size() <= 2 && product.functions.empty(), "only probes are answered");
  if (const auto layouts = kit::decodeMeasurements(code, 2))
    require(layouts->size() == 2, "each query has a layout");
}

#ifdef SE_FUZZ_CUDA
void checkCudaImage(std::string_view bytes) {
  if (const Error error = cuda::validateBinary(bytes))
    require(error.getCode() == ErrorCode::InvalidArgument, "a bad binary is a bad argument");
  else
    require(cuda::looksBinary(bytes), "a binary is not taken for text");

  if (const auto symbols = cuda::readSymbols(bytes)) {
    for (const auto &[name, symbol] : *symbols) {
      require(name.data() >= bytes.data() && name.data() + name.size() < bytes.end(),
              "a symbol's name lies in the cubin");
      require(kit::getSourceName(name).empty() == name.empty(), "a symbol keeps a name");
    }
  }

  for (const auto &[name, parameters] : cuda::outlinePtx(bytes).kernels)
    require(!parameters || std::ranges::count(*parameters, 0u, &plugin::Parameter::typeBytes) == 0,
            "a PTX parameter that is understood has a size");
}
#endif

#ifdef SE_FUZZ_OPENCL
void checkDriverReplies(std::string_view input) {
  using namespace opencl;
  const std::string text = "// A prelude.\n#line 7 \"k.cl\"\n/*\n*/ __kernel void k() {}\n";
  const Context context;
  DriverReplies replies;
  replies.buildLog = takePart(input);
  setDriverReplies(replies);
  const Error error = Program::compile(context, text, "", Program::Kind::Object).takeError();
  require(!error == replies.buildLog.empty(), "a failed build is an error");

  replies = {};
  replies.kernelNames = takePart(input);
  while (!input.empty())
    replies.parameterTypes.emplace_back(takePart(input));
  setDriverReplies(replies);
  const Expected<Program> program = Program::compile(context, text, "", Program::Kind::Executable);
  require(std::ranges::count(program->getKernelNames(), "") == 0, "no kernel's name is empty");
  Types types({});
  consumeError(types.learn(std::vector<std::string>{"A", "B"}, *program));
  const auto arguments = program->getArguments("k");
  for (const ArgumentInfo &argument : *arguments)
    require((types.describe(toDeclaredType(argument)).kind == SE_ARGUMENT_MEMORY) ==
                (argument.typeName.find('*') != std::string::npos),
            "a pointer is memory");
}
#endif

} // namespace

void checkBinary(std::string_view input) {
  checkProbeAnswers(input);
#ifdef SE_FUZZ_CUDA
  checkCudaImage(input);
#endif
#ifdef SE_FUZZ_OPENCL
  // A binary would be thousands of parameters, and teach nothing.
  if (input.find('\0') == std::string_view::npos)
    checkDriverReplies(input);
#endif
}

} // namespace streamexecutor::fuzz
