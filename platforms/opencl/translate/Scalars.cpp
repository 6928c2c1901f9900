#include "opencl/translate/Scalars.h"

#include "common/ConstantExpression.h"

namespace streamexecutor::opencl::translate {

std::string_view spell(Scalar type) {
  static constexpr std::string_view names[] = {"",      "bool",   "char",  "signed char", "uchar",
                                               "short", "ushort", "int",   "uint",        "long",
                                               "ulong", "float",  "double"};
  return names[static_cast<std::size_t>(type)];
}

Scalar readTypeWords(std::span<const std::string_view> words) {
  const auto has = [&](std::string_view word) {
    return std::ranges::find(words, word) != words.end();
  };
  const bool isUnsigned = has("unsigned");
  if (has("char"))
    return isUnsigned ? Scalar::UChar : has("signed") ? Scalar::SignedChar : Scalar::Char;
  if (has("short"))
    return isUnsigned ? Scalar::UShort : Scalar::Short;
  if (has("long"))
    return isUnsigned ? Scalar::ULong : Scalar::Long;
  if (isUnsigned || has("int") || has("signed"))
    return isUnsigned ? Scalar::UInt : Scalar::Int;
  return has("float")    ? Scalar::Float
         : has("double") ? Scalar::Double
         : has("bool")   ? Scalar::Bool
                         : Scalar::Unknown;
}

Scalar getLibraryScalar(std::string_view name) {
  using enum Scalar;
  static constexpr std::pair<std::string_view, Scalar> starts[] = {
      {"int8_", SignedChar}, {"uint8_", UChar},  {"int16_", Short}, {"uint16_", UShort},
      {"int64_", Long},      {"uint64_", ULong}, {"intptr", Long},  {"uintptr", ULong},
      {"ptrdiff", Long},     {"size", ULong},    {"char", Char},    {"uchar", UChar},
      {"short", Short},      {"ushort", UShort}, {"int", Int},      {"uint", UInt},
      {"long", Long},        {"ulong", ULong},   {"float", Float},  {"double", Double}};
  for (const auto &[start, type] : starts)
    if (name.starts_with(start))
      return type;
  return Unknown;
}

Scalar getLiteralType(const common::Token &literal) {
  const std::string_view text = literal.text;
  const auto has = [&](std::string_view letters) {
    return text.find_first_of(letters) != std::string_view::npos;
  };
  if (literal.kind == common::TokenKind::Character)
    return text.size() == 3 || text.starts_with("'\\") ? Scalar::Char : Scalar::Int;
  if (literal.kind != common::TokenKind::Number)
    return Scalar::Bool;
  if (has(text.starts_with("0x") || text.starts_with("0X") ? "pP" : ".eE"))
    return text.ends_with('f') || text.ends_with('F') ? Scalar::Float : Scalar::Double;
  if (const auto value = common::evaluateConstant({&literal, 1});
      !value || *value < 0 || *value > INT32_MAX)
    return Scalar::Unknown;
  if (has("lL"))
    return has("uU") ? Scalar::ULong : Scalar::Long;
  return has("uU") ? Scalar::UInt : Scalar::Int;
}

Scalar promote(Scalar a, Scalar b) {
  return a == Scalar::Unknown || b == Scalar::Unknown ? Scalar::Unknown
                                                      : std::max({a, b, Scalar::Int});
}

} // namespace streamexecutor::opencl::translate
