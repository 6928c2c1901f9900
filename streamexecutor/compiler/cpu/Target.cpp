#include "compiler/cpu/Target.h"

#include "compiler/Options.h"

#include <llvm/IR/LegacyPassManager.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>

namespace streamexecutor::compiler {

llvm::Expected<Target> Target::create(StringRef cpu) {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  const std::string triple = sys::getProcessTriple();
  std::string problem;
  const llvm::Target *architecture = TargetRegistry::lookupTarget(triple, problem);
  if (!architecture)
    return makeError(problem);

  SubtargetFeatures features;
  if (cpu == "native") {
    cpu = sys::getHostCPUName();
    for (const auto &feature : sys::getHostCPUFeatures())
      features.AddFeature(feature.first(), feature.second);
  } else if (!std::unique_ptr<MCSubtargetInfo>(architecture->createMCSubtargetInfo(triple, "", ""))
                  ->isCPUStringValid(cpu)) {
    return makeError("LLVM knows no CPU called '" + cpu + "'");
  }
  // LLVM 19 gives wrong results with these for some comparisons of halves. F16C is enough.
  if (Triple(triple).isX86())
    features.AddFeature("avx512fp16", false);
  Target target;
  TargetOptions options;
  options.AllowFPOpFusion = FPOpFusion::Strict;
  target.machine_.reset(
      architecture->createTargetMachine(triple, cpu, features.getString(), options, Reloc::PIC_));
  const MCSubtargetInfo &subtarget = *target.machine_->getMCSubtargetInfo();
  for (const SubtargetFeatureKV &feature : subtarget.getAllProcessorFeatures())
    if (subtarget.getFeatureBits()[feature.Value])
      target.features_.insert(feature.Key);
  return target;
}

void Target::configure(Function &function) const {
  function.addFnAttr("target-cpu", machine_->getTargetCPU());
  function.addFnAttr("target-features", machine_->getTargetFeatureString());
  for (const char *name : {"prefer-vector-width", "min-legal-vector-width"})
    function.addFnAttr(name, std::to_string(8 * getVectorBytes()));
  // A large frame must not step over the guard below a fiber's stack.
  function.addFnAttr("probe-stack", "inline-asm");
  function.removeFnAttr("frame-pointer");
  function.setDoesNotThrow();
}

std::string Target::emitObject(Module &module) const {
  SmallString<0> bytes;
  raw_svector_ostream stream(bytes);
  legacy::PassManager passes;
  machine_->addPassesToEmitFile(passes, stream, nullptr, CodeGenFileType::ObjectFile);
  passes.run(module);
  return std::string(bytes);
}

} // namespace streamexecutor::compiler
