/// \file
/// What the instructions on floats share. They compute with a float or a double, whatever the type.
#pragma once

#include "compiler/assembly/Operation.h"

namespace streamexecutor::compiler::assembly {

/// As the device library spells it: rn, rz, rd or ru. It is rn if the instruction names none.
StringRef takeRounding(Operation &op);

/// The device library's class for the arithmetic of a 16-bit float.
StringRef getHalfMath(DataType type);

class Reals {
public:
  /// Takes .ftz.
  explicit Reals(Operation &op) : op_(op), flushes_(op.take("ftz")) {}

  bool flushes() const { return flushes_; }

  /// A value of `type`, which is no pair, as a float or a double.
  Value *widen(Value *value, DataType type) const;
  Value *read(unsigned place, DataType type) const;

  /// Takes .sat and .relu, and applies them.
  Value *limit(Value *value) const;
  /// A float or double as a value of `type`, with a GPU's NaN.
  Value *narrow(Value *value, DataType type, StringRef rounding = "rn") const;
  void write(Value *value, DataType type) const { op_.write(narrow(limit(value), type)); }

private:
  Value *flush(Value *value, DataType type) const;

  Operation &op_;
  const bool flushes_;
};

} // namespace streamexecutor::compiler::assembly
