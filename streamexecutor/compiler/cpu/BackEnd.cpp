#include "compiler/cpu/BackEnd.h"

#include "compiler/CpuAbi.h"
#include "compiler/Stages.h"
#include "compiler/Unit.h"
#include "compiler/cpu/Forms.h"
#include "compiler/cpu/Imports.h"
#include "compiler/cpu/Linker.h"
#include "compiler/cpu/Prepare.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Verifier.h>

namespace streamexecutor::compiler {
namespace {

constexpr StringRef cpuFlag = "se-cpu";

void explain(const Options &options, StringRef kernel, StringRef how, kit::CodeBundle &bundle) {
  const std::string line = ("kernel '" + kernel + "' " + how + "\n").str();
  bundle.extra += line;
  if (options.explain)
    outs() << line;
}

llvm::Error buildModule(const Options &options, Module &module, const Target &target,
                        kit::CodeBundle &bundle) {
  llvm::Expected<SmallVector<Function *>> kernels = prepareModule(options, module, target, bundle);
  if (!kernels)
    return kernels.takeError();
  addExportTable(module, *kernels);
  const std::string bitcode = writeBitcode(*cloneForSpecializing(module, *kernels));
  for (std::size_t i = 0; i < kernels->size(); ++i)
    explain(options, bundle.kernels[i].name, buildForms(options, *(*kernels)[i], target), bundle);
  bundle.extra += '\0' + bitcode;
  return llvm::Error::success();
}

llvm::Error buildOneShape(const Options &options, Module &module, const Target &target,
                          kit::CodeBundle &bundle) {
  for (Function &other : module)
    if (!is_contained(options.symbols, other.getName()) && !other.isDeclaration())
      other.deleteBody();
  for (const std::string &symbol : options.symbols) {
    Function *kernel = module.getFunction(symbol);
    if (!kernel || kernel->isDeclaration() || !module.getNamedGlobal(exportsSymbol))
      return makeError("the bitcode has no kernel with the symbol '" + symbol + "'");
    explain(options, options.name.empty() ? symbol : options.name,
            buildForms(options, *kernel, target), bundle);
  }
  module.getNamedGlobal(exportsSymbol)->eraseFromParent();
  return llvm::Error::success();
}

} // namespace

llvm::Error runCpuBackEnd(const Options &options, Module &module, kit::CodeBundle &bundle) {
  // Code for one shape is for the CPU that the rest of its module is for.
  if (options.action != Options::Action::Specialize)
    module.addModuleFlag(Module::Error, cpuFlag, MDString::get(module.getContext(), options.cpu));
  const auto *cpu = dyn_cast_or_null<MDString>(module.getModuleFlag(cpuFlag));
  if (!cpu)
    return makeError("the bitcode is not from a module that se-compile made");
  llvm::Expected<Target> target = Target::create(cpu->getString());
  if (!target)
    return target.takeError();
  const auto build = options.action == Options::Action::Specialize ? buildOneShape : buildModule;
  if (llvm::Error error = build(options, module, *target, bundle))
    return error;
  StripDebugInfo(module);
  runPasses(target->getMachine(), module, "globaldce");
  endStage(options, "final", module);
  if (verifyModule(module, &errs()))
    return makeError("se-compile made invalid code, which is a fault of its own");

  llvm::Expected<std::string> code =
      linkSharedObject(target->emitObject(module), options.isBuiltIn);
  if (!code)
    return code.takeError();
  bundle.format = cpuFormat;
  bundle.code = std::move(*code);
  return llvm::Error::success();
}

} // namespace streamexecutor::compiler
