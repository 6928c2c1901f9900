#include "compiler/assembly/Operation.h"

#include "compiler/assembly/Families.h"

#include <llvm/ADT/StringExtras.h>

namespace streamexecutor::compiler::assembly {
namespace {

Value *getCarryVariable(Builder &ir) {
  Module &module = *ir.GetInsertBlock()->getModule();
  return module.getOrInsertGlobal(carryName, ir.getInt32Ty(), [&] {
    return new GlobalVariable(module, ir.getInt32Ty(), false, GlobalValue::InternalLinkage,
                              ir.getInt32(0), carryName);
  });
}

} // namespace

Operation::Operation(Builder &builder, Library &functions, const Registers &registers,
                     const Statement &statement, std::optional<unsigned> half)
    : ir(builder), library(functions), name(statement.name), registers_(registers),
      statement_(statement), half_(half),
      modifiers_(statement.modifiers.begin(), statement.modifiers.end()) {}

bool Operation::take(StringRef modifier) {
  auto *found = find(modifiers_, modifier);
  if (found == modifiers_.end())
    return false;
  modifiers_.erase(found);
  return true;
}

StringRef Operation::takeAnyOf(ArrayRef<StringRef> modifiers) {
  const auto *found = find_if(modifiers, [&](StringRef modifier) { return take(modifier); });
  return found == modifiers.end() ? "" : *found;
}

StringRef Operation::takeOneOf(ArrayRef<StringRef> modifiers) {
  const StringRef found = takeAnyOf(modifiers);
  if (found.empty())
    throw Refusal{"it needs ." + join(modifiers, " or .")};
  return found;
}

void Operation::ignore(StringRef prefix) {
  erase_if(modifiers_, [&](StringRef modifier) { return modifier.starts_with(prefix); });
}

DataType Operation::takeType() {
  for (const StringRef modifier : modifiers_)
    if (const std::optional<DataType> type = DataType::find(modifier)) {
      take(modifier);
      return half_ ? type->withBits(type->bits) : *type;
    }
  throw Refusal{"it lacks a type that is known"};
}

DataType Operation::takeIntegerType() {
  const DataType type = takeType();
  if (type.isFloat() || type.isPair || type.bits < 8 || type.bits > 64)
    throw Refusal{"its type is not an integer's"};
  return type;
}

bool Operation::hasFloats() const {
  return any_of(modifiers_, [](StringRef modifier) {
    const std::optional<DataType> type = DataType::find(modifier);
    return type && type->isFloat();
  });
}

const Operand &Operation::getOperand(unsigned place) {
  if (!hasOperand(place))
    throw Refusal{"it has too few operands"};
  operandsUsed_ = std::max(operandsUsed_, place + 1);
  return statement_.operands[place];
}

StringRef Operation::takeField(unsigned place) {
  return takenFields_.emplace_back(&getOperand(place))->field;
}

// An immediate is frozen, so that the builder cannot fold what LLVM leaves undefined and
// defineGpuArithmetic is yet to define, such as a shift by the whole width.
Value *Operation::readWhole(const Operand &operand) {
  if (operand.kind == Operand::Kind::Integer)
    return ir.CreateFreeze(ir.getInt64(operand.bits));
  if (operand.kind != Operand::Kind::Name)
    throw Refusal{"an operand is not a register or an integer"};
  AllocaInst *variable = registers_.find(operand.name);
  if (!variable)
    return readSpecialRegister(*this, operand);
  if (!operand.field.empty() && !is_contained(takenFields_, &operand))
    throw Refusal{"'" + operand.name + "' has no part '" + operand.field + "'"};
  Value *value = ir.CreateLoad(variable->getAllocatedType(), variable);
  if (operand.isInverted && !value->getType()->isIntegerTy(1))
    throw Refusal{"'" + operand.name + "' is not a predicate"};
  return operand.isInverted ? ir.CreateNot(value) : value;
}

Value *Operation::readImmediate(const Operand &operand, DataType type) {
  Type *wanted = type.toIr(ir.getContext());
  if (operand.kind == Operand::Kind::Integer)
    return type.kind == DataType::Kind::Real ? ir.CreateSIToFP(ir.getInt64(operand.bits), wanted)
           : type.kind == DataType::Kind::Predicate
               ? ir.getInt1(operand.bits != 0)
               : reinterpret(ir, ir.getInt64(operand.bits), wanted);
  if (type.bits != 32 && type.bits != 64)
    throw Refusal{"a float constant needs a type of 32 or 64 bits"};
  // As ptxas has it, the bits of a float are not converted to a double's.
  Value *value = ir.getInt64(operand.bits);
  if (operand.kind == Operand::Kind::Double && type.bits == 32)
    value = ir.CreateFPTrunc(ir.CreateBitCast(value, ir.getDoubleTy()), ir.getFloatTy());
  return reinterpret(ir, value, wanted);
}

Value *Operation::read(const Operand &operand, DataType type) {
  const bool isImmediate = is_contained(
      {Operand::Kind::Integer, Operand::Kind::Float, Operand::Kind::Double}, operand.kind);
  const bool isPart = half_ && type.bits == 16;
  Value *value = isImmediate ? ir.CreateFreeze(readImmediate(operand, isPart ? u32 : type))
                             : readWhole(operand);
  if (isPart)
    value = ir.CreateLShr(reinterpret(ir, value, ir.getInt32Ty()), 16 * *half_);
  return reinterpret(ir, value, type.toIr(ir.getContext()));
}

void Operation::store(Value *value, Value *variable) {
  if (guard_)
    value = ir.CreateSelect(guard_, value, ir.CreateLoad(value->getType(), variable));
  ir.CreateStore(value, variable);
}

void Operation::write(const Operand &operand, Value *value, bool isSigned) {
  if (operand.name == "_")
    return;
  AllocaInst *variable = registers_.find(operand.name);
  if (!variable)
    throw Refusal{operand.name.empty()
                      ? "its result does not go to a register"
                      : "this function declares no register '" + operand.name + "'"};
  if (operand.isInverted || !operand.field.empty())
    throw Refusal{"its result does not go to a whole register"};
  if (half_ && !value->getType()->isIntegerTy(1)) {
    const unsigned shift = 16 * *half_;
    Value *part = ir.CreateZExt(reinterpret(ir, value, ir.getInt16Ty()), ir.getInt32Ty());
    value = ir.CreateOr(ir.CreateAnd(read(operand, u32), 0xffff0000U >> shift),
                        ir.CreateShl(part, shift));
  }
  store(reinterpret(ir, value, variable->getAllocatedType(), isSigned), variable);
}

void Operation::writePair(Value *first, Value *second) {
  const Operand &result = getOperand(0);
  if (result.kind != Operand::Kind::Pair)
    return write(first);
  if (half_) // Each half of a comparison has one of the two.
    return write(result.parts[*half_], first);
  write(result.parts[0], first);
  write(result.parts[1], second);
}

Value *Operation::readCarry() {
  return ir.CreateIsNotNull(ir.CreateLoad(ir.getInt32Ty(), getCarryVariable(ir)));
}

void Operation::writeCarry(Value *carry) {
  store(ir.CreateZExt(carry, ir.getInt32Ty()), getCarryVariable(ir));
}

void Operation::checkNothingIsLeft() const {
  if (!modifiers_.empty())
    throw Refusal{"." + modifiers_.front().str() + " is not supported"};
  if (hasOperand(operandsUsed_))
    throw Refusal{"it has too many operands"};
}

Value *Operation::getLine() const {
  const DebugLoc place = ir.getCurrentDebugLocation();
  return ir.getInt32(place ? place.getLine() : 0);
}

} // namespace streamexecutor::compiler::assembly
