#include "compiler/cpu/Retarget.h"

#include "compiler/Options.h"
#include "compiler/passes/AddressSpaces.h"
#include "compiler/passes/Refusals.h"

#include <llvm/Target/TargetMachine.h>

namespace streamexecutor::compiler {
namespace {

/// As for cexpf. A GPU passes it in memory, and the C library would look in registers. A C++
/// function that is only declared is left for the linker to report.
bool passesStructToLibrary(const CallInst &call) {
  const Function *callee = call.getCalledFunction();
  return callee && callee->isDeclaration() && !callee->getName().starts_with("_Z") &&
         call.hasByValArgument();
}

/// Clang leaves products and quotients of complex floats to GCC's library. On x86-64 that returns
/// a struct of two floats in one register, and LLVM would expect two. For doubles they agree.
void widenComplexCalls(Module &module) {
  Type *real = Type::getDoubleTy(module.getContext());
  for (const auto &[narrow, wide] : {std::pair("__mulsc3", "__muldc3"), {"__divsc3", "__divdc3"}}) {
    Function *function = module.getFunction(narrow);
    if (!function || !function->isDeclaration())
      continue;
    for (User *user : make_early_inc_range(function->users())) {
      auto *call = cast<CallInst>(user);
      Builder ir(call);
      SmallVector<Value *> parts;
      for (Value *part : call->args())
        parts.push_back(ir.CreateFPExt(part, real));
      Value *exact = ir.CreateCall(
          module.getOrInsertFunction(wide, StructType::get(real, real), real, real, real, real),
          parts);
      Value *result = PoisonValue::get(call->getType());
      for (const unsigned i : {0, 1})
        result = ir.CreateInsertValue(
            result, ir.CreateFPTrunc(ir.CreateExtractValue(exact, i), ir.getFloatTy()), i);
      replace(call, result);
    }
  }
}

} // namespace

llvm::Error checkRunsOnCpu(Module &module) {
  std::string messages;
  for (Function &function : module)
    for (CallInst *call : collect<CallInst>(function))
      if (passesStructToLibrary(*call))
        messages += describePlace(*call) + ": error: cannot pass a struct to " +
                    call->getCalledOperand()->getName().str() + "\n";
  return messages.empty() ? llvm::Error::success() : makeError(messages);
}

llvm::Error checkForRefusedCalls(Module &module) {
  Refusals refusals("the host");
  for (Function &function : module)
    for (CallInst *call : collect<CallInst>(function))
      if (const StringRef what = getRefusal(call->getCalledFunction()); !what.empty())
        refusals.add(*call, what);
  return refusals.toError();
}

void retarget(Module &module, const Target &target) {
  module.setTargetTriple(target.getMachine().getTargetTriple().str());
  module.setDataLayout(target.getMachine().createDataLayout());
  removeAddressSpaces(module);
  widenComplexCalls(module);
  for (Function &function : module) {
    if (function.isIntrinsic())
      continue;
    function.setCallingConv(CallingConv::C);
    // The C library is another shared object, which matters when a function's address is taken.
    if (function.isDeclaration())
      function.setDSOLocal(false);
    function.removeFnAttr(Attribute::OptimizeNone);
    target.configure(function);
  }
}

} // namespace streamexecutor::compiler
