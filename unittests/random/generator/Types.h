/// \file
/// The types of generated code. Preamble.cuh declares the short names.
#pragma once

#include <string>
#include <vector>

namespace streamexecutor::random {

struct Type {
  const char *name;
  unsigned bits;
  bool isSigned;
  bool isFloat;

  bool operator==(const Type &other) const {
    return bits == other.bits && isSigned == other.isSigned && isFloat == other.isFloat;
  }
};

inline constexpr Type u8{"u8", 8, false, false}, i8{"i8", 8, true, false};
inline constexpr Type u16{"u16", 16, false, false}, i16{"i16", 16, true, false};
inline constexpr Type u32{"u32", 32, false, false}, i32{"i32", 32, true, false};
inline constexpr Type u64{"u64", 64, false, false}, i64{"i64", 64, true, false};
inline constexpr Type f32{"float", 32, true, true}, f64{"double", 64, true, true};

/// A struct or a vector type.
struct Aggregate {
  struct Field {
    std::string name;
    Type type;
    /// Zero unless the field is an array.
    unsigned length = 0;
  };

  std::string name;
  std::vector<Field> fields;
};

/// How far a value or a decision may differ among the threads that reach it: not within a block,
/// not within a warp, or freely.
enum class Level { Block, Warp, Lane };

} // namespace streamexecutor::random
