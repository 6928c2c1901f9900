#include "compiler/ptx/BackEnd.h"

#include "compiler/Stages.h"
#include "compiler/passes/Pipeline.h"
#include "compiler/ptx/Assembly.h"
#include "compiler/ptx/Libclc.h"
#include "compiler/ptx/OwnLibrary.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/IPO/Internalize.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace streamexecutor::compiler {
namespace {

/// Gives kernels and variables names that the driver can look up, and hides the rest.
void exportSymbols(const Options &options, Module &module, kit::CodeBundle &bundle) {
  StringSet<> exported;
  for (auto *symbols : {&bundle.kernels, &bundle.globals})
    for (kit::Symbol &symbol : *symbols) {
      GlobalVariable *holder = module.getNamedGlobal(symbol.symbol);
      if (!holder) { // The kernel already has that name.
        exported.insert(symbol.symbol);
        continue;
      }
      auto *object = cast<GlobalObject>(holder->getInitializer()->stripPointerCasts());
      holder->eraseFromParent();
      // Two objects may each have a static one of the same name.
      if (object->hasLocalLinkage())
        object->setName(symbol.symbol + "_" + object->getName().take_while([](char c) {
          return c == '_' || isAlnum(c);
        }));
      const bool isTemplates = object->isWeakForLinker();
      object->setLinkage(isTemplates ? GlobalValue::WeakODRLinkage : GlobalValue::ExternalLinkage);
      exported.insert(symbol.symbol = object->getName());
    }
  for (const kit::Symbol &function : bundle.functions)
    exported.insert(function.symbol);
  removeFromUsedLists(module, [](Constant *) { return true; });
  for (GlobalObject &object : module.global_objects())
    object.setComdat(nullptr);
  if (options.action != Options::Action::Object)
    internalizeModule(module,
                      [&](const GlobalValue &value) { return exported.contains(value.getName()); });
}

llvm::Error linkMathLibrary(const Options &options, Module &module) {
  const bool isToolkits = usesToolkitsLibrary(options);
  if (!isToolkits && !callsLibclc(module))
    return llvm::Error::success();
  const std::string file = isToolkits ? options.libdevice : findDataFile("libclc.bc");
  SMDiagnostic problem;
  std::unique_ptr<Module> library = getLazyIRFileModule(file, problem, module.getContext());
  if (!library)
    return makeError("error: math functions in PTX need '" + file + "'" +
                     (isToolkits ? ""
                                 : "; build se-compile with libclc-19 installed, or set "
                                   "CUDA_HOME to a CUDA toolkit"));
  library->setTargetTriple(module.getTargetTriple());
  library->setDataLayout(module.getDataLayout());
  const auto hide = [](Module &linked, const StringSet<> &added) {
    internalizeModule(linked,
                      [&](const GlobalValue &value) { return !added.contains(value.getName()); });
  };
  return Linker::linkModules(module, std::move(library), Linker::LinkOnlyNeeded, hide)
             ? makeError("cannot link '" + file + "'")
             : llvm::Error::success();
}

llvm::Error checkForUndefined(const Module &module) {
  std::string errors;
  for (const GlobalObject &object : module.global_objects()) {
    const StringRef name = object.getName();
    const bool isDrivers = name.starts_with("llvm.") || object.getAddressSpace() == 3 ||
                           is_contained({"vprintf", "malloc", "free", "__assertfail"}, name);
    if (object.isDeclaration() && !object.use_empty() && !isDrivers)
      errors += "error: '" + demangle(name) + "' is used, but not defined\n";
  }
  return errors.empty() ? llvm::Error::success() : makeError(errors);
}

/// Every driver for CUDA 12 takes 8.0, in which a kernel's parameters may have 4 KiB.
StringRef choosePtxVersion(const kit::CodeBundle &bundle) {
  for (const kit::Symbol &kernel : bundle.kernels) {
    std::uint64_t bytes = 0;
    for (const plugin::Parameter &parameter : kernel.parameters)
      bytes += parameter.kind == SE_ARGUMENT_VALUE ? alignTo(parameter.typeBytes, 16) : 16;
    if (bytes > 4096)
      return "+ptx81";
  }
  return "+ptx80";
}

std::string listExclusiveSymbols(const Module &module) {
  std::string names;
  for (const GlobalObject &object : module.global_objects())
    if (object.hasExternalLinkage() && !object.isDeclaration())
      names += object.getName().str() + '\n';
  return names;
}

} // namespace

llvm::Error runPtxBackEnd(const Options &options, Module &module, kit::CodeBundle &bundle) {
  if (!usesToolkitsLibrary(options) && StringRef(options.architecture).compare_numeric("sm_70") < 0)
    return makeError("error: PTX for " + options.architecture + " needs the CUDA toolkit");
  if (!usesToolkitsLibrary(options))
    if (llvm::Error error = lowerOwnLibrary(module, bundle))
      return error;
  const char *const settings[] = {
      "se-compile", options.fastMath ? "-nvptx-prec-divf32=0" : "-nvptx-prec-divf32=2",
      options.fastMath ? "-nvptx-prec-sqrtf32=0" : "-nvptx-prec-sqrtf32=1"};
  cl::ParseCommandLineOptions(std::size(settings), settings);
  LLVMInitializeNVPTXAsmPrinter();
  const std::unique_ptr<TargetMachine> machine =
      createGpuMachine(options.architecture, choosePtxVersion(bundle));
  StripDebugInfo(module);
  exportSymbols(options, module, bundle);
  runPasses(*machine, module, "globaldce");
  forEachDefinition(module, copyOverwrittenInputs);
  if (llvm::Error error = linkMathLibrary(options, module))
    return error;
  runPasses(*machine, module, "default<O3>");
  if (options.action == Options::Action::Object)
    bundle.extra = listExclusiveSymbols(module);
  else if (llvm::Error error = checkForUndefined(module))
    return error;

  SmallString<0> text;
  raw_svector_ostream stream(text);
  legacy::PassManager passes;
  machine->addPassesToEmitFile(passes, stream, nullptr, CodeGenFileType::AssemblyFile);
  passes.run(module);
  bundle.format = "ptx";
  bundle.code = text.str();
  endStage(options, "final", bundle.code);
  return llvm::Error::success();
}

} // namespace streamexecutor::compiler
