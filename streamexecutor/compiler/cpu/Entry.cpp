#include "compiler/cpu/Entry.h"

#include "compiler/cpu/Runtime.h"
#include "compiler/passes/Parameters.h"
#include "compiler/passes/Primitives.h"

#include <llvm/Transforms/Utils/Cloning.h>

namespace streamexecutor::compiler {
namespace {

void wrapInBlockLoop(Function &function) {
  PHINode *counter = wrapInLoop(function, [](Builder &ir) { return emit(ir, Index::Count); });
  Builder ir(function.getEntryBlock().getTerminator());
  Value *field = emitContextField(ir, offsetof(Context, blockIdx));
  Value *first = ir.CreateLoad(ir.getInt32Ty(), field);
  ir.SetInsertPoint(counter->getParent()->getTerminator());
  Value *index = ir.CreateNUWAdd(first, counter);
  ir.CreateStore(index, field);
  replaceAll(function, Index::Block, index);
}

Value *loadArgument(Builder &ir, const Argument &parameter) {
  Value *addresses = emitContextLoad(ir, ir.getPtrTy(), offsetof(Context, arguments));
  Value *address = ir.CreateLoad(
      ir.getPtrTy(), ir.CreateConstGEP1_32(ir.getPtrTy(), addresses, parameter.getArgNo()));
  if (isPassedByAddress(parameter))
    return address;
  if (parameter.getType()->isIntegerTy(1))
    return ir.CreateIsNotNull(ir.CreateLoad(ir.getInt8Ty(), address));
  return ir.CreateAlignedLoad(parameter.getType(), address, Align(1));
}

} // namespace

PHINode *wrapInLoop(Function &function, function_ref<Value *(Builder &)> count) {
  LLVMContext &context = function.getContext();
  BasicBlock *body = &function.getEntryBlock();
  BasicBlock *header = BasicBlock::Create(context, "loop", &function, body);
  BasicBlock *start = BasicBlock::Create(context, "start", &function, header);
  for (Instruction &instruction : make_early_inc_range(*body))
    if (auto *variable = dyn_cast<AllocaInst>(&instruction);
        variable && !variable->isArrayAllocation())
      variable->moveBefore(*start, start->end());
  Builder ir(start);
  Value *end = count(ir);
  ir.CreateBr(header);

  BasicBlock *latch = addBlock(ir, "next");
  for (ReturnInst *exit : collect<ReturnInst>(function)) {
    Builder(exit).CreateBr(latch);
    exit->eraseFromParent();
  }
  ir.SetInsertPoint(header);
  PHINode *counter = ir.CreatePHI(ir.getInt32Ty(), 2);
  ir.CreateBr(body);
  ir.SetInsertPoint(latch);
  Value *next = ir.CreateNUWAdd(counter, ir.getInt32(1));
  BasicBlock *done = addBlock(ir, "done");
  ir.CreateCondBr(ir.CreateICmpNE(next, end), header, done);
  counter->addIncoming(ir.getInt32(0), start);
  counter->addIncoming(next, latch);
  Builder(done).CreateRetVoid();
  return counter;
}

void wrapInThreadLoops(Function &function, std::optional<BlockShape> block) {
  Builder ir(&function.getEntryBlock().front());
  replaceAll(function, Index::Lane, ir.CreateAnd(emitThreadRank(ir), laneCount - 1));
  for (unsigned axis = 0; axis < 3; ++axis)
    replaceAll(function, Index::Thread + axis, wrapInLoop(function, [&](Builder &start) {
                 return emit(start, Index::BlockDim + axis);
               }));
  for (unsigned axis = 0; block && axis < 3; ++axis)
    if ((*block)[axis] != anySize)
      replaceAll(function, Index::BlockDim + axis, ir.getInt32((*block)[axis]));
}

Function *createEntry(Function &body, Layout layout, const Target &target) {
  if (layout != Layout::Thread)
    wrapInBlockLoop(body);
  Builder ir(body.getContext());
  constexpr unsigned pointerCount = 4;
  SmallVector<Type *> parameters(pointerCount, ir.getPtrTy());
  parameters.push_back(ir.getInt32Ty());
  Function *entry = Function::Create(FunctionType::get(ir.getVoidTy(), parameters, false),
                                     GlobalValue::ExternalLinkage, "", body.getParent());
  target.configure(*entry);
  entry->takeName(&body);
  Argument *count = entry->getArg(pointerCount);

  ir.SetInsertPoint(BasicBlock::Create(ir.getContext(), "entry", entry));
  ir.CreateStore(emit(ir, Pointer::Shared), emitContextField(ir, offsetof(Context, shared)));
  SmallVector<Value *> arguments;
  for (const Argument &parameter : body.args())
    arguments.push_back(loadArgument(ir, parameter));
  CallInst *call = ir.CreateCall(&body, arguments);
  ir.CreateRetVoid();
  InlineFunctionInfo inlined;
  InlineFunction(*call, inlined);
  body.eraseFromParent();

  if (layout == Layout::Thread)
    lowerForOneThread(*entry, count);
  lowerBlockIndices(*entry);
  replaceAll(*entry, Index::Count, count);
  for (unsigned i = 0; i < pointerCount; ++i) {
    replaceAll(*entry, static_cast<Pointer>(i), entry->getArg(i));
    // A thread's shared memory is changed by the calls for the other threads.
    if (layout != Layout::Thread)
      entry->addParamAttr(i, Attribute::NoAlias);
  }
  return entry;
}

} // namespace streamexecutor::compiler
