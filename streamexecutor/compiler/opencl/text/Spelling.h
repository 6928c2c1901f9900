/// \file
/// How OpenCL C spells types and literals.
///
/// Every integer is unsigned in the text, and has the next size up that OpenCL has. Its unused high
/// bits are zero. One of more than 64 bits is a `ulong2`, with the low half first.
#pragma once

#include "compiler/opencl/Pointers.h"

namespace streamexecutor::compiler::opencl {

/// Puts the arguments in the places of $0, $1 and so on.
std::string fill(StringRef pattern, ArrayRef<std::string> arguments);

/// A string literal. It has no $, so it can be part of a pattern.
std::string quote(StringRef text);

StringRef spellSpace(Space space);

/// For a number or a vector of numbers. Empty if OpenCL has no such type.
std::string spellType(const Type *type);
std::string spellConstant(const Constant &constant);

/// Declares an aligned array that has room for `bytes`, with those of `contents` if there are any.
std::string declareStorage(StringRef name, std::uint64_t bytes, Align alignment,
                           StringRef contents = "");

inline bool isWide(const Type *type) {
  return type->isIntegerTy() && type->getIntegerBitWidth() > 64;
}

} // namespace streamexecutor::compiler::opencl
