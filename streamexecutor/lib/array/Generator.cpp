#include "array/Generator.h"

#include "array/ProgramKernel.h"
#include "support/Errors.h"

namespace streamexecutor::detail {
namespace {

constexpr std::string_view cudaPrelude =
#include "ArrayPrelude.cuh.inc"
    ;
constexpr std::string_view openCLPrelude =
#include "ArrayPrelude.cl.inc"
    ;
constexpr std::string_view common =
#include "ArrayCommon.cuh.inc"
    ;
constexpr std::string_view shortFloats =
#include "ArrayHalf.cuh.inc"
    ;
constexpr std::string_view mapKernel =
#include "ArrayMap.cuh.inc"
    ;
constexpr std::string_view reduceKernel =
#include "ArrayReduce.cuh.inc"
    ;
constexpr std::string_view scanKernel =
#include "ArrayScan.cuh.inc"
    ;

constexpr std::size_t longestName = 48;

bool isShortFloat(NumberType type) {
  return type.kind == NumberType::Half || type.kind == NumberType::BFloat;
}

/// As it lies in memory.
std::string getStoredType(NumberType type) {
  const char kind = type.kind == NumberType::Bool ? NumberType::Unsigned : type.kind;
  return fmt::format("{}{}", kind, type.bytes * 8);
}

std::string getValueType(NumberType type) {
  return type.kind == NumberType::Bool ? "bool" : getStoredType(type);
}

std::string getWrappingType(NumberType type) {
  return getStoredType(
      {type.kind == NumberType::Float ? type.kind : NumberType::Unsigned, type.bytes});
}

/// The value that changes nothing when it is combined with another.
std::string getNeutral(ProgramKind kind, NumberType type) {
  if (kind != ProgramKind::Min && kind != ProgramKind::Max)
    return "0";
  const bool largest = kind == ProgramKind::Min;
  if (type.kind == NumberType::Float)
    return largest ? "SE_BITS_f32(0x7f800000U)" : "SE_BITS_f32(0xff800000U)";
  const std::uint64_t ones =
      type.kind == NumberType::Bool ? 1 : UINT64_MAX >> (64 - type.bytes * 8);
  if (type.kind == NumberType::Signed)
    return fmt::format("{:#x}UL", largest ? ones / 2 : ones / 2 + 1);
  return fmt::format("{:#x}UL", largest ? ones : 0);
}

std::string_view getKernel(ProgramKind kind) {
  if (kind == ProgramKind::Map)
    return mapKernel;
  return kind == ProgramKind::InclusiveScan || kind == ProgramKind::ExclusiveScan ? scanKernel
                                                                                  : reduceKernel;
}

} // namespace

std::string_view getOperationName(ProgramKind kind) noexcept {
  constexpr std::string_view names[] = {"expression", "sum",       "min",
                                        "max",        "prefixSum", "exclusivePrefixSum"};
  return names[static_cast<int>(kind)];
}

std::string_view getOrderingMacros(const DeviceInfo &device) noexcept {
  // The next kernel may start at once, since it too waits before it touches memory. Every thread
  // must wait, or this kernel could end, and release the next, ahead of the one before it.
  if (device.has(Capability::ProgrammaticDependentLaunch))
    return "#define SE_RELEASE_LATER_WORK() asm volatile(\"griddepcontrol.launch_dependents;\")\n"
           "#define SE_AWAIT_EARLIER_WORK() asm volatile(\"griddepcontrol.wait;\" ::: "
           "\"memory\")\n";
  return "#define SE_RELEASE_LATER_WORK()\n#define SE_AWAIT_EARLIER_WORK()\n";
}

Generator::Generator(const ArrayProgram &program)
    : program_(program), name_(fmt::format("array_{}", getOperationName(program.kind))) {
  if (program.kind == ProgramKind::Map)
    widestBytes_ = program.root->type.bytes;
  result_ = visit(*program.root);
}

std::string Generator::visit(const NodeInfo &node) {
  usesDouble_ |= node.type.kind == NumberType::Float && node.type.bytes == 8;
  usesShortFloats_ |= isShortFloat(node.type);
  const bool varies =
      node.kind != NodeInfo::Kind::Constant && node.kind != NodeInfo::Kind::Broadcast;
  return declare(node.type, spell(node), varies);
}

std::string Generator::declare(NumberType type, const std::string &value, bool varies) {
  std::string name = fmt::format("t{}", values_++);
  (varies ? statements_ : invariants_) +=
      fmt::format(" \\\n  const {0} {1} = ({0})({2});", getValueType(type), name, value);
  return name;
}

std::string Generator::spell(const NodeInfo &node) {
  const std::string stored = getStoredType(node.type);
  switch (node.kind) {
  case NodeInfo::Kind::Element:
    widestBytes_ = std::max<unsigned>(widestBytes_, node.type.bytes);
    arrays_ += fmt::format(" X({}, {})", stored, ++lastSlot_);
    return fmt::format("READ({})", lastSlot_);
  case NodeInfo::Kind::Broadcast:
    return fmt::format("*SE_ADDRESS({}, {})", stored, ++lastSlot_);
  case NodeInfo::Kind::Constant:
    return fmt::format("{}(arguments.constants[{}])",
                       node.type.kind == NumberType::Float ? "SE_BITS_" + stored : "",
                       constants_++);
  case NodeInfo::Kind::Conversion:
    return spellConversion(*node.operands[0], node.type);
  default:
    return spellCall(node);
  }
}

std::string Generator::spellConversion(const NodeInfo &operand, NumberType to) {
  const NumberType from = operand.type;
  std::string value = visit(operand);
  if (isShortFloat(from))
    value = fmt::format("SE_WIDEN_{}({})", getStoredType(from), value);
  if (!isShortFloat(to))
    return value;
  // An integer that a float cannot hold is far beyond a half's range.
  if (from.kind == NumberType::Float ? from.bytes == 8
                                     : from.bytes >= 4 && to.kind == NumberType::BFloat)
    value = fmt::format("toOddFloat_{}({})", getStoredType({from.kind, 8}), value);
  return fmt::format("SE_NARROW_{}({})", getStoredType(to),
                     declare(numberType<float>, value, true));
}

std::string Generator::spellCall(const NodeInfo &node) {
  if (name_.size() < longestName)
    name_ += fmt::format("_{}", node.name);
  std::string operands;
  NumberType type = node.type;
  for (const NodeInfo *operand : node.operands) {
    if (operand) {
      operands += fmt::format("{}{}", operands.empty() ? "" : ", ", visit(*operand));
      type = operand->type;
    }
  }
  const std::string_view name = node.name;
  const bool isFloat = type.kind == NumberType::Float;
  dividesOrTakesRoots_ |= isFloat && (name == "Divide" || name == "sqrt");
  if (node.kind == NodeInfo::Kind::Function)
    return fmt::format("{}({})", node.name, operands);
  const bool hasFloatForm = isFloat && (name == "Divide" || name == "Abs");
  return fmt::format("SE_{}{}({}, {}, {})", node.name, hasFloatForm ? "Float" : "",
                     getValueType(type), getWrappingType(type), operands);
}

Expected<Source> Generator::makeSource(const DeviceInfo &device, Dialect dialect, std::size_t slots,
                                       std::uint64_t threads) const {
  const ProgramKind kind = program_.kind;
  if (usesDouble_ && !device.has(Capability::DoublePrecision))
    return fail(ErrorCode::Unsupported,
                "{} on {}: it computes in double, which this device lacks; write 2.0f for 2.0, and "
                "cast<float> integers before a math function",
                getOperationName(kind), device.id);

  std::string text(getOrderingMacros(device));
  const auto define = [&](std::string_view name, const auto &value) {
    text += fmt::format("#define {} {}\n", name, value);
  };
  std::string memory;
  for (std::size_t slot = 0; slot < slots; ++slot)
    memory += fmt::format(", SE_DEVICE unsigned char *memory{}", slot);
  const NumberType type = program_.root->type;
  define("SE_USES_DOUBLE", int{usesDouble_});
  define("SE_USES_SHORT_FLOATS", int{usesShortFloats_});
  define("SE_SLOTS", slots);
  define("SE_THREADS", threads);
  define("SE_LANES", getLanes());
  define("SE_TILE", tileElements);
  define("SE_RESULT", getStoredType(type));
  define("SE_RESULT_IS_FLOAT", int{type.kind == NumberType::Float});
  define("SE_WRAPPING", getWrappingType(type));
  define("SE_COMBINER", kind == ProgramKind::Min   ? "SE_Min"
                        : kind == ProgramKind::Max ? "SE_Max"
                                                   : "SE_Add");
  define("SE_ADDS", int{kind != ProgramKind::Min && kind != ProgramKind::Max});
  define("SE_NEUTRAL", fmt::format("((SE_RESULT){})", getNeutral(kind, type)));
  define("SE_INCLUSIVE", int{kind == ProgramKind::InclusiveScan});
  define("SE_TOTALS", fmt::format("SE_ADDRESS(SE_RESULT, {})", lastSlot_ + 1));
  define("SE_FOR_ARRAYS(X)", arrays_);
  define("SE_INVARIANTS", invariants_);
  define("SE_COMPUTE(result, READ)", fmt::format("{{{} result = {}; }}", statements_, result_));
  define("SE_SIGNATURE", fmt::format("{}(ArrayArguments arguments{})", name_, memory));

  text += dialect == Dialect::CUDA ? cudaPrelude : openCLPrelude;
  text += usesShortFloats_ ? shortFloats : "";
  text += common;
  text += getKernel(kind);
  return dialect == Dialect::CUDA ? Source::cuda(text, name_ + ".cu")
                                  : Source::openCL(text, name_ + ".cl");
}

} // namespace streamexecutor::detail
