#include "compiler/passes/Primitives.h"

#include <llvm/IR/MDBuilder.h>

namespace streamexecutor::compiler {
namespace {

/// In the order of Primitive.
constexpr StringRef primitiveNames[] = {"",
                                        "__se_index",
                                        "__se_pointer",
                                        "__se_fail",
                                        "__se_overrun",
                                        "__se_barrier",
                                        "__se_shuffle",
                                        "__se_ballot",
                                        "__se_match",
                                        "__se_active",
                                        "__se_step",
                                        "__se_yield",
                                        "__se_suspend",
                                        "__se_fork",
                                        "__se_votes"};

Primitive findPrimitive(const Function *function) {
  if (!function || !function->getName().starts_with("__se_"))
    return Primitive::None;
  const auto *found = llvm::find(primitiveNames, function->getName());
  return static_cast<Primitive>(found == std::end(primitiveNames) ? 0 : found - primitiveNames);
}

void describe(Function &function, Primitive primitive) {
  function.setAttributes({});
  function.setDoesNotThrow();
  if (primitive == Primitive::Index || primitive == Primitive::Pointer) {
    function.setDoesNotAccessMemory();
    function.setWillReturn();
    function.addFnAttr(Attribute::Speculatable);
  } else if (endsLaunch(primitive)) {
    function.setMemoryEffects(MemoryEffects::readOnly() | MemoryEffects::inaccessibleMemOnly());
    function.addFnAttr(Attribute::Cold);
  } else {
    // LLVM must not copy one into both arms of a branch, nor merge those of two arms.
    function.setConvergent();
    function.addFnAttr(Attribute::NoMerge);
    function.addFnAttr(waitsAttribute);
  }
}

void replaceCalls(Function &function, function_ref<bool(const Value *)> matches, Value *value) {
  for (CallInst *call : collect<CallInst>(function))
    if (matches(call) && call != value)
      replace(call, value);
}

} // namespace

Primitive getPrimitive(const Value *call) {
  const auto *found = dyn_cast<CallInst>(call);
  return found ? findPrimitive(found->getCalledFunction()) : Primitive::None;
}

unsigned getSelector(const Value *call) {
  const auto *constant = dyn_cast<ConstantInt>(cast<CallInst>(call)->getArgOperand(0));
  return constant ? static_cast<unsigned>(constant->getZExtValue()) : 0;
}

bool isIndex(const Value *value, Index index) {
  return getPrimitive(value) == Primitive::Index && getSelector(value) == to_underlying(index);
}

bool isPointer(const Value *value, Pointer pointer) {
  return getPrimitive(value) == Primitive::Pointer && getSelector(value) == to_underlying(pointer);
}

CallInst *emit(Builder &ir, Primitive primitive, ArrayRef<Value *> arguments) {
  Module &module = *ir.GetInsertBlock()->getModule();
  const StringRef name = primitiveNames[to_underlying(primitive)];
  Function *function = module.getFunction(name);
  if (!function) {
    const bool givesNumber = primitive == Primitive::Index || primitive == Primitive::Votes ||
                             (primitive >= Primitive::Barrier && primitive <= Primitive::Active);
    Type *result = primitive == Primitive::Pointer ? ir.getPtrTy()
                   : primitive == Primitive::Fork  ? ir.getInt1Ty()
                   : givesNumber                   ? ir.getInt32Ty()
                                                   : ir.getVoidTy();
    const SmallVector<Type *> parameters(
        map_range(arguments, [](const Value *argument) { return argument->getType(); }));
    function = Function::Create(FunctionType::get(result, parameters, false),
                                GlobalValue::ExternalLinkage, name, module);
    describe(*function, primitive);
  }
  return ir.CreateCall(function, arguments);
}

CallInst *emit(Builder &ir, Index index) {
  CallInst *call = emit(ir, Primitive::Index, ir.getInt32(to_underlying(index)));
  const auto limit = [&](unsigned lowest, unsigned end) {
    call->setMetadata(LLVMContext::MD_range,
                      MDBuilder(ir.getContext()).createRange(APInt(32, lowest), APInt(32, end)));
  };
  if (index < Index::Block || index == Index::Warp)
    limit(0, 1024);
  else if (index >= Index::BlockDim && index < Index::GridDim)
    limit(1, 1025);
  else if (index == Index::Lane)
    limit(0, 32);
  return call;
}

CallInst *emit(Builder &ir, Pointer pointer) {
  return emit(ir, Primitive::Pointer, ir.getInt32(to_underlying(pointer)));
}

void describePrimitives(Module &module) {
  for (Function &function : module) {
    const Primitive primitive = findPrimitive(&function);
    if (primitive == Primitive::None)
      continue;
    describe(function, primitive);
    for (User *user : make_early_inc_range(function.users())) {
      auto *call = cast<CallInst>(user);
      call->setAttributes({});
      if (Builder ir(call); primitive == Primitive::Index)
        call->copyMetadata(*emit(ir, static_cast<Index>(getSelector(call))));
    }
  }
}

void replaceAll(Function &function, Index index, Value *value) {
  replaceCalls(
      function, [&](const Value *call) { return isIndex(call, index); }, value);
}

void replaceAll(Function &function, Pointer pointer, Value *value) {
  replaceCalls(
      function, [&](const Value *call) { return isPointer(call, pointer); }, value);
}

Value *emitThreadRank(Builder &ir) {
  Value *rank = emit(ir, Index::Thread + 2);
  for (const unsigned axis : {1, 0}) {
    rank = ir.CreateMul(rank, emit(ir, Index::BlockDim + axis));
    rank = ir.CreateAdd(rank, emit(ir, Index::Thread + axis));
  }
  return rank;
}

bool mayWait(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call && call->hasFnAttr(waitsAttribute);
}

} // namespace streamexecutor::compiler
