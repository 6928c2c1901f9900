/// \file
/// One instruction, as the function that lowers it sees it. That function takes each modifier that
/// it understands. If any modifier or operand is left over, the instruction is refused, so none is
/// ever ignored by mistake.
#pragma once

#include "compiler/assembly/DataType.h"
#include "compiler/assembly/Library.h"
#include "compiler/assembly/Registers.h"
#include "compiler/assembly/Syntax.h"

namespace streamexecutor::compiler::assembly {

class Operation {
public:
  /// With `half`, an instruction on pairs seems to be one on that half of each: 0 for the low.
  Operation(Builder &builder, Library &functions, const Registers &registers,
            const Statement &statement, std::optional<unsigned> half = {});

  Builder &ir;
  Library &library;
  const StringRef name;

  /// Whether it had that modifier.
  bool take(StringRef modifier);
  /// Empty if it had none of them.
  StringRef takeAnyOf(ArrayRef<StringRef> modifiers);
  StringRef takeOneOf(ArrayRef<StringRef> modifiers);
  /// Takes all that start with `prefix`.
  void ignore(StringRef prefix);
  /// The first that is left.
  DataType takeType();
  /// Refuses the types that are not for integers of up to 64 bits.
  DataType takeIntegerType();
  /// Whether a type that is left is a float's.
  bool hasFloats() const;

  bool hasOperand(unsigned place) const { return place < statement_.operands.size(); }
  const Operand &getOperand(unsigned place);

  Value *read(const Operand &operand, DataType type);
  Value *read(unsigned place, DataType type) { return read(getOperand(place), type); }
  /// In the register's own width, or else 64 bits.
  Value *readWhole(const Operand &operand);
  /// What follows the operand's dot, as in `r.b0`. An operand that has one is otherwise refused.
  StringRef takeField(unsigned place);

  /// A register that is wider than the value gets zeros, or the sign.
  void write(const Operand &operand, Value *value, bool isSigned = false);
  void write(Value *value, bool isSigned = false) { write(getOperand(0), value, isSigned); }
  /// For `d|p`, where `|p` may be missing.
  void writePair(Value *first, Value *second);

  Value *readCarry();
  void writeCarry(Value *carry);

  /// From now on, a write changes nothing where `guard` is false.
  void guardWrites(Value *guard) { guard_ = guard; }
  void checkNothingIsLeft() const;

  /// The asm statement's, for the primitives that take one.
  Value *getLine() const;

private:
  Value *readImmediate(const Operand &operand, DataType type);
  void store(Value *value, Value *variable);

  const Registers &registers_;
  const Statement &statement_;
  const std::optional<unsigned> half_;
  SmallVector<StringRef> modifiers_;
  SmallVector<const Operand *> takenFields_;
  unsigned operandsUsed_ = 0;
  Value *guard_ = nullptr;
};

/// The carry flag is a variable of the module until finishAssembly, since each instruction of a
/// chain is often in a function of its own.
inline constexpr StringRef carryName = "__se_carry";
/// A call to this function stands for `exit` until then.
inline constexpr StringRef exitName = "__se_exit";

} // namespace streamexecutor::compiler::assembly
