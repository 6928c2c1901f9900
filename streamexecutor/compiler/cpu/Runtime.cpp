#include "compiler/cpu/Runtime.h"

#include "compiler/cpu/WaitKinds.h"
#include "compiler/passes/Primitives.h"

namespace streamexecutor::compiler {
namespace {

FunctionType *addHiddenParameters(FunctionType *type) {
  SmallVector<Type *> parameters(type->params());
  parameters.append(
      {PointerType::get(type->getContext(), 0), Type::getInt32Ty(type->getContext())});
  return FunctionType::get(type->getReturnType(), parameters, false);
}

/// A pointer may also lead to a function of the C library, which ignores the extra arguments.
void addHiddenArguments(CallInst *call) {
  const Function *callee = call->getCalledFunction();
  if ((callee && callee->isDeclaration()) || call->getFunctionType()->isVarArg())
    return;
  Builder ir(call);
  SmallVector<Value *> arguments(call->args());
  arguments.append({emit(ir, Pointer::Context), emitThreadRank(ir)});
  CallInst *longer = ir.CreateCall(addHiddenParameters(call->getFunctionType()),
                                   call->getCalledOperand(), arguments);
  longer->setAttributes(call->getAttributes());
  longer->removeFnAttr(Attribute::Memory);
  replace(call, longer);
}

void addHiddenParameters(Function &old) {
  Function *longer = Function::Create(addHiddenParameters(old.getFunctionType()), old.getLinkage(),
                                      "", old.getParent());
  longer->copyAttributesFrom(&old);
  longer->removeFnAttr(Attribute::Memory);
  longer->copyMetadata(&old, 0);
  longer->takeName(&old);
  longer->splice(longer->begin(), &old);
  for (Argument &parameter : old.args())
    parameter.replaceAllUsesWith(longer->getArg(parameter.getArgNo()));
  old.replaceAllUsesWith(longer);
  old.eraseFromParent();
}

void lowerFail(CallInst *call) {
  Builder ir(call);
  SmallVector<Value *> arguments{emitThreadRank(ir)};
  arguments.append(call->arg_begin(), call->arg_end());
  const std::size_t callee =
      getPrimitive(call) == Primitive::Fail ? offsetof(Context, fail) : offsetof(Context, overrun);
  CallInst *report = emitRuntimeCall(ir, ir.getVoidTy(), callee, arguments);
  report->addFnAttr(Attribute::Cold);
  report->setMemoryEffects(call->getMemoryEffects());
  call->eraseFromParent();
}

/// Lanes that wait for the active ones are released in the order of their lines. So waiting at each
/// step, with lines in the order of the code, keeps them together, and a spinning lane goes last.
Value *lowerWait(Builder &ir, CallInst &call, Value *rank, unsigned &stepLine) {
  const Primitive primitive = getPrimitive(&call);
  Value *zero = ir.getInt32(0);
  Value *line = primitive == Primitive::Step    ? ir.getInt32(++stepLine)
                : primitive == Primitive::Yield ? ir.getInt32(UINT32_MAX - 1)
                                                : call.getArgOperand(0);
  Value *value = hasMask(primitive)                ? call.getArgOperand(2)
                 : primitive == Primitive::Barrier ? call.getArgOperand(1)
                                                   : zero;
  Value *result = emitRuntimeCall(ir, ir.getInt64Ty(), offsetof(Context, wait),
                                  {rank, ir.getInt32(getWaitKind(primitive)), line,
                                   hasMask(primitive) ? call.getArgOperand(1) : zero,
                                   primitive == Primitive::Shuffle ? call.getArgOperand(3) : zero,
                                   ir.CreateZExt(value, ir.getInt64Ty())});
  return ir.CreateTrunc(result, ir.getInt32Ty());
}

} // namespace

Value *emitContextField(Builder &ir, std::size_t offset) {
  return ir.CreateInBoundsPtrAdd(emit(ir, Pointer::Context), ir.getInt64(offset));
}

Value *emitContextLoad(Builder &ir, Type *type, std::size_t offset) {
  LoadInst *load = ir.CreateLoad(type, emitContextField(ir, offset));
  load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(ir.getContext(), {}));
  return load;
}

CallInst *emitRuntimeCall(Builder &ir, Type *result, std::size_t offset,
                          ArrayRef<Value *> arguments) {
  SmallVector<Value *> all{emit(ir, Pointer::Context)};
  all.append(arguments.begin(), arguments.end());
  const SmallVector<Type *> types(map_range(all, [](Value *value) { return value->getType(); }));
  return ir.CreateCall(FunctionType::get(result, types, false),
                       emitContextLoad(ir, ir.getPtrTy(), offset), all);
}

void passContext(Module &module, ArrayRef<Function *> kernels) {
  SmallVector<Function *> functions;
  for (Function &function : module) {
    for (CallInst *call : collect<CallInst>(function))
      if (Builder ir(call); isIndex(call, Index::SharedBytes))
        replace(call, emitContextLoad(ir, ir.getInt32Ty(), offsetof(Context, sharedBytes)));
    for (CallInst *call : collect<CallInst>(function))
      endsLaunch(getPrimitive(call)) ? lowerFail(call) : addHiddenArguments(call);
    if (!function.isDeclaration() && !is_contained(kernels, &function))
      functions.push_back(&function);
  }
  for (Function *function : functions)
    addHiddenParameters(*function);
}

void lowerForOneThread(Function &function, Value *rank) {
  unsigned stepLine = 1U << 30;
  for (CallInst *call : collect<CallInst>(function))
    if (Builder ir(call); involvesOtherThreads(getPrimitive(call)))
      replace(call, lowerWait(ir, *call, rank, stepLine));

  auto *last = dyn_cast<Instruction>(rank);
  Builder ir(last ? last->getNextNode() : &function.getEntryBlock().front());
  Value *width = emit(ir, Index::BlockDim), *height = emit(ir, Index::BlockDim + 1);
  Value *row = ir.CreateUDiv(rank, width);
  Value *indices[] = {ir.CreateURem(rank, width), ir.CreateURem(row, height),
                      ir.CreateUDiv(row, height), ir.CreateAnd(rank, laneCount - 1)};
  for (unsigned axis = 0; axis < 3; ++axis)
    replaceAll(function, Index::Thread + axis, indices[axis]);
  replaceAll(function, Index::Lane, indices[3]);
}

void lowerBlockIndices(Function &function) {
  static_assert(offsetof(Context, gridDim) == offsetof(Context, blockIdx) + 24);
  for (unsigned i = 0; i < 9; ++i) {
    Builder ir(&function.getEntryBlock().front());
    replaceAll(function, Index::Block + i,
               ir.CreateLoad(ir.getInt32Ty(), emitContextField(ir, offsetof(Context, blockIdx) +
                                                                       sizeof(std::uint32_t) * i)));
  }
}

} // namespace streamexecutor::compiler
