/// \file
/// Asks a device's compiler where the fields of structs lie.
#pragma once

#include "code/TranslationUnit.h"

namespace streamexecutor::detail {

class TimelineDevice;

struct FieldQuery {
  std::string type; ///< As the device code spells it.
  std::string path; ///< "body.position[0].x". Empty for the whole type.
  /// Set for a number of 4 or 8 bytes, or a vector of them, to ask whether it is floating-point.
  /// With 2, it asks which of CUDA's 16-bit floats the field is.
  std::size_t numberBytes = 0;
  /// The field need not exist. It is part of something that the device code may well have as a
  /// vector or an array.
  bool isOptional = false;
  /// Leads from the field to that number: ".x" for a vector. The device's field need not have it.
  std::string numberPath{};
};

struct FieldLayout {
  enum class State : std::uint32_t { Unknown, Missing, Measured };
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
  State state = State::Unknown;
  enum class Number : std::uint32_t {
    Unknown,
    Integer,
    Float,
    Half,
    BFloat
  } number = Number::Unknown;
};

/// One layout for each query, through the cache. Fields after one that is missing stay unknown.
/// NotFound if the types cannot be named in this unit.
Expected<std::vector<FieldLayout>> measureFields(TimelineDevice &device,
                                                 const TranslationUnit &unit,
                                                 std::span<const FieldQuery> queries);

} // namespace streamexecutor::detail
