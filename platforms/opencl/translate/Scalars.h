/// \file
/// The types of numbers as C++ sees them. C makes an int of a character literal, a comparison and a
/// narrow conditional, which shows in `sizeof` and in the choice of an overload.
#pragma once

#include "common/Token.h"

namespace streamexecutor::opencl::translate {

/// From Int on, in the order of the usual arithmetic conversions.
enum class Scalar : std::uint8_t {
  Unknown, ///< Also an enum, and whatever is no number.
  Bool,
  Char,
  SignedChar,
  UChar,
  Short,
  UShort,
  Int,
  UInt,
  Long,
  ULong,
  Float,
  Double,
};

inline bool isNarrow(Scalar type) { return type != Scalar::Unknown && type < Scalar::Int; }

/// In OpenCL C.
std::string_view spell(Scalar type);

/// What type words such as `unsigned` and `long` name together. Other words are ignored.
Scalar readTypeWords(std::span<const std::string_view> words);
/// What one of the library's types is, such as `uint8_t`, or holds, such as `uchar4`.
Scalar getLibraryScalar(std::string_view name);
Scalar getLiteralType(const common::Token &literal);

/// The type of `a + b`.
Scalar promote(Scalar a, Scalar b = Scalar::Int);

} // namespace streamexecutor::opencl::translate
