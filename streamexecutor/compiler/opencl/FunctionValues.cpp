#include "compiler/opencl/FunctionValues.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>

namespace streamexecutor::compiler::opencl {
namespace {

/// The numbers are aligned as addresses are. A pointer to a member keeps a flag in the lowest bit.
constexpr std::uint64_t numberStep = 16;

using FunctionNumbers = MapVector<Function *, ConstantInt *>;

/// For each function that only tables of virtual functions point to, its offsets in them.
using VirtualSlots = DenseMap<const Function *, SmallVector<std::int64_t>>;

VirtualSlots findVirtualSlots(Module &module) {
  VirtualSlots slots;
  DenseSet<const User *> lists;
  for (const GlobalVariable &table : module.globals()) {
    if (!table.getName().starts_with("_ZTV") || !table.hasInitializer())
      continue;
    // Each base has a list, in which some numbers come before the functions.
    for (const Value *part : table.getInitializer()->operands()) {
      const auto *list = cast<Constant>(part);
      lists.insert(list);
      const Use *first = find_if(list->operands(), IsaPred<Function>);
      for (const Use &entry : make_range(first, list->op_end()))
        if (const auto *function = dyn_cast<Function>(entry))
          slots[function].push_back(8 * (&entry - first));
    }
  }
  for (const Function &function : module)
    if (!all_of(function.uses(), [&](const Use &use) {
          const auto *call = dyn_cast<CallInst>(use.getUser());
          return call ? call->isCallee(&use) : lists.contains(use.getUser());
        }))
      slots.erase(&function);
  return slots;
}

/// A choice of too many would make one virtual function that calls another look like recursion.
bool mayCall(const CallInst &call, const Function &function, const VirtualSlots &slots) {
  if (function.getFunctionType() != call.getFunctionType() ||
      function.getName().starts_with("__cxa_"))
    return false; // The second takes the place of a pure virtual function.
  const auto *load = dyn_cast<LoadInst>(call.getCalledOperand());
  if (!load || !slots.contains(&function))
    return true;
  std::int64_t offset = 0;
  const Value *table = GetPointerBaseWithConstantOffset(load->getPointerOperand(), offset,
                                                        call.getModule()->getDataLayout());
  return !isa<LoadInst, PHINode, SelectInst>(table) || is_contained(slots.at(&function), offset);
}

void dispatch(CallInst &call, const FunctionNumbers &numbers, const VirtualSlots &slots) {
  BasicBlock *before = call.getParent(), *after = before->splitBasicBlock(&call);
  before->getTerminator()->eraseFromParent();
  PHINode *result = call.use_empty() ? nullptr : Builder(&call).CreatePHI(call.getType(), 0);
  if (result)
    result->addIncoming(Constant::getNullValue(call.getType()), before);
  Builder ir(before);
  SwitchInst *choice =
      ir.CreateSwitch(ir.CreatePtrToInt(call.getCalledOperand(), ir.getInt64Ty()), after);
  for (const auto &[function, number] : numbers) {
    if (!mayCall(call, *function, slots))
      continue;
    ir.SetInsertPoint(addBlock(ir, "callee"));
    choice->addCase(number, ir.GetInsertBlock());
    auto *direct = cast<CallInst>(call.clone());
    direct->setCalledFunction(function);
    direct->insertInto(ir.GetInsertBlock(), ir.GetInsertPoint());
    ir.CreateBr(after);
    if (result)
      result->addIncoming(direct, ir.GetInsertBlock());
  }
  replace(&call, result);
}

} // namespace

void lowerFunctionValues(Module &module, kit::CodeBundle &bundle) {
  IntegerType *type = Type::getInt64Ty(module.getContext());
  const VirtualSlots slots = findVirtualSlots(module);
  FunctionNumbers numbers;
  for (Function &function : module)
    if (function.hasAddressTaken())
      numbers.insert({&function, ConstantInt::get(type, numberStep * (numbers.size() + 1))});
  for (kit::Symbol &symbol : bundle.functions) {
    GlobalVariable *holder = module.getNamedGlobal(symbol.symbol);
    symbol.value = numbers[cast<Function>(holder->getInitializer())]->getZExtValue();
    holder->eraseFromParent();
  }
  for (const auto &[function, number] : numbers)
    function->replaceUsesWithIf(
        ConstantExpr::getIntToPtr(number, function->getType()), [](const Use &use) {
          const auto *call = dyn_cast<CallInst>(use.getUser());
          return !call || !call->isCallee(&use) || !call->getCalledFunction();
        });
  for (Function &function : module)
    for (CallInst *call : collect<CallInst>(function))
      if (!call->getCalledFunction() && !call->isInlineAsm())
        dispatch(*call, numbers, slots);
}

} // namespace streamexecutor::compiler::opencl
