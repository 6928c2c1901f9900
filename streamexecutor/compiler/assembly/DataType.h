/// \file
/// PTX's types, and how their values are held in IR.
#pragma once

#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler::assembly {

struct DataType {
  /// Floats of 32 and 64 bits are Real. Every other kind is held as an integer.
  enum class Kind { Predicate, Bits, Unsigned, Signed, Real, F16, Bf16, Tf32, E4m3, E5m2 };

  Kind kind;
  unsigned bits;       ///< Of one half, for a pair.
  bool isPair = false; ///< As for f16x2.

  /// None if `name`, such as "s32", is not a type's.
  static std::optional<DataType> find(StringRef name);

  bool isSigned() const { return kind == Kind::Signed; }
  bool isFloat() const { return kind >= Kind::Real; }
  bool isHalf() const { return kind == Kind::F16 || kind == Kind::Bf16; }
  bool isDouble() const { return kind == Kind::Real && bits == 64; }
  DataType withBits(unsigned count) const { return {kind, count}; }
  /// For a pair, that of the whole.
  Type *toIr(LLVMContext &context) const;
};

inline constexpr DataType pred{DataType::Kind::Predicate, 1}, u32{DataType::Kind::Unsigned, 32},
    s32{DataType::Kind::Signed, 32}, u64{DataType::Kind::Unsigned, 64};

/// The same bits as another type, cut or extended to its size.
Value *reinterpret(Builder &ir, Value *value, Type *type, bool isSigned = false);

/// The nearest integer that `to` can hold. It keeps the value's own width.
Value *clampInteger(Builder &ir, Value *value, bool isSigned, DataType to);

} // namespace streamexecutor::compiler::assembly
