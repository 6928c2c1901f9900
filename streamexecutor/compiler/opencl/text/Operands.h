/// \file
/// How the text refers to each value of one function.
///
/// Most values are variables. An address is not: it is written out where it is used, as a typed
/// array with a signed index, since drivers for CPUs vectorise little else.
///
///     %p = getelementptr float, ptr %x, i64 %i
///     %q = getelementptr i8, ptr %p, i64 8
///     load float, ptr %q                              ((global se_float *)x)[(long)i + 2]
#pragma once

#include "compiler/opencl/text/Qualifiers.h"
#include "compiler/opencl/text/Spelling.h"

#include <llvm/ADT/MapVector.h>

namespace streamexecutor::compiler::opencl {

class Operands {
public:
  /// `names` has those of the function's parameters, arrays and variables, and of other functions.
  Operands(Function &function, DenseMap<const Value *, std::string> names);

  bool hasVariable(const Instruction &instruction) const;
  /// The type of a variable for it. Empty if OpenCL has none.
  std::string getType(const Value *value) const;

  std::string get(const Value *value) const;
  /// An integer, widened to at least 32 bits so that C's promotions change nothing.
  std::string getUnsigned(const Value *value) const;
  std::string getSigned(const Value *value) const;
  /// In the form that `target` has, which for a pointer depends on its spaces.
  std::string getAs(const Value *value, const Value *target) const;
  /// A pointer as a number with its tag.
  std::string getNumber(const Value *pointer) const;
  /// A pointer as one to `char` in `space`, which it must be in.
  std::string getPointer(const Value *pointer, Space space) const;
  /// What a load or a store accesses, as an lvalue.
  std::string getElement(const Instruction &access, Space space) const;
  /// What a getelementptr that has a variable is to be set to.
  std::string computeAddress(const GetElementPtrInst &step) const;

  const Pointers pointers;

private:
  /// base + offset + the sum of each term times its scale, in bytes.
  struct Address {
    const Value *base;
    MapVector<Value *, APInt> terms;
    APInt offset{64, 0};
  };

  Address decompose(const Value *pointer, bool takesFirst = false) const;
  std::string spellAddress(const Address &address) const;
  std::string spellIndex(const Address &address, std::uint64_t unit) const;
  bool isMixed(const Value *pointer) const { return pointers.getSpaces(pointer).size() > 1; }

  const DataLayout &layout_;
  const Qualifiers qualifiers_;
  DenseMap<const Value *, std::string> names_;
};

} // namespace streamexecutor::compiler::opencl
