#include "compiler/opencl/Pointers.h"

#include "compiler/opencl/Variables.h"
#include "compiler/passes/AddressSpaces.h"
#include "compiler/passes/Parameters.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>

namespace streamexecutor::compiler::opencl {
namespace {

constexpr unsigned toBit(Space space) { return 1U << to_underlying(space); }

constexpr StringRef spacesMetadata = "se.spaces";

/// Zero if emitPointerInto did not make it.
unsigned getKnownBits(const Instruction &conversion) {
  const MDNode *known = conversion.getMetadata(spacesMetadata);
  return known ? mdconst::extract<ConstantInt>(known->getOperand(0))->getZExtValue() : 0;
}

bool passesPointerOn(const Value *user) {
  return isa<GEPOperator, PHINode, SelectInst, FreezeInst>(user);
}

Space getRootSpace(const Value *root) {
  if (const auto *variable = dyn_cast<GlobalVariable>(root))
    return variable->hasAttribute(sharedAttribute)     ? Space::Local
           : variable->hasAttribute(constantAttribute) ? Space::Constant
                                                       : Space::Global;
  const auto *parameter = dyn_cast<Argument>(root);
  const bool isStruct = parameter && isPassedByAddress(*parameter);
  // Null is global even beside a local pointer, since shared memory may start at zero.
  return isStruct || isa<AllocaInst>(root) ? Space::Private : Space::Global;
}

} // namespace

Pointers::Pointers(Function &function) {
  // A pointer that is made from an integer may be any that has become one.
  unsigned escaped = toBit(Space::Global);
  const ReversePostOrderTraversal<Function *> order(&function);
  for (bool grew = true; std::exchange(grew, false);)
    for (const BasicBlock *block : order)
      for (const Instruction &instruction : *block) {
        unsigned added = getKnownBits(instruction);
        if (added == 0 && isa<IntToPtrInst>(instruction))
          added = escaped;
        if (passesPointerOn(&instruction) || isa<PtrToIntInst>(instruction))
          for (const Value *operand : instruction.operands())
            added |= operand->getType()->isPointerTy() ? getBits(operand) : 0;
        if (added == 0)
          continue;
        unsigned &bits = isa<PtrToIntInst>(instruction) ? escaped : bits_[&instruction];
        grew |= (added & ~bits) != 0;
        bits |= added;
      }
}

unsigned Pointers::getBits(const Value *pointer) const {
  if (passesPointerOn(pointer) || isa<IntToPtrInst, UndefValue>(pointer))
    return bits_.lookup(pointer);
  return toBit(getRootSpace(pointer));
}

Spaces Pointers::getSpaces(const Value *pointer) const {
  Spaces spaces;
  for (const Space space : {Space::Constant, Space::Private, Space::Local, Space::Global})
    if (getBits(pointer) & toBit(space))
      spaces.push_back(space);
  return spaces;
}

Value *emitPointerInto(Builder &ir, Value *number, const Spaces &spaces) {
  unsigned bits = 0;
  for (const Space space : spaces)
    bits |= toBit(space);
  auto *pointer = cast<Instruction>(ir.CreateIntToPtr(number, ir.getPtrTy()));
  pointer->setMetadata(spacesMetadata,
                       MDNode::get(ir.getContext(), ConstantAsMetadata::get(ir.getInt32(bits))));
  return pointer;
}

bool isOnlyRead(const Value *pointer) {
  SetVector<const Value *> derived;
  derived.insert(pointer);
  for (std::size_t i = 0; i < derived.size(); ++i) // NOLINT(modernize-loop-convert)
    for (const User *user : derived[i]->users()) {
      const auto *load = dyn_cast<LoadInst>(user);
      const auto *copy = dyn_cast<MemTransferInst>(user);
      if (passesPointerOn(user))
        derived.insert(user);
      else if (load   ? !load->isSimple()
               : copy ? copy->getRawDest() == derived[i]
                      : !isa<ICmpInst>(user))
        return false;
    }
  return true;
}

} // namespace streamexecutor::compiler::opencl
