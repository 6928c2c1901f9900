#include "compiler/assembly/Registers.h"

#include "compiler/assembly/Syntax.h"

namespace streamexecutor::compiler::assembly {

void Registers::closeScope() {
  if (scopes_.size() == 1)
    throw Refusal{"a '}' has no '{' in this function"};
  scopes_.pop_back();
}

void Registers::declare(StringRef name, Type *type) {
  scopes_.back()[name] = addRegister(*function_, type);
}

AllocaInst *Registers::find(StringRef name) const {
  if (unsigned place = 0; name.starts_with('%') && !name.drop_front().getAsInteger(10, place))
    return place < operands_.size() ? operands_[place] : nullptr;
  for (const StringMap<AllocaInst *> &scope : reverse(scopes_))
    if (AllocaInst *found = scope.lookup(name))
      return found;
  return nullptr;
}

AllocaInst *addRegister(Function &function, Type *type) {
  AllocaInst *variable = addVariable(function, type);
  Builder(variable->getNextNode()).CreateStore(Constant::getNullValue(type), variable);
  return variable;
}

} // namespace streamexecutor::compiler::assembly
