#include "compiler/opencl/BackEnd.h"

#include "compiler/OpenClAbi.h"
#include "compiler/Stages.h"
#include "compiler/ValidText.h"
#include "compiler/opencl/blocks/WholeBlock.h"
#include "compiler/opencl/legalize/Legalize.h"
#include "compiler/opencl/text/Body.h"
#include "compiler/opencl/text/Helpers.h"
#include "compiler/opencl/text/ProgramWriter.h"
#include "compiler/opencl/waits/Waits.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace streamexecutor::compiler::opencl {
namespace {

/// Profilers show it, so it keeps what it can of the source's.
std::string nameKernel(StringRef sourceName, std::size_t place) {
  std::string name = sourceName.take_front(40).str();
  std::ranges::replace_if(
      name, [](char c) { return !isAlnum(c); }, '_');
  return "k" + std::to_string(place) + "_" + name;
}

std::string writeManifest(json::Array kernels, const Program &program) {
  json::Array variables, failures;
  std::string values;
  for (const Variable &variable : program.variables.allocations) {
    const StringRef given = StringRef(variable.bytes).rtrim('\0');
    variables.push_back(json::Object{
        {"bytes", variable.bytes.size()}, {"start", values.size()}, {"given", given.size()}});
    values += given;
  }
  for (const FailureSite &site : program.failures)
    failures.push_back(
        json::Object{{"place", toValidText(site.place)}, {"what", toValidText(site.what)}});
  const json::Value all = json::Object{{"kernels", std::move(kernels)},
                                       {"variables", std::move(variables)},
                                       {"failures", std::move(failures)}};
  return formatv("{0}", all).str() + '\0' + values;
}

class ProgramFinisher {
public:
  ProgramFinisher(const Options &options, TargetMachine &machine, Program &program)
      : options_(options), machine_(machine), program_(program), writer_(program) {}

  void addFunctions(Module &module) {
    SmallVector<Function *> functions;
    forEachDefinition(module, [&](Function &function) {
      if (is_contained(program_.kernels, &function))
        return;
      finish(function);
      functions.push_back(&function);
      functionsPrivateBytes_ += countPrivateBytes(function);
    });
    writer_.addFunctions(functions);
  }

  /// Gives the kernel's entry in the manifest.
  json::Object addKernel(Function &kernel, const kit::Symbol &symbol) {
    const WaitPlan plan = lowerWaits(machine_, kernel, symbol.value, program_.failures);
    if (options_.explain)
      outs() << "kernel '" << symbol.name << "' " << plan.explanation << '\n';
    endStage(options_, "barriers", kernel);
    KernelForms forms{&kernel, plan.forNvidia, nullptr, nullptr,
                      plan.isStateMachine ? Risk::Tangles : findRisk(kernel)};
    // Sub-groups on a CPU are the vectors that such a kernel must do without.
    if (plan.forSubGroups && std::max(forms.risk, findRisk(*plan.forSubGroups)) != Risk::Tangles)
      forms.forSubGroups = plan.forSubGroups;
    if (forms.risk != Risk::None) {
      ValueToValueMapTy copies;
      forms.wholeBlock = CloneFunction(&kernel, copies);
      makeWholeBlock(machine_, *forms.wholeBlock);
      endStage(options_, "entry", *forms.wholeBlock);
    }
    std::uint64_t privateBytes = 0;
    for (Function *form : forms.getAll()) {
      finish(*form, form != forms.wholeBlock);
      privateBytes = std::max(privateBytes, countPrivateBytes(*form));
    }
    const HiddenParameters hidden = writer_.addKernel(symbol, forms);
    return json::Object{{"variables", hidden.variables},
                        {"mayFail", hidden.mayFail},
                        {"dynamicShared", hidden.hasDynamicShared},
                        {"readsSharedSize", hidden.readsSharedSize},
                        {"maxThreads", plan.maxThreads},
                        {"privateBytes", privateBytes + functionsPrivateBytes_}};
  }

  const std::string &getText() const { return writer_.getText(); }

private:
  void finish(Function &function, bool joinsAccesses = true) {
    if (verifyFunction(function, &errs()))
      report_fatal_error("se-compile made invalid code, which is a fault of its own");
    finishForWriting(machine_, function, joinsAccesses);
  }

  const Options &options_;
  TargetMachine &machine_;
  Program &program_;
  ProgramWriter writer_;
  std::uint64_t functionsPrivateBytes_ = 0;
};

} // namespace

llvm::Error runBackEnd(const Options &options, Module &module, kit::CodeBundle &bundle) {
  const std::unique_ptr<TargetMachine> machine = createGpuMachine();
  llvm::Expected<Program> program = prepareProgram(options, *machine, module, bundle);
  if (!program)
    return program.takeError();
  ProgramFinisher finisher(options, *machine, *program);
  finisher.addFunctions(module);
  json::Array kernels;
  for (const auto &[place, kernel, symbol] : enumerate(program->kernels, bundle.kernels)) {
    symbol.symbol = nameKernel(symbol.name, place);
    kernels.push_back(finisher.addKernel(*kernel, symbol));
  }
  if (llvm::Error error = program->refusals.toError())
    return error;

  bundle.format = openClFormat;
  bundle.code = selectHelpers(finisher.getText(), options.hasDoubles) + finisher.getText();
  bundle.extra = writeManifest(std::move(kernels), *program);
  endStage(options, "final", bundle.code);
  return llvm::Error::success();
}

} // namespace streamexecutor::compiler::opencl
