/// \file
/// se-compile: reads the inputs, runs the stages that the action needs and writes the product.
#include "compiler/CpuAbi.h"
#include "compiler/Limits.h"
#include "compiler/OpenClAbi.h"
#include "compiler/Unit.h"
#include "compiler/bitcode/BackEnd.h"
#include "compiler/cpu/BackEnd.h"
#include "compiler/embed/Embed.h"
#include "compiler/frontend/FrontEnd.h"
#include "compiler/opencl/BackEnd.h"
#include "compiler/passes/Refusals.h"
#include "compiler/ptx/BackEnd.h"

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

namespace streamexecutor::compiler {
namespace {

using Action = Options::Action;

llvm::Expected<std::vector<std::string>> readInputs(const Options &options) {
  std::vector<std::string> contents;
  for (const std::string &path : options.inputs) {
    const auto buffer = llvm::MemoryBuffer::getFileOrSTDIN(path);
    if (!buffer)
      return llvm::createFileError(path, buffer.getError());
    llvm::StringRef rest = (*buffer)->getBuffer();
    if (options.action != Action::Link || path != "-") {
      contents.emplace_back(rest);
      continue;
    }
    for (std::size_t bytes = 0; !rest.empty(); rest = rest.substr(bytes)) {
      if (rest.consumeInteger(10, bytes) || !rest.consume_front("\n"))
        return makeError("on the standard input, each object follows a line with its size");
      contents.emplace_back(rest.take_front(bytes));
    }
  }
  return contents;
}

llvm::Error writeProduct(const Options &options, const kit::CodeBundle &bundle) {
  if (options.output.empty())
    return llvm::Error::success();
  std::error_code error;
  llvm::raw_fd_ostream file(options.output, error);
  if (!error) {
    file << bundle.pack();
    file.flush();
    error = file.error();
    file.clear_error();
  }
  return error ? llvm::createFileError(options.output, error) : llvm::Error::success();
}

llvm::Error run(const Options &options) {
  if (options.action == Action::Help) {
    llvm::outs() << getUsage();
    return llvm::Error::success();
  }
  if (options.action == Action::Precompile)
    return precompilePrelude(options);
  const std::string &name = options.name.empty() ? options.inputs[0] : options.name;
  llvm::Expected<std::vector<std::string>> inputs = readInputs(options);
  if (!inputs)
    return inputs.takeError();
  // Like the module, it is left to the end of the process, which is quicker than freeing it.
  llvm::LLVMContext &context = *new llvm::LLVMContext;
  context.setDiscardValueNames(options.printAfter.empty());

  const bool hasSource = options.action != Action::Link && options.action != Action::Specialize;
  if (!hasSource)
    enterPhase(Phase::BackEnd, options, name);
  llvm::Expected<Unit> unit = hasSource ? runFrontEnd(options, inputs->front(), context)
                              : options.action == Action::Link
                                  ? linkUnits(*inputs, context)
                                  : readBitcode(inputs->front(), context);
  if (!unit)
    return unit.takeError();
  if (options.action == Action::Describe || !options.measurements.empty()) {
    llvm::outs() << unit->description;
    return llvm::Error::success();
  }
  llvm::Module &module = *unit->module.release();
  if (options.action == Action::Object && options.target != Options::Target::Ptx) {
    unit->bundle.format = objectFormat;
    unit->bundle.code = writeBitcode(module);
    return writeProduct(options, unit->bundle);
  }
  enterPhase(Phase::BackEnd, options, name);
  // In the order of Options::Target.
  constexpr std::array backEnds{runCpuBackEnd, opencl::runBackEnd, runBitcodeBackEnd,
                                runPtxBackEnd};
  if (llvm::Error error =
          backEnds[static_cast<std::size_t>(options.target)](options, module, unit->bundle))
    return error;
  return writeProduct(options, unit->bundle);
}

} // namespace
} // namespace streamexecutor::compiler

int main(int count, char **arguments) {
  using namespace streamexecutor::compiler;
  const auto report = [](llvm::Error error, int status) {
    if (!error)
      return 0;
    if (error.isA<UnsupportedError>())
      status = unsupportedStatus;
    llvm::errs() << llvm::StringRef(llvm::toString(std::move(error))).rtrim() << '\n';
    return status;
  };
  const llvm::ArrayRef<const char *> words(arguments + 1, arguments + count);
  const int status = runGuarded([&] {
    if (llvm::is_contained(words, llvm::StringRef("--embed"))) {
      llvm::Expected<embed::Request> request = embed::parseRequest(words);
      return request ? report(embed::run(*request), 1) : report(request.takeError(), 2);
    }
    llvm::Expected<Options> options = parseOptions(words);
    return options ? report(run(*options), 1) : report(options.takeError(), 2);
  });
  llvm::outs().flush();
  std::_Exit(status);
}
