/// \file
/// Which of OpenCL's address spaces each pointer may lead into.
///
/// A pointer into one space is an ordinary pointer in the text. Any other is a number, with its
/// space in the top three bits, and so is every pointer that is stored or cast to an integer.
/// Global memory has zeros there, so the host's addresses and null need no change.
///
///     p = c ? shared : global;        ulong p = c ? SE_TAG(local, shared) : (ulong)global;
///     x = *p;                         if (SE_IS(local, p)) x = *SE_UNTAG(local, p); else ...
#pragma once

#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler::opencl {

enum class Space { Global, Local, Private, Constant };
using Spaces = SmallVector<Space, 4>;

class Pointers {
public:
  /// For a function that loads and stores pointers only as integers.
  explicit Pointers(Function &function);

  /// Empty if the pointer is undefined.
  Spaces getSpaces(const Value *pointer) const;

private:
  unsigned getBits(const Value *pointer) const;

  DenseMap<const Value *, unsigned> bits_; ///< One for each space.
};

/// Turns a pointer's number back into the pointer, whose spaces are known.
Value *emitPointerInto(Builder &ir, Value *number, const Spaces &spaces);

/// Whether nothing writes through `pointer`, or keeps it where something could.
bool isOnlyRead(const Value *pointer);

} // namespace streamexecutor::compiler::opencl
