#include "compiler/assembly/Assembly.h"

#include "compiler/assembly/Builtins.h"
#include "compiler/assembly/Operation.h"
#include "compiler/assembly/Translation.h"
#include "compiler/passes/Inlining.h"

#include <llvm/ADT/SetVector.h>

namespace streamexecutor::compiler {
namespace {

/// Makes it a call to a function such as the device library refuses.
void markRefused(CallInst &call, const assembly::Refusal &refusal) {
  std::string what =
      refusal.instruction.empty() ? "this inline PTX" : "the PTX '" + refusal.instruction + "'";
  if (!refusal.reason.empty())
    what += ": " + refusal.reason;
  Function *refused = Function::Create(call.getFunctionType(), GlobalValue::ExternalLinkage,
                                       "__se_refused", call.getModule());
  refused->addFnAttr("dontcall-error", what);
  call.setAttributes({});
  call.setCalledFunction(refused);
}

/// Has every function inlined from which one of these can be reached.
void inlineUsers(ArrayRef<Value *> values) {
  SetVector<Value *> reaching(values.begin(), values.end());
  reaching.remove(nullptr);
  for (std::size_t i = 0; i < reaching.size(); ++i) // NOLINT(modernize-loop-convert)
    for (User *user : reaching[i]->users())
      if (auto *instruction = dyn_cast<Instruction>(user)) {
        instruction->getFunction()->addFnAttr(mustInlineAttribute);
        reaching.insert(instruction->getFunction());
      }
}

void lowerExit(CallInst &exit, bool isKernel) {
  if (!isKernel)
    return markRefused(exit, {"its function is recursive or called through a pointer", "exit"});
  BasicBlock *block = exit.getParent();
  block->splitBasicBlock(&exit);
  block->getTerminator()->eraseFromParent();
  Builder ir(block);
  // This keeps the stores before it from being merged with those after a barrier.
  ir.CreateIntrinsic(Intrinsic::sideeffect, {}, {});
  ir.CreateRetVoid();
  exit.eraseFromParent();
}

} // namespace

llvm::Error lowerAssembly(const Options &options, Module &module) {
  assembly::Library library;
  forEachDefinition(module, [&](Function &function) {
    assembly::spellBuiltinsAsAssembly(function);
    assembly::Registers registers(function);
    for (CallInst *call : collect<CallInst>(function)) {
      try {
        if (call->isInlineAsm())
          assembly::translate(*call, registers, library);
      } catch (const assembly::Refusal &refusal) {
        markRefused(*call, refusal);
      }
    }
  });
  inlineUsers({module.getNamedGlobal(assembly::carryName), module.getFunction(assembly::exitName)});
  return library.link(options, module);
}

void finishAssembly(Function &function, bool isKernel) {
  // As on a GPU, the flag does not last across a call that is left.
  if (GlobalVariable *carry = function.getParent()->getNamedGlobal(assembly::carryName))
    replaceIn(function, *carry,
              [&](Builder &) { return assembly::addRegister(function, carry->getValueType()); });
  for (CallInst *call : collect<CallInst>(function))
    if (call->getCalledOperand()->getName() == assembly::exitName)
      lowerExit(*call, isKernel);
}

} // namespace streamexecutor::compiler
