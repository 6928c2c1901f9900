#include "compiler/passes/Pipeline.h"

#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

namespace streamexecutor::compiler {
namespace {

template <typename Code> void runOn(TargetMachine &machine, Code &code, StringRef passes) {
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager cycles;
  ModuleAnalysisManager modules;
  PipelineTuningOptions tuning;
  tuning.SLPVectorization = true;
  PassBuilder builder(&machine, tuning);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(cycles);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, cycles, modules);
  PassManager<Code> manager;
  if (llvm::Error error = builder.parsePassPipeline(manager, passes))
    report_fatal_error(std::move(error));
  if constexpr (std::is_same_v<Code, Module>)
    manager.run(code, modules);
  else
    manager.run(code, functions);
}

} // namespace

std::unique_ptr<TargetMachine> createGpuMachine(StringRef architecture, StringRef features) {
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  constexpr StringRef triple = "nvptx64-nvidia-cuda";
  std::string problem;
  return std::unique_ptr<TargetMachine>(
      TargetRegistry::lookupTarget(triple, problem)
          ->createTargetMachine(triple, architecture, features, {}, {}));
}

void runPasses(TargetMachine &machine, Module &module, StringRef passes) {
  runOn(machine, module, passes);
}

void runPasses(TargetMachine &machine, Function &function, StringRef passes) {
  runOn(machine, function, passes);
}

void optimizeThread(TargetMachine &machine, Function &function) {
  runPasses(machine, function,
            "sroa,early-cse<memssa>,simplifycfg,instcombine<no-verify-fixpoint>,"
            "loop-mssa(loop-rotate,licm<allowspeculation>),simplifycfg,"
            "loop-unroll<O3;no-partial;no-runtime;no-peeling;no-upperbound>,"
            "instcombine<no-verify-fixpoint>,sroa,gvn<no-pre>,correlated-propagation,"
            "instcombine<no-verify-fixpoint>,loop-mssa(licm<allowspeculation>),dse,adce,"
            "simplifycfg");
}

} // namespace streamexecutor::compiler
