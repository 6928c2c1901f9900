#include "compiler/opencl/text/Operands.h"

#include <llvm/ADT/PostOrderIterator.h>

namespace streamexecutor::compiler::opencl {
namespace {

/// A longer chain of getelementptrs is cut by a variable, or the text would grow with its square.
constexpr unsigned maxStepsWrittenOut = 6;

std::string spellPointerCast(Space space, StringRef type, const std::string &pointer) {
  return fill("(($0 $1 *)$2)", {spellSpace(space).str(), type.str(), pointer});
}

} // namespace

Operands::Operands(Function &function, DenseMap<const Value *, std::string> names)
    : pointers(function), layout_(function.getParent()->getDataLayout()),
      qualifiers_(function, pointers), names_(std::move(names)) {
  DenseMap<const Value *, unsigned> steps;
  unsigned count = 0;
  for (const BasicBlock *block : ReversePostOrderTraversal<Function *>(&function))
    for (const Instruction &instruction : *block) {
      if (const auto *step = dyn_cast<GetElementPtrInst>(&instruction))
        if (const unsigned length = steps.lookup(step->getPointerOperand());
            length < maxStepsWrittenOut) {
          steps[step] = length + 1;
          continue;
        }
      if (!instruction.getType()->isVoidTy())
        names_.try_emplace(&instruction, "v" + std::to_string(count++));
    }
}

bool Operands::hasVariable(const Instruction &instruction) const {
  return names_.contains(&instruction) && !isa<AllocaInst>(instruction);
}

std::string Operands::getType(const Value *value) const {
  if (const auto *swap = dyn_cast<AtomicCmpXchgInst>(value)) // The variable has only the old value.
    return getType(swap->getCompareOperand());
  if (!value->getType()->isPointerTy())
    return spellType(value->getType());
  const Spaces spaces = pointers.getSpaces(value);
  return spaces.size() == 1 ? (spellSpace(spaces[0]) + " char *").str() : "ulong";
}

std::string Operands::get(const Value *value) const {
  if (value->getType()->isPointerTy() &&
      (!isa<Instruction>(value) || !hasVariable(*cast<Instruction>(value))))
    return spellAddress(decompose(value));
  const auto found = names_.find(value);
  return found != names_.end() ? found->second : spellConstant(*cast<Constant>(value));
}

std::string Operands::getUnsigned(const Value *value) const {
  return (value->getType()->getScalarSizeInBits() <= 16 ? "(uint)" : "") + get(value);
}

std::string Operands::getSigned(const Value *value) const {
  const unsigned bits = value->getType()->getScalarSizeInBits();
  if (bits > 64)
    return fill("se_wide_extend($0, $1)", {get(value), std::to_string(bits)});
  if (const auto *number = dyn_cast<ConstantInt>(value); number && !number->isMinValue(true))
    return fill(bits > 32 ? "($0l)" : "($0)", {std::to_string(number->getSExtValue())});
  const unsigned spare = (bits > 32 ? 64 : 32) - bits;
  return fill(bits == 8    ? "(int)(char)$1"
              : bits == 16 ? "(int)(short)$1"
              : spare == 0 ? "($0)$1"
                           : "(($0)((u$0)$1 << $2) >> $2)",
              {bits > 32 ? "long" : "int", get(value), std::to_string(spare)});
}

std::string Operands::getAs(const Value *value, const Value *target) const {
  if (!value->getType()->isPointerTy())
    return get(value);
  const Spaces spaces = pointers.getSpaces(target);
  return spaces.size() == 1 ? getPointer(value, spaces[0]) : getNumber(value);
}

std::string Operands::getNumber(const Value *pointer) const {
  const Spaces spaces = pointers.getSpaces(pointer);
  return spaces.size() == 1 ? fill("SE_TAG($0, $1)", {spellSpace(spaces[0]).str(), get(pointer)})
                            : get(pointer);
}

std::string Operands::getPointer(const Value *pointer, Space space) const {
  if (pointers.getSpaces(pointer).size() == 1)
    return get(pointer);
  return fill("SE_UNTAG($0, $1)", {spellSpace(space).str(), get(pointer)});
}

std::string Operands::getElement(const Instruction &access, Space space) const {
  const Value *pointer = getLoadStorePointerOperand(&access);
  Type *type = isa<LoadInst>(access) ? access.getType() : access.getOperand(0)->getType();
  const std::string element = qualifiers_.get(access, space).str() + "se_" + spellType(type);
  const std::uint64_t unit = layout_.getTypeAllocSize(type);
  const Address address = decompose(pointer);
  const std::string index = spellIndex(address, unit);
  if (isMixed(pointer) || index.empty() || !names_.contains(address.base))
    return "*" + spellPointerCast(space, element, getPointer(pointer, space));
  return fill("$0[$1]", {spellPointerCast(space, element, names_.at(address.base)), index});
}

std::string Operands::computeAddress(const GetElementPtrInst &step) const {
  return spellAddress(decompose(&step, true));
}

Operands::Address Operands::decompose(const Value *pointer, bool takesFirst) const {
  Address address{pointer, {}};
  while (const auto *step = dyn_cast<GetElementPtrInst>(address.base)) {
    if (!std::exchange(takesFirst, false) && hasVariable(*step))
      break;
    step->collectOffset(layout_, 64, address.terms, address.offset);
    address.base = step->getPointerOperand();
  }
  return address;
}

std::string Operands::spellAddress(const Address &address) const {
  const Spaces spaces = pointers.getSpaces(address.base);
  const auto named = names_.find(address.base);
  const std::string base = named == names_.end() ? "0ul" : named->second;
  if (spaces.size() != 1)
    return fill("($0 + ($1))", {base, spellIndex(address, 1)});
  if (address.terms.empty() && address.offset.isZero())
    return spellPointerCast(spaces[0], "char", base);
  // The widest element that fits, since that is likely to be the one that is accessed.
  for (unsigned unit = 8;; unit /= 2)
    if (const std::string index = spellIndex(address, unit); !index.empty()) {
      const std::string type = spellType(IntegerType::get(address.base->getContext(), 8 * unit));
      return spellPointerCast(
          spaces[0], "char", fill("($0 + ($1))", {spellPointerCast(spaces[0], type, base), index}));
    }
}

/// Empty if the address is not a whole number of units from its base.
std::string Operands::spellIndex(const Address &address, std::uint64_t unit) const {
  std::string index;
  const auto add = [&](const APInt &bytes, const std::string &term) {
    const std::int64_t count = bytes.getSExtValue() / static_cast<std::int64_t>(unit);
    const std::string number = std::to_string(count) + "l";
    index += (index.empty() ? "" : " + ") + (term.empty() ? number
                                             : count == 1 ? term
                                                          : term + " * " + number);
    return bytes.urem(unit) == 0;
  };
  bool isWhole = true;
  for (const auto &[term, scale] : address.terms)
    isWhole &= add(scale, (term->getType()->isIntegerTy(64) ? "" : "(long)") + getSigned(term));
  if (index.empty() || !address.offset.isZero())
    isWhole &= add(address.offset, "");
  return isWhole ? index : "";
}

} // namespace streamexecutor::compiler::opencl
