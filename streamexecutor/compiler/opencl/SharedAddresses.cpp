#include "compiler/opencl/SharedAddresses.h"

#include "compiler/opencl/Builtins.h"
#include "compiler/passes/AddressSpaces.h"
#include "compiler/passes/Primitives.h"

#include <llvm/Demangle/Demangle.h>

namespace streamexecutor::compiler::opencl {
namespace {

constexpr StringRef fromSharedName = "__se_from_shared";
constexpr StringRef sharedSizePattern = "se_shared_bytes";

/// Oclgrind numbers its buffers in the bits above the 48 that a real address has.
Value *emitSharedAddress(Builder &ir, Value *pointer) {
  Value *number = ir.CreatePtrToInt(pointer, ir.getInt64Ty());
  return ir.CreateTrunc(ir.CreateAdd(number, ir.CreateShl(ir.CreateLShr(number, 48), 20)),
                        ir.getInt32Ty());
}

} // namespace

void replaceSharedConversions(Module &module) {
  forEachDefinition(module, [&](Function &function) {
    if (!function.getName().contains("__cvta_"))
      return;
    const std::string signature = demangle(function.getName());
    const bool toShared = signature == "__cvta_generic_to_shared(void const*)";
    if (!toShared && signature != "void* __cvta_shared_to_generic<0>(unsigned long)")
      return;
    function.dropAllReferences();
    Builder ir(BasicBlock::Create(module.getContext(), "", &function));
    Value *given = function.getArg(0);
    if (toShared) {
      ir.CreateRet(ir.CreateZExt(emitSharedAddress(ir, given), function.getReturnType()));
      return;
    }
    ir.CreateRet(
        ir.CreateCall(module.getOrInsertFunction(fromSharedName, ir.getPtrTy(), ir.getInt32Ty()),
                      ir.CreateTrunc(given, ir.getInt32Ty())));
  });
}

void lowerSharedAddresses(Function &kernel, Refusals &refusals) {
  SmallVector<GlobalObject *> variables = findReferences(kernel);
  erase_if(variables, [](const GlobalObject *global) { return !isSharedVariable(global); });
  // The first takes any address that the others do not, and dynamic memory has no size to test.
  stable_sort(variables, [](const GlobalObject *a, const GlobalObject *b) {
    return a->isDeclaration() > b->isDeclaration();
  });
  for (CallInst *call : collect<CallInst>(kernel)) {
    if (call->getCalledOperand()->getName() != fromSharedName)
      continue;
    Builder ir(call);
    Value *pointer = nullptr;
    for (GlobalObject *variable : variables) {
      Value *offset = ir.CreateSub(call->getArgOperand(0), emitSharedAddress(ir, variable));
      Value *within = ir.CreatePtrAdd(variable, ir.CreateSExt(offset, ir.getInt64Ty()));
      Value *size = ir.getInt32(kernel.getDataLayout().getTypeAllocSize(variable->getValueType()));
      pointer = pointer ? ir.CreateSelect(ir.CreateICmpULT(offset, size), within, pointer) : within;
    }
    pointer ? replace(call, pointer)
            : refusals.remove(*call, "an address of shared memory, in a kernel that has none");
  }
}

void lowerSharedSize(Function &kernel) {
  for (CallInst *call : collect<CallInst>(kernel))
    if (Builder ir(call); isIndex(call, Index::SharedBytes))
      replace(call, emitBuiltin(ir, sharedSizePattern, call->getType(), {}));
}

bool readsSharedSize(Function &kernel) {
  return any_of(collect<CallInst>(kernel),
                [](const CallInst *call) { return getPattern(*call) == sharedSizePattern; });
}

} // namespace streamexecutor::compiler::opencl
