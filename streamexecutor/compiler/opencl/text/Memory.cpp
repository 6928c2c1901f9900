#include "compiler/opencl/text/Memory.h"

namespace streamexecutor::compiler::opencl {
namespace {

std::string spellAtomic(const Instruction &access, Space space, const Operands &operands) {
  const Value *value = access.getOperand(1);
  const bool isLong = value->getType()->getScalarSizeInBits() == 64;
  const auto *update = dyn_cast<AtomicRMWInst>(&access);
  StringRef name = update ? AtomicRMWInst::getOperationName(update->getOperation()) : "cmpxchg";
  const bool isSigned = name == "min" || name == "max";
  name.consume_front("u");
  return fill(name == "fadd" ? "se_atomic_add_$1_$2(($1 $2 *)$3, $4)"
                             : "$0((volatile $1 $2 *)$3, $4)",
              {((isLong ? "atom_" : "atomic_") + name).str(), spellSpace(space).str(),
               isSigned ? "int" : spellType(value->getType()),
               operands.getPointer(access.getOperand(0), space),
               isSigned ? operands.getSigned(value)
               : update ? operands.get(value)
                        : operands.get(value) + ", " + operands.get(access.getOperand(2))});
}

/// Empty if no such access can be made in that space.
std::string spellAccessIn(const Instruction &access, Space space, const Operands &operands) {
  if (const auto *store = dyn_cast<StoreInst>(&access)) {
    const Value *value = store->getValueOperand();
    return space == Space::Constant
               ? ""
               : fill("$0 = $1;", {operands.getElement(access, space), operands.get(value)});
  }
  const bool isLoad = isa<LoadInst>(access);
  if (!isLoad && space != Space::Global && space != Space::Local)
    return "";
  return fill("$0 = $1;", {operands.get(&access), isLoad ? operands.getElement(access, space)
                                                         : spellAtomic(access, space, operands)});
}

} // namespace

std::string spellAccess(const Instruction &access, const Operands &operands) {
  if (const auto *fence = dyn_cast<FenceInst>(&access))
    return fence->getSyncScopeID() == SyncScope::SingleThread ? "se_fence_block();"
                                                              : "se_fence_device();";
  const Value *pointer = access.getOperand(isa<StoreInst>(access) ? 1 : 0);
  const Spaces spaces = operands.pointers.getSpaces(pointer);
  if (spaces.empty()) // The access is undefined.
    return ";";
  std::string text;
  for (const Space space : reverse(spaces))
    if (const std::string statement = spellAccessIn(access, space, operands); !statement.empty())
      text = text.empty() ? statement
                          : fill("if (SE_IS($0, $1)) $2\n  else $3",
                                 {spellSpace(space).str(), operands.get(pointer), statement, text});
  if (!text.empty() && isa<AtomicRMWInst, AtomicCmpXchgInst>(access) &&
      access.getOperand(1)->getType()->getScalarSizeInBits() == 64)
    return fill("#ifndef cl_khr_int64_base_atomics\n  #error $0\n  #endif\n  $1",
                {quote(describePlace(access) + ": this device has no 64-bit atomics"), text});
  return text;
}

} // namespace streamexecutor::compiler::opencl
