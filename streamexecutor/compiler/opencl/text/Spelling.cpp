#include "compiler/opencl/text/Spelling.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>

namespace streamexecutor::compiler::opencl {
namespace {

std::string spellHex(std::uint64_t bits, StringRef suffix) {
  return "0x" + utohexstr(bits, true) + suffix.str();
}

StringRef spellInteger(unsigned bits) {
  return bits == 1     ? "bool"
         : bits <= 8   ? "uchar"
         : bits <= 16  ? "ushort"
         : bits <= 32  ? "uint"
         : bits <= 64  ? "ulong"
         : bits <= 128 ? "ulong2"
                       : "";
}

std::string spellReal(const APFloat &value) {
  const std::uint64_t bits = value.bitcastToAPInt().getZExtValue();
  // By its bits, since a device with no doubles may still have to move one.
  if (&value.getSemantics() == &APFloat::IEEEdouble())
    return "as_double(" + spellHex(bits, "ul)");
  if (!value.isFinite())
    return "as_float(" + spellHex(bits, "u)");
  std::array<char, 32> digits{};
  value.convertToHexString(digits.data(), 0, false, APFloat::rmNearestTiesToEven);
  return fill(value.isNegative() ? "($0f)" : "$0f", {digits.data()});
}

} // namespace

std::string fill(StringRef pattern, ArrayRef<std::string> arguments) {
  std::string text;
  while (!pattern.empty()) {
    const auto [plain, rest] = pattern.split('$');
    text += plain;
    pattern = rest;
    if (std::size_t index = 0; !pattern.consumeInteger(10, index))
      text += arguments[index];
  }
  return text;
}

std::string quote(StringRef text) {
  std::string quoted = "\"";
  raw_string_ostream stream(quoted);
  for (const unsigned char c : text)
    if (c == '\n')
      stream << "\\n";
    else if (isPrint(static_cast<char>(c)) && !StringRef("\"\\?$").contains(static_cast<char>(c)))
      stream << c;
    else
      stream << format("\\%03o", c);
  return quoted + '"';
}

StringRef spellSpace(Space space) {
  constexpr StringRef names[] = {"global", "local", "private", "constant"};
  return names[to_underlying(space)];
}

std::string spellType(const Type *type) {
  if (const auto *vector = dyn_cast<FixedVectorType>(type)) {
    const Type *element = vector->getElementType();
    const bool exists = is_contained({2, 4, 8, 16}, vector->getNumElements()) &&
                        is_contained({8, 16, 32, 64}, element->getScalarSizeInBits());
    return exists ? spellType(element) + std::to_string(vector->getNumElements()) : "";
  }
  if (type->isIntegerTy())
    return spellInteger(type->getIntegerBitWidth()).str();
  return type->isFloatTy() ? "float" : type->isDoubleTy() ? "double" : "";
}

std::string spellConstant(const Constant &constant) {
  Type *type = constant.getType();
  if (isa<UndefValue>(constant))
    return spellConstant(*Constant::getNullValue(type));
  if (const auto *vector = dyn_cast<FixedVectorType>(type)) {
    SmallVector<std::string> elements;
    for (unsigned i = 0; i < vector->getNumElements(); ++i)
      elements.push_back(spellConstant(*constant.getAggregateElement(i)));
    return fill("(($0)($1))", {spellType(type), join(elements, ", ")});
  }
  if (const auto *real = dyn_cast<ConstantFP>(&constant))
    return spellReal(real->getValue());
  if (!isa<ConstantInt>(constant))
    return "0";
  const APInt value = cast<ConstantInt>(constant).getValue().zextOrTrunc(128);
  const std::uint64_t low = value.extractBitsAsZExtValue(64, 0);
  if (isWide(type))
    return fill("((ulong2)($0, $1))",
                {spellHex(low, "ul"), spellHex(value.extractBitsAsZExtValue(64, 64), "ul")});
  const unsigned bits = type->getIntegerBitWidth();
  const std::string number = std::to_string(low) + (bits > 32 ? "ul" : "u");
  return bits > 16 ? number : fill("($0)$1", {spellType(type), number});
}

std::string declareStorage(StringRef name, std::uint64_t bytes, Align alignment,
                           StringRef contents) {
  const std::uint64_t unit = std::min<std::uint64_t>(alignment.value(), 8);
  const std::uint64_t count = std::max<std::uint64_t>(divideCeil(bytes, unit), 1);
  std::string text = fill("$0 $1[$2] __attribute__((aligned($3)))",
                          {spellInteger(8 * unit).str(), name.str(), std::to_string(count),
                           std::to_string(alignment.value())});
  for (std::uint64_t at = 0; at < contents.size(); at += unit) {
    std::uint64_t bits = 0;
    copy(contents.substr(at, unit), reinterpret_cast<char *>(&bits));
    text += (at == 0 ? " = {\n  " : at / unit % 8 == 0 ? ",\n  " : ", ") + spellHex(bits, "");
  }
  return text + (contents.empty() ? ";" : "};");
}

} // namespace streamexecutor::compiler::opencl
