/// \file
/// The parts of LLVM that every pass uses, and small helpers on them.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace streamexecutor::compiler {

using namespace llvm;
using Builder = IRBuilder<>;

/// A list, so that the function can change while it is gone through.
template <typename Kind = Instruction> SmallVector<Kind *> collect(Function &function) {
  SmallVector<Kind *> found;
  for (Instruction &instruction : instructions(function))
    if (auto *match = dyn_cast<Kind>(&instruction))
      found.push_back(match);
  return found;
}

inline void forEachDefinition(Module &module, function_ref<void(Function &)> visit) {
  for (Function &function : module)
    if (!function.isDeclaration())
      visit(function);
}

/// `value` may be null if the instruction has no uses.
inline void replace(Instruction *instruction, Value *value) {
  if (!instruction->use_empty())
    instruction->replaceAllUsesWith(value);
  instruction->eraseFromParent();
}

inline bool isAllOnes(const Value *value) {
  const auto *constant = dyn_cast<Constant>(value);
  return constant && constant->isAllOnesValue();
}

inline bool isZero(const Value *value) {
  const auto *constant = dyn_cast<Constant>(value);
  return constant && constant->isNullValue();
}

/// An empty block at the end of the builder's function.
inline BasicBlock *addBlock(Builder &ir, const Twine &name) {
  return BasicBlock::Create(ir.getContext(), name, ir.GetInsertBlock()->getParent());
}

inline AllocaInst *addVariable(Function &function, Type *type, const Twine &name = "") {
  BasicBlock &entry = function.getEntryBlock();
  return Builder(&entry, entry.begin()).CreateAlloca(type, nullptr, name);
}

/// "file:line" in the user's source, through whatever was inlined from the device library or the
/// toolkit's headers.
std::string describePlace(const Instruction &instruction);

/// What the device library says that only a GPU can run, if this is such a function. Else empty.
inline StringRef getRefusal(const Function *callee) {
  return callee ? callee->getFnAttribute("dontcall-error").getValueAsString() : "";
}

/// The functions and variables that `function` names, directly or within a constant.
SmallVector<GlobalObject *> findReferences(Function &function);

/// Replaces `global` in `function` by what `make` emits at its start. Constants that contain it
/// become instructions.
void replaceIn(Function &function, GlobalObject &global, function_ref<Value *(Builder &)> make);

} // namespace streamexecutor::compiler
